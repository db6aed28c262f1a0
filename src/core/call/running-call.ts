import type { Call } from '../action/call.js';
import type { Caller } from '../common/caller.js';
import { ActionError } from '../common/errors.js';
import { GitLabApi } from '../gitlab/api.js';
import type { Clock } from '../ports/clock.js';
import { ANSWER_LIMIT_MS, type Dialogue } from '../ports/dialogue.js';
import type { Files } from '../ports/files.js';
import type { Access, GitLab, TraceHeaders } from '../ports/gitlab.js';
import type { Log } from '../ports/log.js';
import type { ProgressSink } from '../ports/progress-sink.js';
import { Reporter } from '../progress/reporter.js';
import type { Settings } from '../common/settings.js';
import { formatDuration } from '../common/text.js';

export interface Ports {
  readonly gitlab: GitLab;
  readonly files: Files;
  readonly clock: Clock;
  readonly log: Log;
}

/** What a driver knows of a call before it knows the action. */
export interface CallOrigin {
  readonly caller: Caller;
  /** Aborts when the client cancels. */
  readonly signal: AbortSignal;
  readonly sink?: ProgressSink;
  readonly dialogue: Dialogue;
  readonly request?: unknown;
  readonly trace?: TraceHeaders;
  readonly waitingSince?: number;
}

/** One shared reason: the default one captures a stack trace at the end of every call. */
const ENDED = new Error('The call has ended.');

/** Time for a stopped action to remove its temporary files. */
export const CLEAN_UP_MS = 500;

/** A class, because V8 keeps all that an object literal's getter can reach until its next full collection. */
class CallAccess implements Access {
  constructor(
    private readonly caller: Caller,
    readonly signal: AbortSignal,
    readonly trace?: TraceHeaders,
  ) {}

  /** Read for each request: the token may be refreshed while a question is open. */
  get token(): string {
    return this.caller.token;
  }
}

/** The lifetime of one call: its signal, its timers, its reporter and what it adds to the result. */
export class RunningCall implements Call {
  readonly notes = new Set<string>();
  readonly nextSteps = new Set<string>();
  readonly caller: Caller;
  readonly request: unknown;
  readonly signal: AbortSignal;
  readonly gitlab: GitLabApi;
  readonly files: Files;
  readonly clock: Clock;
  readonly progress: Reporter;
  readonly waitingSince?: number;
  windingDown = false;
  unfinished?: string;

  private readonly controller = new AbortController();
  /** Ends each pause and bounded piece of work under way. */
  private readonly interrupts = new Set<() => void>();
  private stopTimeout: () => void;
  private abandon?: (reason: unknown) => void;
  /** Bound: V8 takes an arrow assigned to a property for long-lived, and keeps the call until a full collection. */
  private readonly onCancel = this.cancel.bind(this);

  constructor(
    private readonly origin: CallOrigin,
    ports: Ports,
    readonly settings: Settings,
    readonly invoke: Call['invoke'],
  ) {
    this.caller = origin.caller;
    this.request = origin.request;
    this.waitingSince = origin.waitingSince;
    this.files = ports.files;
    this.clock = ports.clock;
    this.signal = this.controller.signal;
    this.gitlab = new GitLabApi(ports.gitlab, new CallAccess(origin.caller, this.signal, origin.trace));
    this.progress = new Reporter(origin.sink, this.signal, ports.log);
    this.stopTimeout = ports.clock.after(settings.actionTimeout, () => {
      const limit = formatDuration(settings.actionTimeout);
      this.stop(
        new ActionError(
          'failed',
          `Stopped at the server's limit of ${limit} (--action-timeout). A write may have taken effect: check before trying again.`,
        ),
      );
    });
    if (origin.signal.aborted) this.onCancel();
    else origin.signal.addEventListener('abort', this.onCancel);
  }

  /** The driver's dialogue, with each question bound to this call's life and to a time limit. */
  get dialogue(): Dialogue {
    const { dialogue } = this.origin;
    return {
      obstacle: dialogue.obstacle,
      ask: async (key, form) =>
        (await this.within(ANSWER_LIMIT_MS, (signal) => dialogue.ask(key, form, signal))) ?? { action: 'unanswered' },
      conclude: () => dialogue.conclude(),
    };
  }

  note(text: string): void {
    this.notes.add(text);
  }

  suggest(text: string): void {
    this.nextSteps.add(text);
  }

  leaveUnfinished(status: string): void {
    this.unfinished = status;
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
    for (const interrupt of this.interrupts) interrupt();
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
    this.progress.close();
    this.stopTimeout();
    this.origin.signal.removeEventListener('abort', this.onCancel);
    this.abort(ENDED);
  }

  private abort(reason: unknown): void {
    this.controller.abort(reason);
    for (const interrupt of this.interrupts) interrupt();
  }

  private cancel(): void {
    this.abort(this.origin.signal.reason);
  }

  private interruptAfter(ms: number, callback: () => void): () => void {
    const release = (): void => {
      stopTimer();
      this.interrupts.delete(interrupt);
    };
    const interrupt = (): void => {
      release();
      callback();
    };
    const stopTimer = this.clock.after(ms, interrupt);
    this.interrupts.add(interrupt);
    return release;
  }
}
