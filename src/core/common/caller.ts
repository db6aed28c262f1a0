import { hash } from 'node:crypto';

/** Where a GitLab token that can change comes from. To tell the caller why there is none, throw an `ActionError`. */
export interface TokenSource {
  /** Asked before each request to GitLab, and by many calls at once. */
  current(): Promise<string>;
  /**
   * Asked once after GitLab has answered `rejected` with 401. The request is repeated if this gives another token.
   * GitLab also answers 401 for a lack of rights, as to a merge.
   */
  renew(rejected: string): Promise<string>;
  /** Resolves once the process can end without losing a token. */
  settled?(): Promise<void>;
}

/** Who a call runs for. */
export interface Caller {
  /** Keeps callers apart: the GitLab user where that is known, else a hash of the token. Safe to log. */
  readonly id: string;
  /** The GitLab token. It goes to GitLab and nowhere else. With a `source`, it is the one last sent, or empty. */
  token: string;
  readonly source?: TokenSource;
  /** It could call GitLab without this server. Not so where an application or this server's sign-in keeps the token. */
  readonly holdsToken?: boolean;
  /** The token's scopes, where signing in has shown them. */
  readonly scopes?: readonly string[];
}

/** A caller known only by its token. */
export function tokenCaller(token: string): Caller {
  return { id: `token:${hash('sha256', token, 'base64url').slice(0, 22)}`, token, holdsToken: true };
}
