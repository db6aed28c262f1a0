import type { Action } from '../action/action.js';
import type { Caller } from '../common/caller.js';
import type { CancelSignal } from '../common/cancellation.js';
import type { JsonObject } from '../common/json.js';
import type { Dialogue } from '../ports/dialogue.js';
import type { GitLabRequest, TraceHeaders } from '../ports/gitlab.js';
import type { ProgressSink } from '../ports/progress-sink.js';
import type { CallRecord } from './record.js';

/** What an MCP feature, or a test, asks the runner to do. */
export interface CallRequest {
  readonly action: Action;
  /** As the client sent them. */
  readonly params: JsonObject;
  /** The tool that was called, for messages. By default the action's own. */
  readonly tool?: string;
  /** The caller sent `confirm: true`. */
  readonly confirmed?: boolean;
  /** How a question names this call. Without it, an unconfirmed call is refused and nobody is asked. */
  readonly confirmAs?: string;
  /** The tool promises to only read, so any write is refused. This sentence then says what to do. */
  readonly onlyReads?: string;
  /** The batch that this call is an item of. */
  readonly batch?: Action;

  readonly caller: Caller;
  /** The web framework's request. Absent without HTTP. */
  readonly request?: unknown;
  /** Aborts when the client cancels. */
  readonly signal: CancelSignal;
  /** Without it, progress is dropped. */
  readonly sink?: ProgressSink;
  /** Without it, the call cannot ask questions. */
  readonly dialogue?: Dialogue;
  /** For a look at a wait that became a task: when that wait began. */
  readonly waitingSince?: number;
  /** For one of a watch's reads: what each of its requests to GitLab carries. */
  readonly polling?: Pick<GitLabRequest, 'poller' | 'retry'>;

  readonly trace?: TraceHeaders;
  /** Told when the call, or an item of its batch, is refused for the caller's scopes alone. */
  readonly onScopeRefusal?: () => void;
  /** Hears how the call ended, but not its steps. */
  readonly onRecord?: (record: CallRecord) => void;
}

/** The part of a request that is known before its action is. */
export type CallOrigin = Pick<
  CallRequest,
  'caller' | 'request' | 'signal' | 'trace' | 'onRecord' | 'polling' | 'dialogue'
>;
