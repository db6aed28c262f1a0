import { LRUCache } from 'lru-cache';
import type { Clock } from '../../core/ports/clock.js';
import type { Admission, Limits } from '../../core/ports/cluster.js';

/** Past this the caller who has been quiet the longest is forgotten, and starts again with a full burst. */
const MAX_CALLERS = 50_000;

/** What each caller uses of this process. */
export class LocalUsage {
  /** Holds only callers with a call under way. */
  readonly running = new Map<string, number>();
  /** A token bucket for each caller. `maxSize`, because `max` would allocate the whole table at start. */
  private readonly buckets = new LRUCache<string, { tokens: number; at: number }>({
    maxSize: MAX_CALLERS,
    sizeCalculation: () => 1,
  });

  constructor(private readonly clock: Clock) {}

  admit(callerId: string, limits: Limits): Admission {
    const running = this.running.get(callerId) ?? 0;
    if (limits.running > 0 && running >= limits.running) return { over: 'running' };
    const retryAfterMs = limits.perSecond > 0 ? this.takeToken(callerId, limits) : 0;
    if (retryAfterMs > 0) return { over: 'rate', retryAfterMs };
    this.running.set(callerId, running + 1);
    return { release: () => this.release(callerId) };
  }

  /** 0, or how long it is until there is a token to take. */
  private takeToken(callerId: string, { perSecond, burst }: Limits): number {
    const now = this.clock.now();
    const bucket = this.buckets.get(callerId) ?? { tokens: burst, at: now };
    // The system clock can be set back.
    const tokens = Math.min(burst, bucket.tokens + (Math.max(0, now - bucket.at) * perSecond) / 1000);
    this.buckets.set(callerId, { tokens: tokens < 1 ? tokens : tokens - 1, at: now });
    return tokens < 1 ? ((1 - tokens) * 1000) / perSecond : 0;
  }

  private release(callerId: string): void {
    const left = (this.running.get(callerId) ?? 0) - 1;
    if (left > 0) this.running.set(callerId, left);
    else this.running.delete(callerId);
  }
}
