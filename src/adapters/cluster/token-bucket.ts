import type { Admission, Limits } from '../../core/ports/cluster.js';

/** One caller's token bucket. An empty one stands for a caller who has not been seen, and has a full burst. */
export interface Bucket {
  tokens?: number;
  at?: number;
}

export type OverLimit = Extract<Admission, { over: string }>;

/** Takes `cost` tokens from the bucket for one more call, or says which limit is in the way. `running` is without that call. */
export function takeTokens(
  bucket: Bucket,
  running: number,
  limits: Limits,
  now: number,
  cost = 1,
): OverLimit | undefined {
  const { perSecond, burst } = limits;
  if (limits.running > 0 && running >= limits.running) return { over: 'running' };
  if (perSecond === 0) return undefined;

  // A clock can be set back, and another replica's can be ahead.
  const elapsedMs = Math.max(0, now - (bucket.at ?? now));
  const tokens = Math.min(burst, (bucket.tokens ?? burst) + (elapsedMs * perSecond) / 1000);
  if (tokens < cost) return { over: 'rate', retryAfterMs: ((cost - tokens) * 1000) / perSecond };
  bucket.tokens = tokens - cost;
  bucket.at = Math.max(now, bucket.at ?? now);
  return undefined;
}
