import { randomUUID } from 'node:crypto';

/** A held lock. Once its time has run out another may hold it, and then neither method touches it. */
export interface Lock {
  /** Holds it for `ttlMs` from now. False if it has been lost. */
  extend(ttlMs: number): Promise<boolean>;
  release(): Promise<void>;
}

/**
 * Expiring values and locks that all the replicas of a deployment see. A `ttlMs` of `Infinity` never expires.
 * Failures are `ActionError`s.
 */
export abstract class Store {
  abstract get(key: string): Promise<string | undefined>;

  abstract set(key: string, value: string, ttlMs: number): Promise<void>;

  /**
   * In one atomic step, writes `value` if the key holds `expected`. For both, `undefined` is no value.
   * Returns what the key held, so the write happened if that is `expected`.
   */
  abstract compareAndSwap(
    key: string,
    expected: string | undefined,
    value: string | undefined,
    ttlMs: number,
  ): Promise<string | undefined>;

  /** Takes the lock for `ttlMs`, or gives `undefined` at once if another holds it. */
  async tryLock(key: string, ttlMs: number): Promise<Lock | undefined> {
    const owner = randomUUID();
    if ((await this.compareAndSwap(key, undefined, owner, ttlMs)) !== undefined) return undefined;
    return {
      extend: async (longerMs) => (await this.compareAndSwap(key, owner, owner, longerMs)) === owner,
      release: async () => void (await this.compareAndSwap(key, owner, undefined, 0)),
    };
  }
}
