import { randomUUID } from 'node:crypto';
import type { Clock } from '../../../core/ports/clock.js';
import type { Admission, Limits } from '../../../core/ports/cluster.js';
import type { Store } from '../../../core/ports/store.js';
import { LEASE_MS, SharedUsage } from '../shared-usage.js';
import { StoreCluster } from '../store-cluster.js';
import { REDIS_IS_DOWN, type RedisConnection } from './redis-connection.js';

/** Replicas that share a Redis or Valkey. It can read no GitLab token. */
export class RedisCluster extends StoreCluster {
  private readonly usage: SharedUsage;
  private readonly heartbeat: NodeJS.Timeout;

  constructor(
    private readonly connection: RedisConnection,
    store: Store,
    clock: Clock,
  ) {
    super(store);
    this.usage = new SharedUsage(store, clock);
    this.heartbeat = setInterval(() => this.beat(), LEASE_MS / 3).unref();
    connection.on('up', () => this.beat());
  }

  override get obstacle(): string | undefined {
    return this.connection.isUp ? undefined : REDIS_IS_DOWN;
  }

  admit(callerId: string, limits: Limits): Promise<Admission> {
    return this.usage.admit(callerId, limits);
  }

  override generation(): Promise<string> {
    return this.agreeOn('generation', randomUUID());
  }

  async broadcast(message: string): Promise<void> {
    await this.connection.run((redis) => redis.publish(this.connection.channel, message));
  }

  onBroadcast(listener: (message: string) => void): void {
    this.connection.on('message', listener);
  }

  onApplicationShutdown(): void {
    clearInterval(this.heartbeat);
  }

  /** Also shows an idle replica that its connection has died. */
  private beat(): void {
    const check = this.knownKey === undefined ? this.generation() : this.signingKey();
    check.catch(() => {});
    this.usage.renewLeases();
  }
}
