import type { Call, StepOptions } from '../action/call.js';
import type { Caller } from '../common/caller.js';
import type { CancelSignal } from '../common/cancellation.js';
import type { Settings } from '../common/settings.js';
import { GitLabApi } from '../gitlab/api.js';
import type { Clock } from '../ports/clock.js';
import { ANSWER_LIMIT_MS, type Dialogue } from '../ports/dialogue.js';
import type { Files, Source } from '../ports/files.js';
import type { Access, GitLab, TraceHeaders } from '../ports/gitlab.js';
import type { Store } from '../ports/store.js';
import type { Progress } from '../progress/reporter.js';
import { splitCursor } from '../result/continuation.js';
import type { RunningCall } from './running-call.js';

/** The part of a `Call` that leads back to the runner. */
export type RunnerServices = Pick<
  Call,
  'attach' | 'invoke' | 'checkCall' | 'confirm' | 'gitlabHas' | 'secretFieldsAt' | 'takeTurn'
>;

const NO_DIALOGUE: Dialogue = {
  obstacle: 'This call cannot ask questions.',
  ask: () => Promise.resolve({ action: 'unanswered' }),
  conclude: () => Promise.resolve(),
};

/** Its signal is made when it is first read. A copy by `{ ...access }` reads it, and has no `cancellation`. */
class CallAccess implements Access {
  declare readonly signal: AbortSignal;
  private static readonly signalProperty = {
    enumerable: true,
    get(this: CallAccess): AbortSignal {
      return this.running.signal.abortSignal;
    },
  };

  constructor(
    private readonly running: RunningCall,
    readonly trace?: TraceHeaders,
  ) {
    Object.defineProperty(this, 'signal', CallAccess.signalProperty);
  }

  get cancellation(): CancelSignal {
    return this.running.signal;
  }

  /** Read for each request: the token may be refreshed while a question is open. */
  get token(): string {
    return this.running.request.caller.token;
  }
}

/** The `Call` that one action gets. A workflow and each of its steps have their own, on one running call. */
export class ActionCall implements Call {
  readonly caller: Caller;
  readonly request: unknown;
  readonly settings: Settings;
  readonly waitingSince?: number;
  readonly gitlab: GitLabApi;
  readonly files: Files;
  readonly clock: Clock;
  readonly store: Store;
  readonly progress: Progress;
  readonly source?: Source;
  readonly attach: Call['attach'];
  readonly invoke: Call['invoke'];
  readonly checkCall: Call['checkCall'];
  readonly confirm: Call['confirm'];
  readonly gitlabHas: Call['gitlabHas'];
  readonly secretFieldsAt: Call['secretFieldsAt'];
  readonly takeTurn: Call['takeTurn'];

  constructor(
    private readonly running: RunningCall,
    ports: Pick<Call, 'files' | 'clock' | 'store'> & { readonly gitlab: GitLab },
    services: RunnerServices,
    { progress = running.reporter, source }: StepOptions,
  ) {
    const { caller, request, waitingSince, trace, polling } = running.request;
    this.caller = caller;
    this.request = request;
    this.settings = running.settings;
    this.waitingSince = waitingSince;
    this.gitlab = new GitLabApi(ports.gitlab, new CallAccess(running, trace), {
      retry: polling?.retry,
      poller: polling?.poller,
      note: (text) => this.note(text),
    });
    this.files = ports.files;
    this.clock = ports.clock;
    this.store = ports.store;
    this.progress = progress;
    this.source = source;
    this.attach = services.attach;
    this.invoke = services.invoke;
    this.checkCall = services.checkCall;
    this.confirm = services.confirm;
    this.gitlabHas = services.gitlabHas;
    this.secretFieldsAt = services.secretFieldsAt;
    this.takeTurn = services.takeTurn;
  }

  get signal(): AbortSignal {
    return this.running.signal.abortSignal;
  }

  get windingDown(): boolean {
    return this.running.windingDown;
  }

  get bookmark(): string | undefined {
    return splitCursor(this.running.request.params.continue_at).bookmark;
  }

  /** The request's dialogue, with each question bound to this call's life and to a time limit. */
  get dialogue(): Dialogue {
    const { dialogue = NO_DIALOGUE } = this.running.request;
    return {
      obstacle: dialogue.obstacle,
      ask: async (key, form) =>
        (await this.within(ANSWER_LIMIT_MS, (signal) => dialogue.ask(key, form, signal))) ?? { action: 'unanswered' },
      conclude: () => dialogue.conclude(),
    };
  }

  note(text: string): void {
    this.running.notes.add(text);
  }

  suggest(text: string): void {
    this.running.nextSteps.add(text);
  }

  leaveUnfinished(status: string): void {
    this.running.unfinished = status;
  }

  once<Value>(key: string, read: () => Value): Value {
    const shared = (this.running.shared ??= new Map());
    if (!shared.has(key)) shared.set(key, read());
    return shared.get(key) as Value;
  }

  pause(ms: number): Promise<void> {
    return this.running.pause(ms);
  }

  within<Value>(ms: number, work: (signal: AbortSignal) => Promise<Value>): Promise<Value | undefined> {
    return this.running.within(ms, work);
  }
}
