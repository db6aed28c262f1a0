import { unlessAborted } from '../common/abort.js';
import { GitLabError } from '../common/errors.js';
import { type Access, GitLab, type GitLabReply, type GitLabRequest, type Poller } from '../ports/gitlab.js';

/** Those who poll one address with one credential, each with the latest request by another that it has not had. */
type PollGroup = Map<Poller, SharedRequest | undefined>;

/**
 * Lets one request serve all of a caller's waits and watches on the same thing. Each keeps its own pace, and takes the
 * reply to a request that another has made since its own last read, if there is one. So nobody gets a reply twice, or
 * one from before it began. This lies below the guards and confinement, which judge each read as if it were alone.
 */
export class SharedPolls extends GitLab {
  private readonly groups = new Map<string, PollGroup>();
  private readonly keysByPoller = new Map<Poller, Set<string>>();

  constructor(private readonly inner: GitLab) {
    super();
  }

  request(request: GitLabRequest, access: Access): Promise<GitLabReply<unknown>> {
    return request.poller ? this.poll(request, access) : this.inner.request(request, access);
  }

  private poll({ poller, ...request }: GitLabRequest, access: Access): Promise<GitLabReply<unknown>> {
    const { method, path, query = {}, outsideApi, runnerToken } = request;
    if (!poller || method !== 'GET' || poller.signal.aborted || access.signal.aborted)
      return this.inner.request(request, access);

    const group = this.join(
      poller,
      JSON.stringify([poller.callerId, access.token, path, query, outsideApi, runnerToken]),
    );
    const offered = group.get(poller);
    group.set(poller, undefined);
    if (offered?.isUsable) return offered.reply(access.signal);
    // Its retries would hold up the others.
    if (request.retry !== false) return this.inner.request(request, access);

    const own = new SharedRequest((signal) =>
      this.inner.request(request, { token: access.token, trace: access.trace, signal }),
    );
    for (const other of group.keys()) if (other !== poller) group.set(other, own);
    return own.reply(access.signal);
  }

  open(request: GitLabRequest, access: Access): Promise<GitLabReply<AsyncIterable<Uint8Array>>> {
    return this.inner.open(request, access);
  }

  private join(poller: Poller, key: string): PollGroup {
    if (!this.keysByPoller.has(poller)) {
      this.keysByPoller.set(poller, new Set());
      poller.signal.addEventListener('abort', () => this.leave(poller));
    }
    this.keysByPoller.get(poller)!.add(key);
    if (!this.groups.has(key)) this.groups.set(key, new Map());
    return this.groups.get(key)!;
  }

  private leave(poller: Poller): void {
    for (const key of this.keysByPoller.get(poller)!) {
      const group = this.groups.get(key)!;
      group.delete(poller);
      if (group.size === 0) this.groups.delete(key);
    }
    this.keysByPoller.delete(poller);
  }
}

/** A request that goes on for as long as anyone waits for it. */
class SharedRequest {
  private readonly controller = new AbortController();
  private readonly outcome: Promise<GitLabReply<unknown>>;
  private state: 'open' | 'answered' | 'failed' = 'open';
  private waiting = 0;

  constructor(send: (signal: AbortSignal) => Promise<GitLabReply<unknown>>) {
    this.outcome = send(this.controller.signal);
    this.outcome.then(
      () => (this.state = 'answered'),
      () => (this.state = 'failed'),
    );
  }

  /** An old failure says nothing of the present. */
  get isUsable(): boolean {
    return this.state !== 'failed' && !this.controller.signal.aborted;
  }

  /** Each gets a copy, since calls change both replies and errors. */
  async reply(signal: AbortSignal): Promise<GitLabReply<unknown>> {
    this.waiting++;
    try {
      return structuredClone(await unlessAborted(signal, () => this.outcome));
    } catch (error) {
      throw error instanceof GitLabError ? new GitLabError(error.kind, error.message, error.fault) : error;
    } finally {
      if (--this.waiting === 0 && this.state === 'open') this.controller.abort(signal.reason);
    }
  }
}
