import type { Kind } from '../action/action.js';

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
