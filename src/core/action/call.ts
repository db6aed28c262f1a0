import type { Caller } from '../common/caller.js';
import type { GitLabApi } from '../gitlab/api.js';
import type { Requirement } from '../gitlab/edition.js';
import type { ApiPath } from '../gitlab/path.js';
import type { JsonObject } from '../common/json.js';
import type { Clock } from '../ports/clock.js';
import type { Dialogue } from '../ports/dialogue.js';
import type { Files, Source } from '../ports/files.js';
import type { Store } from '../ports/store.js';
import type { Progress } from '../progress/reporter.js';
import type { Settings } from '../common/settings.js';

/** `data` and `blob` are base64. */
export type Attachment =
  | { type: 'image' | 'audio'; mimeType: string; data: string }
  | { type: 'resource'; resource: { uri: string; mimeType?: string } & ({ text: string } | { blob: string }) };

/** How a step differs from a call of the same action by a client. */
export interface StepOptions {
  /** Gets the step's frames, in place of the client. */
  readonly progress?: Progress;
  /** The content of the file that the step uploads, where the workflow has already opened it. */
  readonly source?: Source;
}

export interface TurnRequest {
  /** What the call will write to. They are shared by all callers and replicas, and taken in this order. */
  readonly keys: readonly string[];
  /** Follows "Waiting for another call on". */
  readonly what: string;
  /** The progress so far. The frames of a wait are just above it. */
  readonly after?: number;
}

/** A client's call that has passed the policy and the input checks, and has not been made. */
export interface CheckedCall {
  readonly action: {
    readonly id: string;
    readonly kind: string;
    readonly rest?: { readonly route: string };
    readonly reveals?: readonly string[];
  };
  readonly input: JsonObject;
  /** It needs confirmation, whatever GitLab's state. */
  readonly isDangerous: boolean;
  /** What its values would do that needs confirmation, in words that follow "It would". */
  readonly dangers: readonly string[];
  /** Makes it, with no questions and no progress. Confirm a dangerous one first, with `Call.confirm`. */
  run(): Promise<{ data: JsonObject; notes: readonly string[] }>;
}

/** All that an action has of the world while it runs. */
export interface Call {
  readonly caller: Caller;
  /** The web framework's request, with what the application's guards put on it. Absent without HTTP. */
  readonly request: unknown;
  readonly settings: Settings;
  /** Aborts on a cancel, at the action timeout, and once the call has ended. */
  readonly signal: AbortSignal;
  /** The server is shutting down: a wait should answer with what it has. */
  readonly windingDown: boolean;
  /** Set when a client checks on a wait that became a task: when that wait began. Look once, and do not wait. */
  readonly waitingSince?: number;
  /** Where a list that filled a result said that it goes on, if the caller sent that back in `continue_at`. */
  readonly bookmark?: string;
  readonly gitlab: GitLabApi;
  readonly files: Files;
  readonly clock: Clock;
  /** Shared by all callers and replicas, so put the caller's id in the key of anything that is theirs alone. */
  readonly store: Store;
  readonly progress: Progress;
  readonly dialogue: Dialogue;
  /** In a step, the content that its workflow passed. */
  readonly source?: Source;
  /** Adds a warning or remark to the result. */
  note(text: string): void;
  /** Adds to the result's `next_steps`. */
  suggest(text: string): void;
  /** Adds what follows the result's text, and is not in its data. Absent in a step or a batch, which give only data. */
  readonly attach?: (attachment: Attachment) => void;
  /** Says that the same call, made later, will get further. A client that follows tasks then gets one. */
  leaveUnfinished(status: string): void;
  /** Runs another action under the same policy, and returns its data. List its id in the action's `uses`. */
  invoke(actionId: string, params: JsonObject, options?: StepOptions): Promise<JsonObject>;
  /** Throws unless the call is confirmed. `danger` follows "It would". Ask before any write, and declare `confirms`. */
  confirm(danger: string): Promise<void>;
  /** For choosing an older way. True also where GitLab does not tell, as with the tier of an Enterprise Edition. */
  gitlabHas(requirement: Requirement): Promise<boolean>;
  /**
   * Waits until no other call holds the keys, and holds them until this call has ended and GitLab has answered the
   * writes of its steps. Call it once, before reading what is already done. `waited` says that it sent frames.
   */
  takeTurn(request: TurnRequest): Promise<{ waited: boolean }>;
  /** For an action that `delegates`. `paramsFor` is given the parameters that the called action takes. */
  checkCall(actionName: string, paramsFor: (taken: TakenParams) => JsonObject): Promise<CheckedCall>;
  /** For an action that `readsAnything`: the fields that the actions of this route declare secret. */
  secretFieldsAt(path: ApiPath): Promise<string[]>;
  /** Runs `read` once for each key, so that a call and its steps can share something costly. */
  once<Value>(key: string, read: () => Value): Value;
  /** Waits. Ends early when the server winds down, and throws on a cancel. */
  pause(ms: number): Promise<void>;
  /** Runs `work` with a signal that also aborts after `ms` or when the server winds down; then gives `undefined`. */
  within<Value>(ms: number, work: (signal: AbortSignal) => Promise<Value>): Promise<Value | undefined>;
}

/** The parameters of an action that another calls. */
export interface TakenParams {
  has(name: string): boolean;
  /** Whether it names a project or a group. */
  isPlace(name: string): boolean;
  /** Gives values that came under another name the parameter's own. */
  rename(given: JsonObject): JsonObject;
}
