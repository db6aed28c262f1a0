/** Who a call runs for. */
export interface Caller {
  /** Keeps callers apart: the GitLab user where that is known, else a hash of the token. Safe to log. */
  readonly id: string;
  /** The GitLab token. It goes to GitLab and nowhere else. */
  readonly token: string;
}
