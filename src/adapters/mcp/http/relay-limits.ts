import type { Clock } from '../../../core/ports/clock.js';
import type { Limits } from '../../../core/ports/cluster.js';
import { LocalUsage } from '../../cluster/local-usage.js';
import { type Bucket, takeTokens } from '../../cluster/token-bucket.js';
import { Rejection, TRANSPORT_ERROR } from '../wire.js';

/** GitLab's limit on a description, which is the longest thing that a form asks for. */
const MAX_KIB = 1024;

/** A cancel, or an answer of a few lines. */
const SHORT_KIB = 2;

/** In KiB. Redis drops a subscriber that is 32 MiB behind, or 8 MiB for a minute. */
const TRAFFIC: Limits = { perSecond: 1024, burst: 2 * MAX_KIB, running: 0 };

/** Bounds what this process passes on to the other replicas, for each caller and for all together. */
export class RelayLimits {
  private readonly callers: LocalUsage;
  /** Apart, so that long messages cannot crowd out cancels. */
  private readonly traffic: Record<'short' | 'long', Bucket> = { short: {}, long: {} };

  constructor(
    private readonly perCaller: Limits,
    private readonly clock: Clock,
  ) {
    this.callers = new LocalUsage(clock);
  }

  /** Throws a `Rejection` that ends in `advice`, if the message may not be passed on now. */
  admit(callerId: string, message: object, advice: string): void {
    const kib = Math.ceil(Buffer.byteLength(JSON.stringify(message)) / 1024);
    if (kib > MAX_KIB)
      throw new Rejection(413, TRANSPORT_ERROR, `An answer or a cancel may have at most ${MAX_KIB} KiB.`);
    const own = this.callers.admit(callerId, this.perCaller);
    if (!own.over) own.release();
    const bucket = this.traffic[kib > SHORT_KIB ? 'long' : 'short'];
    if (!own.over && !takeTokens(bucket, 0, TRAFFIC, this.clock.now(), kib)) return;
    const problem = 'Too many answers and cancels have come for calls that are not running here.';
    throw new Rejection(429, TRANSPORT_ERROR, `${problem} ${advice}`, { headers: { 'Retry-After': '1' } });
  }
}
