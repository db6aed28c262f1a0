import type { Progress } from '../progress/reporter.js';

/** The place of a step in its workflow's series: after the frame at `after`, and before the next whole number. */
export interface ProgressSlot {
  readonly after: number;
  readonly total: number;
  /** For a frame of the step that has no message. */
  readonly message: string;
}

/** Passes a step's frames on as fractions inside its slot, whatever unit the step counts in. */
export function progressInSlot(outer: Progress, { after, total, message }: ProgressSlot): Progress {
  let last = -Infinity;
  let count = 0;
  let fraction = 0;
  return {
    report(frame) {
      if (!Number.isFinite(frame.progress) || frame.progress <= last || frame.progress > (frame.total ?? Infinity))
        return;
      last = frame.progress;
      count++;
      // The margins keep the step's 0 and its total off the slot's ends.
      const share = frame.total === undefined ? 0 : (frame.progress + 1) / (frame.total + 2);
      // With no total, or one that grew, it goes 1/2, 2/3, 3/4… of the way.
      fraction = share > fraction ? share : fraction + (1 - fraction) / (count + 1);
      if (after + fraction < after + 1)
        outer.report({ progress: after + fraction, total, message: frame.message ?? message });
    },
  };
}
