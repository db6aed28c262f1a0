import type { Clock } from '../ports/clock.js';
import type { Lock, Store } from '../ports/store.js';

/** A crashed replica's lock runs out after this long. A living holder renews it. */
const LEASE_MS = 30_000;

/** The locks of this process. They are kept in the store too, for the other replicas, while that can be reached. */
export class Locks {
  private readonly held = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** Gives the function that releases it, or `undefined` if another holds it. */
  async tryLock(key: string): Promise<(() => void) | undefined> {
    if (this.held.has(key)) return undefined;
    this.held.add(key);
    const shared: Lock | null | undefined = await this.store.tryLock(`turn:${key}`, LEASE_MS).catch(() => null);
    if (shared === undefined) return void this.held.delete(key);

    const renewLater = (): (() => void) =>
      this.clock.after(LEASE_MS / 6, () => {
        shared?.extend(LEASE_MS).catch(() => undefined);
        stopRenewing = renewLater();
      });
    let stopRenewing = renewLater();
    return () => {
      stopRenewing();
      shared?.release().catch(() => undefined);
      this.held.delete(key);
    };
  }
}
