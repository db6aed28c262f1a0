import type { Attachment } from '../action/call.js';
import { Cancellation } from '../common/cancellation.js';
import { ActionError } from '../common/errors.js';
import type { Settings } from '../common/settings.js';
import { formatDuration } from '../common/text.js';
import type { Clock } from '../ports/clock.js';
import type { Log } from '../ports/log.js';
import { Reporter } from '../progress/reporter.js';
import type { CallRequest } from './request.js';
import type { Turn } from './turn.js';

const ENDED = new Error('The call has ended.');

/** Time for a stopped action to remove its temporary files. */
export const CLEAN_UP_MS = 500;

/** The lifetime of one call with all its steps: its signal, its timers, its reporter and what it adds to the result. */
export class RunningCall {
  readonly notes = new Set<string>();
  readonly nextSteps = new Set<string>();
  readonly attachments: Attachment[] = [];
  readonly signal = new Cancellation();
  readonly reporter: Reporter;
  windingDown = false;
  unfinished?: string;
  /** One of the calls that it delegated is a write, so it must not be repeated for the rest of its result. */
  delegatesWrites = false;
  /** The values of `Call.once`. */
  shared?: Map<string, unknown>;
  /** Set by `Call.takeTurn`. From then on its steps reach GitLab through it. */
  turn?: Turn;

  /** Ends each pause and bounded piece of work under way. */
  private interrupts?: Set<() => void>;
  private stopTimeout: () => void;
  private abandon?: (reason: unknown) => void;
  /** Bound: V8 takes an arrow assigned to a property for long-lived, and keeps the call until a full collection. */
  private readonly onCancel = this.cancel.bind(this);

  constructor(
    readonly request: CallRequest,
    readonly settings: Settings,
    private readonly clock: Clock,
    log: Log,
  ) {
    this.reporter = new Reporter(request.sink, this.signal, log);
    this.stopTimeout = clock.after(settings.actionTimeout, () => {
      const limit = formatDuration(settings.actionTimeout);
      this.stop(
        new ActionError(
          'failed',
          `Stopped at the server's limit of ${limit} (--action-timeout). A write may have taken effect: check before trying again.`,
        ),
      );
    });
    if (request.signal.aborted) this.onCancel();
    else request.signal.addEventListener('abort', this.onCancel);
  }

  async pause(ms: number): Promise<void> {
    if (ms > 0 && !this.windingDown && !this.signal.aborted)
      await new Promise<void>((wake) => this.interruptAfter(ms, wake));
    this.signal.throwIfAborted();
  }

  async within<Value>(ms: number, work: (signal: AbortSignal) => Promise<Value>): Promise<Value | undefined> {
    this.signal.throwIfAborted();
    const attempt = new AbortController();
    const release = this.interruptAfter(ms, () => attempt.abort(ENDED));
    try {
      return await work(attempt.signal);
    } catch (error) {
      this.signal.throwIfAborted();
      if (attempt.signal.aborted) return undefined;
      throw error;
    } finally {
      release();
    }
  }

  windDown(): void {
    this.windingDown = true;
    this.interruptAll();
  }

  /** Settles as `work` does, unless that outlasts a `stop`: an application's code may ignore the signal. */
  untilStopped<Value>(work: Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      this.abandon = reject;
      work.then(resolve, reject);
    });
  }

  /** The server ends the call, whether or not its action obeys. */
  stop(reason: ActionError): void {
    this.stopTimeout();
    this.stopTimeout = this.clock.after(CLEAN_UP_MS, () => this.abandon?.(reason));
    this.abort(reason);
  }

  /** Also stops whatever the action left running, such as the siblings of a request that failed. */
  end(): void {
    this.reporter.close();
    this.stopTimeout();
    this.request.signal.removeEventListener('abort', this.onCancel);
    this.abort(ENDED);
    this.turn?.end();
  }

  private abort(reason: unknown): void {
    this.signal.abort(reason);
    this.interruptAll();
  }

  private interruptAll(): void {
    this.interrupts?.forEach((interrupt) => interrupt());
  }

  private cancel(): void {
    this.abort(this.request.signal.reason);
  }

  private interruptAfter(ms: number, callback: () => void): () => void {
    const release = (): void => {
      stopTimer();
      this.interrupts?.delete(interrupt);
    };
    const interrupt = (): void => {
      release();
      callback();
    };
    const stopTimer = this.clock.after(ms, interrupt);
    (this.interrupts ??= new Set()).add(interrupt);
    return release;
  }
}
