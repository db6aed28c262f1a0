export type ErrorKind =
  /** The arguments are wrong. */
  | 'input'
  /** Policy, a limit or the user said no. */
  | 'refused'
  /** No connection to GitLab was made. */
  | 'unreachable'
  /** GitLab refused, or its reply was unusable. */
  | 'gitlab'
  /** The work ran and did not succeed. */
  | 'failed';

/** A failure that the caller may read. The message names the cause and the next step; any other error is masked. */
export class ActionError extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
  ) {
    super(message);
  }
}

/** A refusal for the load alone: the same call may be let in later. */
export class LimitReached extends ActionError {
  constructor(message: string) {
    super('refused', message);
  }
}

export interface GitLabFault {
  /** The HTTP status, where a reply came. */
  readonly status?: number;
  /** OAuth's name for the error, such as `invalid_grant`. */
  readonly code?: string;
  /** Whether a read may succeed if tried again. */
  readonly transient?: boolean;
  readonly retryAfterMs?: number;
  /** Of a 429: the limit is on all of the user's requests, not on one endpoint. */
  readonly isGeneralLimit?: boolean;
  /** The part of the message that only guesses at the cause from the status. */
  readonly guess?: string;
  /** What stood in the way, where GitLab was not reached and the address is not to blame. `cert` is our own certificate. */
  readonly culprit?: 'tls' | 'proxy' | 'cert' | 'gateway';
}

export class GitLabError extends ActionError {
  constructor(
    override readonly kind: 'unreachable' | 'gitlab',
    message: string,
    readonly fault: GitLabFault = {},
  ) {
    super(kind, message);
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is GitLabError {
  return error instanceof GitLabError && statuses.includes(error.fault.status ?? 0);
}

/** Not a failure: the call stops here, and its driver answers for it, for instance with a question for the user. */
export class Suspension extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** In the message of a write whose outcome is unknown. */
export const MAY_HAVE_SUCCEEDED = 'The write may have succeeded and was not sent again: check before repeating it.';
