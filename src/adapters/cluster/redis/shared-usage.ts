import { randomUUID } from 'node:crypto';
import type { Clock } from '../../../core/ports/clock.js';
import type { Admission, Limits } from '../../../core/ports/cluster.js';
import { LocalUsage } from '../local-usage.js';
import type { RedisConnection } from './redis-connection.js';
import { ADMIT, REPORT, TOO_MANY_RUNNING } from './usage-scripts.js';

/** The calls of a replica that has died stop counting after this. */
export const LEASE_MS = 30_000;

/** A call waits no longer than this for Redis. */
const PATIENCE_MS = 500;

/** What each caller uses of all replicas together. Without Redis, each replica applies the limits by itself. */
export class SharedUsage {
  private readonly replica = randomUUID();
  private readonly local: LocalUsage;
  /** Redis is keeping a call waiting, so the next ones do not ask. */
  private isLagging = false;

  constructor(
    private readonly connection: RedisConnection,
    private readonly prefix: string,
    private readonly clock: Clock,
  ) {
    this.local = new LocalUsage(clock);
  }

  async admit(callerId: string, limits: Limits): Promise<Admission> {
    // What is too much for this replica alone need not trouble Redis.
    const here = this.local.admit(callerId, limits);
    if (here.over) return here;
    const verdict = this.connection.isUp && !this.isLagging ? await this.ask(callerId, limits) : 0;
    const release = (): void => {
      here.release();
      if (limits.running > 0) this.report(callerId);
    };
    if (verdict === 0) return { release };
    release();
    return verdict === TOO_MANY_RUNNING ? { over: 'running' } : { over: 'rate', retryAfterMs: verdict };
  }

  renewLeases(): void {
    for (const callerId of this.local.running.keys()) this.report(callerId);
  }

  private ask(callerId: string, { running, perSecond, burst }: Limits): Promise<number> {
    return new Promise((resolve) => {
      const stopTimer = this.clock.after(PATIENCE_MS, () => {
        this.isLagging = true;
        resolve(0);
      });
      void this.evaluate(ADMIT, callerId, running, perSecond, burst).then((verdict) => {
        stopTimer();
        this.isLagging = false;
        resolve(verdict);
      });
    });
  }

  private report(callerId: string): void {
    if (this.connection.isUp) void this.evaluate(REPORT, callerId);
  }

  /** 0 if Redis fails. */
  private evaluate(script: string, callerId: string, ...rest: number[]): Promise<number> {
    const keys = [`${this.prefix}:running:${callerId}`, `${this.prefix}:rate:${callerId}`];
    const args = [this.replica, this.local.running.get(callerId) ?? 0, LEASE_MS, ...rest];
    return this.connection.run((redis) => redis.eval(script, keys.length, ...keys, ...args)).then(Number, () => 0);
  }
}
