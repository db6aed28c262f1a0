import type { Action, Kind } from './action.js';
import { ActionError, type ErrorKind, GitLabError } from './errors.js';
import { namesInPath } from './gitlab/path.js';
import type { JsonObject } from './json.js';
import { withoutToken } from './result/secrets.js';
import { shorten } from './text.js';

/** `previewed` is a write in safe mode. */
export type CallOutcome = 'ok' | 'previewed' | 'invalid' | 'refused' | 'cancelled' | 'gitlab_error' | 'failed';

/** How a call ended. It holds no token and no content, so all of it may be stored. */
export interface CallRecord {
  /** The caller's id. */
  readonly caller: string;
  /** Absent, with `kind`, if the request was too malformed to reach an action. */
  readonly action?: string;
  readonly kind?: Kind;
  /** The action that ran this one as a step, as a wizard runs a create. */
  readonly via?: string;
  /** The parameters that name what was acted on, such as `project_id` and `branch_name`. */
  readonly target: Readonly<Record<string, string | number>>;
  /** The numbers of the object that came back, which for a create name the new one. */
  readonly result?: { readonly id?: number; readonly iid?: number };
  readonly outcome: CallOutcome;
  /** GitLab's HTTP status, where it refused. */
  readonly status?: number;
  readonly durationMs: number;
}

const OUTCOMES: Record<ErrorKind, CallOutcome> = {
  input: 'invalid',
  refused: 'refused',
  unreachable: 'gitlab_error',
  gitlab: 'gitlab_error',
  failed: 'failed',
};

const NAMING = /(^|_)(i?id|branch)$|^(ref|sha|key|slug|file_(path|name)|(branch|tag|package)_name|package_version)$/;
const MAX_NAME_LENGTH = 255;

export function failureOf(error: unknown, cancel: AbortSignal): Pick<CallRecord, 'outcome' | 'status'> {
  if (cancel.aborted) return { outcome: 'cancelled' };
  if (error instanceof GitLabError) return { outcome: OUTCOMES[error.kind], status: error.fault.status };
  return { outcome: error instanceof ActionError ? OUTCOMES[error.kind] : 'failed' };
}

export function resultOf({ id, iid }: JsonObject): CallRecord['result'] {
  if (typeof id !== 'number') return undefined;
  return typeof iid === 'number' ? { id, iid } : { id };
}

/** `values` may be unchecked, as those of a refused call are. */
export function targetOf(action: Action, values: JsonObject, token: string): CallRecord['target'] {
  const inRoute = action.rest ? namesInPath(action.rest.route) : [];
  const target: Record<string, string | number> = {};
  for (const [name, value] of Object.entries(values)) {
    if (!Object.hasOwn(action.params, name) || !(NAMING.test(name) || inRoute.includes(name))) continue;
    if (typeof value === 'number') target[name] = value;
    // A URL may hold a password.
    if (typeof value === 'string' && !value.includes('://'))
      target[name] = shorten(withoutToken(value, token), MAX_NAME_LENGTH);
  }
  return target;
}
