import { randomUUID } from 'node:crypto';
import type { Clock } from '../../core/ports/clock.js';
import type { Admission, Limits } from '../../core/ports/cluster.js';
import type { Store } from '../../core/ports/store.js';
import { LocalUsage } from './local-usage.js';
import { type Bucket, type OverLimit, takeTokens } from './token-bucket.js';

/** The calls of a replica that has died stop counting after this. */
export const LEASE_MS = 30_000;

/** A call waits no longer than this for the store. */
const STORE_TIMEOUT_MS = 500;

/** What one caller uses of all replicas, as it is stored. */
interface Usage {
  bucket: Bucket;
  /** When the bucket is full again, and so need not be kept. */
  fullAt?: number;
  /** By replica. Each writes its whole count, so a lost write, a dead replica or an emptied store puts itself right. */
  running: Record<string, { count: number; lapsesAt: number }>;
}

/** This replica's count of running calls, and with `limits` the request to admit the last of them. */
interface UsageReport {
  readonly count: number;
  readonly limits?: Limits;
  readonly answer?: (over: OverLimit | undefined) => void;
}

/** What each caller uses of all replicas together. Without the store, each replica applies the limits by itself. */
export class SharedUsage {
  private readonly replica = randomUUID();
  private readonly local: LocalUsage;
  /** By caller, the reports that wait while an earlier write is under way. They then go in one write. */
  private readonly queues = new Map<string, UsageReport[]>();
  /** The store is keeping a call waiting, so the next ones do not ask. */
  private isLagging = false;

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {
    this.local = new LocalUsage(clock);
  }

  async admit(callerId: string, limits: Limits): Promise<Admission> {
    // What is too much for this replica alone need not trouble the store.
    const here = this.local.admit(callerId, limits);
    if (here.over) return here;
    const over = this.isLagging ? undefined : await this.ask(callerId, limits);
    const release = (): void => {
      here.release();
      if (limits.running > 0) this.report(callerId);
    };
    if (over) release();
    return over ?? { release };
  }

  renewLeases(): void {
    for (const callerId of this.local.running.keys()) this.report(callerId);
  }

  private ask(callerId: string, limits: Limits): Promise<OverLimit | undefined> {
    return new Promise((resolve) => {
      const stopTimer = this.clock.after(STORE_TIMEOUT_MS, () => {
        this.isLagging = true;
        resolve(undefined);
      });
      this.report(callerId, limits, (over) => {
        stopTimer();
        this.isLagging = false;
        resolve(over);
      });
    });
  }

  private report(callerId: string, limits?: Limits, answer?: UsageReport['answer']): void {
    const report = { count: this.local.running.get(callerId) ?? 0, limits, answer };
    const queue = this.queues.get(callerId);
    if (queue) queue.push(report);
    else void this.drain(callerId, [report]);
  }

  private async drain(callerId: string, queue: UsageReport[]): Promise<void> {
    this.queues.set(callerId, queue);
    while (queue.length > 0) {
      const reports = queue.splice(0);
      const verdicts = await this.write(`usage:${callerId}`, reports).catch(() => []);
      reports.forEach(({ answer }, index) => answer?.(verdicts[index]));
    }
    this.queues.delete(callerId);
  }

  /** Starts again whenever another replica has written in between. */
  private async write(key: string, reports: UsageReport[]): Promise<(OverLimit | undefined)[]> {
    for (let stored = await this.store.get(key); ;) {
      const now = this.clock.now();
      const usage = stored === undefined ? { bucket: {}, running: {} } : (JSON.parse(stored) as Usage);
      const verdicts = reports.map((report) => this.apply(usage, report, now));
      const ttlMs = Math.max(LEASE_MS, (usage.fullAt ?? 0) - now);
      const held = await this.store.compareAndSwap(key, stored, JSON.stringify(usage), ttlMs);
      if (held === stored) return verdicts;
      stored = held;
    }
  }

  private apply(usage: Usage, { count, limits }: UsageReport, now: number): OverLimit | undefined {
    const others = Object.entries(usage.running).filter(([id, { lapsesAt }]) => id !== this.replica && lapsesAt > now);
    const running = others.reduce((sum, [, theirs]) => sum + theirs.count, count - 1);
    const over = limits && takeTokens(usage.bucket, running, limits, now);
    if (over) return over;
    if (limits?.perSecond) usage.fullAt = now + (limits.burst * 1000) / limits.perSecond;
    usage.running = Object.fromEntries(others);
    if (count > 0) usage.running[this.replica] = { count, lapsesAt: now + LEASE_MS };
    return undefined;
  }
}
