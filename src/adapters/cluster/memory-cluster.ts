import { randomBytes } from 'node:crypto';
import type { Clock } from '../../core/ports/clock.js';
import { type Admission, Cluster, type Limits } from '../../core/ports/cluster.js';
import { LocalUsage } from './local-usage.js';

/** A deployment of one process. */
export class MemoryCluster extends Cluster {
  /** When each claim lapses, oldest claim first. */
  private readonly claims = new Map<string, number>();
  private readonly usage: LocalUsage;
  private key?: string;
  override readonly remembersSince: number;

  constructor(private readonly clock: Clock) {
    super();
    this.remembersSince = clock.now();
    this.usage = new LocalUsage(clock);
  }

  admit(callerId: string, limits: Limits): Admission {
    return this.usage.admit(callerId, limits);
  }

  claim(key: string, ttlMs: number): Promise<boolean> {
    const now = this.clock.now();
    for (const [claimed, lapses] of this.claims) {
      if (lapses > now) break;
      this.claims.delete(claimed);
    }
    const isFree = (this.claims.get(key) ?? 0) <= now;
    if (isFree) this.claims.set(key, now + ttlMs);
    return Promise.resolve(isFree);
  }

  isClaimed(key: string): Promise<boolean> {
    return Promise.resolve((this.claims.get(key) ?? 0) > this.clock.now());
  }

  signingKey(): Promise<string> {
    return Promise.resolve((this.key ??= randomBytes(32).toString('base64url')));
  }

  // There is nobody to tell, and nobody to hear from.
  async broadcast(): Promise<void> {}
  onBroadcast(): void {}
}
