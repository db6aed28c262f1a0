import type { CancelSignal } from '../common/cancellation.js';
import { messageOf } from '../common/errors.js';
import type { Log } from '../ports/log.js';
import type { Frame, ProgressSink } from '../ports/progress-sink.js';

/** What an action sees of its call's progress. */
export interface Progress {
  /** Never throws and never waits. A frame that would break a rule of progress is dropped. */
  report(frame: Frame): void;
}

/** Keeps the rules for one call: silent without a token, strictly increasing, mute after a cancel or the result. */
export class Reporter implements Progress {
  private last: number;

  constructor(
    private sink: ProgressSink | undefined,
    private readonly signal: CancelSignal,
    private readonly log: Log,
  ) {
    this.last = sink?.resumeAfter ?? -Infinity;
  }

  report(frame: Frame): void {
    if (!this.sink || this.signal.aborted) return;
    const { progress, total = progress } = frame;
    if (!Number.isFinite(progress) || !Number.isFinite(total) || progress <= this.last || progress > total) return;
    this.last = progress;
    void this.send(this.sink, frame);
  }

  close(): void {
    this.sink = undefined;
  }

  private async send(sink: ProgressSink, frame: Frame): Promise<void> {
    try {
      await sink.send(frame);
    } catch (error) {
      this.log.write('debug', 'a progress frame was not sent', { error: messageOf(error) });
    }
  }
}
