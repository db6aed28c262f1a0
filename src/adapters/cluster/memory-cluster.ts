import type { Clock } from '../../core/ports/clock.js';
import type { Admission, Limits } from '../../core/ports/cluster.js';
import type { Store } from '../../core/ports/store.js';
import { LocalUsage } from './local-usage.js';
import { StoreCluster } from './store-cluster.js';

/** A deployment of one process. */
export class MemoryCluster extends StoreCluster {
  private readonly usage: LocalUsage;
  override readonly remembersSince: number;

  constructor(store: Store, clock: Clock) {
    super(store);
    this.remembersSince = clock.now();
    this.usage = new LocalUsage(clock);
  }

  admit(callerId: string, limits: Limits): Admission {
    return this.usage.admit(callerId, limits);
  }

  // There are no other replicas to tell, or to hear from.
  async broadcast(): Promise<void> {}
  onBroadcast(): void {}
}
