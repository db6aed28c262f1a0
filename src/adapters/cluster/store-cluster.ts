import { randomBytes } from 'node:crypto';
import { Cluster } from '../../core/ports/cluster.js';
import type { Store } from '../../core/ports/store.js';

/** The parts of a cluster that are only values in its store. */
export abstract class StoreCluster extends Cluster {
  /** The key last seen in the store. It refills a store that comes back empty, so signed state outlives that. */
  protected knownKey?: string;

  constructor(protected readonly store: Store) {
    super();
  }

  async claim(key: string, ttlMs: number): Promise<boolean> {
    return (await this.store.compareAndSwap(`claim:${key}`, undefined, '', ttlMs)) === undefined;
  }

  async signingKey(): Promise<string> {
    try {
      this.knownKey = await this.agreeOn('signing-key', this.knownKey ?? randomBytes(32).toString('base64url'));
    } catch (error) {
      if (this.knownKey === undefined) throw error;
    }
    return this.knownKey;
  }

  /** The first replica to propose a value decides it. */
  protected async agreeOn(key: string, proposal: string): Promise<string> {
    return (await this.store.compareAndSwap(key, undefined, proposal, Infinity)) ?? proposal;
  }
}
