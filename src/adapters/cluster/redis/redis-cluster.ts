import { hash, randomBytes, randomUUID } from 'node:crypto';
import type { Config } from '../../../config/options.js';
import type { Clock } from '../../../core/ports/clock.js';
import { type Admission, Cluster, type Limits } from '../../../core/ports/cluster.js';
import type { Log } from '../../../core/ports/log.js';
import { REDIS_IS_DOWN, RedisConnection } from './redis-connection.js';
import { LEASE_MS, SharedUsage } from './shared-usage.js';

type Deployment = Pick<Config, 'gitlabUrl' | 'publicUrl' | 'redisNamespace'>;

/** Replicas that share a Redis or Valkey. It never sees a GitLab token. */
export class RedisCluster extends Cluster {
  private readonly prefix: string;
  private readonly connection: RedisConnection;
  private readonly usage: SharedUsage;
  private readonly heartbeat: NodeJS.Timeout;
  private readonly listeners: ((message: string) => void)[] = [];
  /** The key last seen in Redis. It refills a Redis that comes back empty, so signed state outlives that. */
  private key?: string;

  /** Resolves whether or not Redis is there. */
  static async connect(url: string, deployment: Deployment, clock: Clock, log: Log): Promise<RedisCluster> {
    const cluster = new RedisCluster(url, deployment, clock, log);
    await cluster.connection.attempted;
    return cluster;
  }

  private constructor(url: string, deployment: Deployment, clock: Clock, log: Log) {
    super();
    this.prefix = `gitlab-mcp:${namespaceOf(deployment)}`;
    // Channels are common to all of a Redis's numbered databases.
    const channel = `${this.prefix}:signals:${Number(new URL(url).pathname.slice(1))}`;
    this.connection = new RedisConnection(url, channel, log, {
      onUp: () => this.beat(),
      onMessage: (message) => this.listeners.forEach((listener) => listener(message)),
    });
    this.usage = new SharedUsage(this.connection, this.prefix, clock);
    this.heartbeat = setInterval(() => this.beat(), LEASE_MS / 3).unref();
  }

  override get obstacle(): string | undefined {
    return this.connection.isUp ? undefined : REDIS_IS_DOWN;
  }

  admit(callerId: string, limits: Limits): Promise<Admission> {
    return this.usage.admit(callerId, limits);
  }

  async isClaimed(key: string): Promise<boolean> {
    return (await this.connection.run((redis) => redis.exists(`${this.prefix}:claim:${key}`))) === 1;
  }

  async claim(key: string, ttlMs: number): Promise<boolean> {
    const reply = await this.connection.run((redis) => redis.set(`${this.prefix}:claim:${key}`, '', 'PX', ttlMs, 'NX'));
    return reply === 'OK';
  }

  override generation(): Promise<string> {
    return this.agreeOn('generation', randomUUID());
  }

  async signingKey(): Promise<string> {
    try {
      return (this.key = await this.agreeOn('signing-key', this.key ?? randomBytes(32).toString('base64url')));
    } catch (error) {
      if (this.key === undefined) throw error;
      return this.key;
    }
  }

  async broadcast(message: string): Promise<void> {
    await this.connection.run((redis) => redis.publish(this.connection.channel, message));
  }

  onBroadcast(listener: (message: string) => void): void {
    this.listeners.push(listener);
  }

  /** Nest calls this last, once the running calls have ended. */
  onApplicationShutdown(): void {
    clearInterval(this.heartbeat);
    this.connection.close();
  }

  /** The first replica to propose a value decides it. */
  private agreeOn(name: string, proposal: string): Promise<string> {
    const key = `${this.prefix}:${name}`;
    return this.connection.run(async (redis) => {
      const [, agreed] = await Promise.all([redis.set(key, proposal, 'NX'), redis.get(key)]);
      return agreed ?? proposal;
    });
  }

  /** Also shows an idle replica that its connection has died. */
  private beat(): void {
    const check = this.key === undefined ? this.generation() : this.signingKey();
    check.catch(() => {});
    this.usage.renewLeases();
  }
}

/** User 7 of one GitLab is not user 7 of another, so deployments that share a Redis stay apart unasked. */
function namespaceOf({ redisNamespace, gitlabUrl, publicUrl }: Deployment): string {
  return redisNamespace ?? hash('sha256', `${gitlabUrl} ${publicUrl ?? ''}`).slice(0, 12);
}
