import { unlessAborted } from '../common/abort.js';
import type { Caller, TokenSource } from '../common/caller.js';
import { hasStatus } from '../common/errors.js';
import { type Access, GitLab, type GitLabReply, type GitLabRequest } from '../ports/gitlab.js';

/** GitLab for one caller. A fixed token needs nothing in between. */
export function gitlabFor(caller: Caller, gitlab: GitLab): GitLab {
  return caller.source ? new RenewingGitLab(gitlab, caller, caller.source) : gitlab;
}

/** Sends each request with the source's current token. GitLab acts on nothing that it answers with 401, so a write may be repeated too. */
class RenewingGitLab extends GitLab {
  constructor(
    private readonly inner: GitLab,
    private readonly caller: Caller,
    private readonly source: TokenSource,
  ) {
    super();
  }

  request(request: GitLabRequest, access: Access): Promise<GitLabReply<unknown>> {
    return this.send(access, (own) => this.inner.request(request, own));
  }

  open(request: GitLabRequest, access: Access): Promise<GitLabReply<AsyncIterable<Uint8Array>>> {
    return this.send(access, (own) => this.inner.open(request, own));
  }

  private async send<Reply>({ signal, trace }: Access, attempt: (access: Access) => Promise<Reply>): Promise<Reply> {
    const attemptWith = (token: string): Promise<Reply> => {
      this.caller.token = token;
      return attempt({ token, signal, trace });
    };
    // A cancel ends only the waiting: a refresh that is broken off loses its token.
    const token = await unlessAborted(signal, () => this.source.current());
    try {
      return await attemptWith(token);
    } catch (error) {
      if (!hasStatus(error, 401)) throw error;
      const renewed = await unlessAborted(signal, () => this.source.renew(token));
      if (renewed === token) throw error;
      return attemptWith(renewed);
    }
  }
}
