import { LRUCache } from 'lru-cache';
import type { Clock } from '../../core/ports/clock.js';
import type { Admission, Limits } from '../../core/ports/cluster.js';
import { type Bucket, takeTokens } from './token-bucket.js';

/** Past this the caller who has been quiet the longest is forgotten, and starts again with a full burst. */
const MAX_CALLERS = 50_000;

/** What each caller uses of this process. */
export class LocalUsage {
  /** Holds only callers with a call under way. */
  readonly running = new Map<string, number>();
  /** A token bucket for each caller. `maxSize`, because `max` would allocate the whole table at start. */
  private readonly buckets = new LRUCache<string, Bucket>({
    maxSize: MAX_CALLERS,
    sizeCalculation: () => 1,
  });

  constructor(private readonly clock: Clock) {}

  admit(callerId: string, limits: Limits): Admission {
    const running = this.running.get(callerId) ?? 0;
    const bucket = this.buckets.get(callerId) ?? {};
    const over = takeTokens(bucket, running, limits, this.clock.now());
    if (over) return over;
    this.buckets.set(callerId, bucket);
    this.running.set(callerId, running + 1);
    return { release: () => this.release(callerId) };
  }

  private release(callerId: string): void {
    const left = (this.running.get(callerId) ?? 0) - 1;
    if (left > 0) this.running.set(callerId, left);
    else this.running.delete(callerId);
  }
}
