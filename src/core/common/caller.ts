import { hash } from 'node:crypto';

/** Who a call runs for. */
export interface Caller {
  /** Keeps callers apart: the GitLab user where that is known, else a hash of the token. Safe to log. */
  readonly id: string;
  /** The GitLab token. It goes to GitLab and nowhere else. */
  readonly token: string;
  /** The token's scopes, where signing in has shown them. */
  readonly scopes?: readonly string[];
}

/** A caller known only by its token. */
export function tokenCaller(token: string): Caller {
  return { id: `token:${hash('sha256', token, 'base64url').slice(0, 22)}`, token };
}
