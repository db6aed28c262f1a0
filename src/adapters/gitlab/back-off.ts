import type { CancelSignal } from '../../core/common/cancellation.js';
import { GitLabError, type GitLabFault } from '../../core/common/errors.js';
import type { Clock } from '../../core/ports/clock.js';
import { rateLimitAdvice } from './faults.js';

const FIRST_BACK_OFF_MS = 200;
const LONGEST_BACK_OFF_MS = 5000;

/** After this long GitLab is asked again, whatever it said: an administrator may have raised the limit. */
const LONGEST_HOLD_MS = 60_000;

/** A request with a slow answer, such as an upload, holds up the next for no longer than this. */
const TRICKLE_MS = 1000;

const MAX_LIMITS = 100;

/** The scope of GitLab's general limit. Any other scope is an endpoint. */
const ALL = '*';

/** A rate limit that GitLab has said was reached. */
interface Limit {
  /** When to try again, if GitLab said. */
  retryAt?: number;
  /** Nothing is sent until then. */
  closedUntil: number;
  /** How often in a row it has closed. */
  strikes: number;
  /** How many requests may start at once. Each answer earns two, so the pace doubles with each round trip. */
  credit: number;
  /** When one may start without credit. */
  nextAt: number;
}

export interface HeldRequest {
  readonly endpoint: string;
  /** It is refused at once if its turn would come later. */
  readonly deadline: number;
  /** It would rather be refused than wait for a limit to end. */
  readonly isPoll: boolean;
}

interface Waiter extends HeldRequest {
  leave(refusal?: Error): void;
}

/** The pause after a failure that came with no Retry-After. Failures count from 1. */
export function backOffMs(failures: number): number {
  return Math.min(LONGEST_BACK_OFF_MS, FIRST_BACK_OFF_MS * 2 ** (failures - 1));
}

/** The rate limits that one token has reached, and its requests that wait for them to end, in order of arrival. */
export class BackOff {
  private readonly limits = new Map<string, Limit>();
  private readonly waiters = new Set<Waiter>();
  private stopTimer?: () => void;

  constructor(private readonly clock: Clock) {}

  /** Forgets the limits that ended long ago, and says whether anything is left. */
  isOver(): boolean {
    if (this.waiters.size > 0) return false;
    const longAgo = this.clock.now() - LONGEST_HOLD_MS;
    for (const [scope, { closedUntil }] of this.limits) if (closedUntil < longAgo) this.limits.delete(scope);
    return this.limits.size === 0;
  }

  /** GitLab answered 429. False if there is no room to remember it. */
  refused(endpoint: string, { retryAfterMs, isGeneralLimit }: GitLabFault): boolean {
    const scope = isGeneralLimit ? ALL : endpoint;
    const limit = this.limits.get(scope) ?? { closedUntil: -Infinity, strikes: 0, credit: 0, nextAt: 0 };
    if (limit.strikes === 0 && scope !== ALL && this.limits.size >= MAX_LIMITS) return false;
    const now = this.clock.now();
    // Requests that were under way together are refused together, which is one strike.
    if (now >= limit.closedUntil) limit.strikes++;
    const hold = Math.min(LONGEST_HOLD_MS, retryAfterMs ?? backOffMs(limit.strikes));
    limit.retryAt = retryAfterMs === undefined ? undefined : now + retryAfterMs;
    limit.nextAt = limit.closedUntil = Math.max(limit.closedUntil, now + hold);
    limit.credit = 0;
    this.limits.set(scope, limit);
    this.advance();
    return true;
  }

  /** GitLab gave another answer than 429. */
  answered(endpoint: string): void {
    for (const scope of [ALL, endpoint]) {
      const limit = this.limits.get(scope);
      if (!limit || this.clock.now() < limit.closedUntil) continue;
      limit.credit += 2;
      const isAwaited = [...this.waiters].some((waiter) => scope === ALL || waiter.endpoint === scope);
      if (!isAwaited) this.limits.delete(scope);
    }
    this.advance();
  }

  /** Resolves when the request may be sent. */
  turnOf(request: HeldRequest, signal: CancelSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const cancel = (): void => {
        waiter.leave(signal.reason as Error);
        if (this.waiters.size === 0) this.stopTimer?.();
      };
      const waiter: Waiter = {
        ...request,
        leave: (refusal) => {
          this.waiters.delete(waiter);
          signal.removeEventListener('abort', cancel);
          if (refusal === undefined) resolve();
          else reject(refusal);
        },
      };
      signal.addEventListener('abort', cancel);
      this.waiters.add(waiter);
      this.advance();
    });
  }

  /** Sends off or refuses each waiter that need wait no longer, and sets the timer for the others. */
  private advance(): void {
    this.stopTimer?.();
    const now = this.clock.now();
    let wakeAt = Infinity;
    for (const waiter of this.waiters) {
      const limits = [this.limits.get(ALL), this.limits.get(waiter.endpoint)].filter((limit) => limit !== undefined);
      const closed = limits.filter(({ closedUntil }) => now < closedUntil);
      const tooLong = closed.find((limit) => waiter.isPoll || (limit.retryAt ?? limit.closedUntil) > waiter.deadline);
      const startAt = Math.max(now, ...limits.map(({ credit, nextAt }) => (credit > 0 ? now : nextAt)));
      if (tooLong) waiter.leave(notSent(tooLong.retryAt === undefined ? undefined : tooLong.retryAt - now));
      else if (startAt === now) {
        for (const limit of limits) [limit.credit, limit.nextAt] = [Math.max(0, limit.credit - 1), now + TRICKLE_MS];
        waiter.leave();
      } else if (now >= waiter.deadline) waiter.leave(notSent(TRICKLE_MS));
      else wakeAt = Math.min(wakeAt, startAt, waiter.deadline);
    }
    this.stopTimer = wakeAt < Infinity ? this.clock.after(wakeAt - now, () => this.advance()) : undefined;
  }
}

function notSent(retryAfterMs?: number): GitLabError {
  const message = `GitLab answered 429 to an earlier request, so this one was not sent. ${rateLimitAdvice(retryAfterMs)}`;
  return new GitLabError('gitlab', message, { status: 429, transient: true, retryAfterMs });
}
