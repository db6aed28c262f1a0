import { GitLabError, type GitLabFault } from '../../core/common/errors.js';
import { type Clock, pause } from '../../core/ports/clock.js';
import { type Access, cancelSignalOf, type GitLabRequest, isRead } from '../../core/ports/gitlab.js';
import { BackOff, backOffMs } from './back-off.js';
import { endpointOf } from './limit-scope.js';

const MAX_ATTEMPTS = 4;

/** No attempt starts later than this after the request was made: many clients give up at 60 s. */
const RETRY_WINDOW_MS = 45_000;

/** The requests of any further token back off alone. */
const MAX_BACK_OFFS = 1000;

/** Repeats requests that may yet succeed. Those with one token share their back-off after a 429. */
export class Retries {
  /** By token, and only for those that have met a 429. */
  private readonly backOffs = new Map<string, BackOff>();

  constructor(private readonly clock: Clock) {}

  async run<Reply>(request: GitLabRequest, access: Access, attempt: () => Promise<Reply>): Promise<Reply> {
    const { token } = access;
    const signal = cancelSignalOf(access);
    const deadline = this.clock.now() + RETRY_WINDOW_MS;
    for (let attempts = 1; ; attempts++) {
      const backOff = this.backOffOf(token);
      if (backOff)
        await backOff.turnOf({ endpoint: endpointOf(request), deadline, isPoll: request.retry === false }, signal);
      try {
        const reply = await attempt();
        backOff?.answered(endpointOf(request));
        return reply;
      } catch (error) {
        if (!(error instanceof GitLabError)) throw error;
        const { status, retryAfterMs } = error.fault;
        const isShared = status === 429 && this.share(token, request, error.fault);
        if (status && status !== 429) backOff?.answered(endpointOf(request));
        const delay = retryAfterMs ?? backOffMs(attempts);
        if (attempts === MAX_ATTEMPTS || !mayRepeat(request, error) || this.clock.now() + delay > deadline) throw error;
        // The next attempt reports a cancel.
        if (!isShared) await pause(this.clock, delay, signal);
      }
    }
  }

  private backOffOf(token: string): BackOff | undefined {
    const backOff = this.backOffs.get(token);
    if (!backOff?.isOver()) return backOff;
    this.backOffs.delete(token);
    return undefined;
  }

  /** Holds back the token's other requests, unless there is no room to. */
  private share(token: string, request: GitLabRequest, fault: GitLabFault): boolean {
    // Requests without a token, as in signing in, may be anybody's.
    if (!token) return false;
    if (!this.backOffOf(token)) {
      for (const [other, backOff] of this.backOffs) if (backOff.isOver()) this.backOffs.delete(other);
      if (this.backOffs.size >= MAX_BACK_OFFS) return false;
      this.backOffs.set(token, new BackOff(this.clock));
    }
    return this.backOffs.get(token)!.refused(endpointOf(request), fault);
  }
}

/** A write is repeated only where GitLab cannot have acted on it. */
function mayRepeat(request: GitLabRequest, { kind, fault }: GitLabError): boolean {
  if (request.retry === false || !fault.transient) return false;
  return isRead(request) || kind === 'unreachable' || fault.status === 429;
}
