import { hash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { Redis } from 'ioredis';
import type { Config } from '../../../config/options.js';
import { ActionError, messageOf } from '../../../core/common/errors.js';
import type { Log } from '../../../core/ports/log.js';

/** A Redis that leaves a command unanswered for this long is taken for dead, and dialled again. */
const TIMEOUT_MS = 3000;
const RECONNECT_MS = 500;

export const REDIS_IS_DOWN =
  "This server's replicas cannot use Redis just now, so questions and cancels cannot pass between them. Other calls still work.";

type Deployment = Pick<Config, 'gitlabUrl' | 'publicUrl' | 'redisNamespace'>;

/** One connection, subscribed to one channel, that dials again for ever. While it is down, commands fail at once. */
export class RedisConnection extends EventEmitter<{ up: []; message: [string] }> {
  isUp = false;
  readonly channel: string;
  /** Settles once the first attempt to connect has ended, either way. */
  readonly attempted: Promise<void>;
  private readonly prefix: string;
  private readonly redis: Redis;
  private lastProblem?: string;

  constructor(
    url: string,
    deployment: Deployment,
    private readonly log: Log,
  ) {
    super();
    this.prefix = `gitlab-mcp:${namespaceOf(deployment)}`;
    // Channels are common to all of a Redis's numbered databases.
    this.channel = this.keyOf(`signals:${Number(new URL(url).pathname.slice(1))}`);
    this.redis = new Redis(url, {
      // RESP3 lets a subscribed connection run commands too.
      protocol: 3,
      connectTimeout: TIMEOUT_MS,
      socketTimeout: TIMEOUT_MS,
      retryStrategy: () => RECONNECT_MS,
      // After a failover the old primary only reads, and its name leads to the new one.
      reconnectOnError: ({ message }) => message.startsWith('READONLY'),
      // Nothing waits for Redis to return, and nothing is sent twice.
      enableOfflineQueue: false,
      maxRetriesPerRequest: 0,
      autoResendUnfulfilledCommands: false,
      autoResubscribe: false,
    });
    this.redis.on('message', (_channel: string, message: string) => this.emit('message', message));
    this.redis.on('error', (error) => this.logProblem(error));
    this.attempted = new Promise((resolve) => {
      this.redis.on('close', () => {
        if (this.isUp) this.logProblem('The connection closed.');
        this.isUp = false;
        resolve();
      });
      this.redis.on('ready', () => void this.subscribe().then(resolve));
    });
  }

  /** Any failure becomes an error that a caller may read. Its cause goes to the log. */
  async run<Reply>(commands: (redis: Redis) => Promise<Reply>): Promise<Reply> {
    try {
      if (this.isUp) return await commands(this.redis);
    } catch (error) {
      if (this.isUp) this.logProblem(error);
    }
    throw new ActionError('failed', `${REDIS_IS_DOWN} Nothing was changed. Try again shortly.`);
  }

  keyOf(name: string): string {
    return `${this.prefix}:${name}`;
  }

  /** Nest calls this last, once the running calls have ended. */
  onApplicationShutdown(): void {
    this.isUp = false;
    this.redis.disconnect();
  }

  private async subscribe(): Promise<void> {
    try {
      await this.redis.subscribe(this.channel);
    } catch (error) {
      this.logProblem(error);
      if (this.redis.status === 'ready') this.redis.disconnect(true);
      return;
    }
    this.isUp = true;
    this.lastProblem = undefined;
    this.log.write('info', 'connected to Redis', { channel: this.channel });
    this.emit('up');
  }

  /** Once for each cause, not for each attempt. Only the message is logged: the error itself may hold the password. */
  private logProblem(error: unknown): void {
    const problem = messageOf(error) || 'No connection was made.';
    if (problem !== this.lastProblem) this.log.write('warn', 'Redis is unavailable', { error: problem });
    this.lastProblem = problem;
  }
}

/** User 7 of one GitLab is not user 7 of another, so deployments that share a Redis stay apart unasked. */
function namespaceOf({ redisNamespace, gitlabUrl, publicUrl }: Deployment): string {
  return redisNamespace ?? hash('sha256', `${gitlabUrl} ${publicUrl ?? ''}`).slice(0, 12);
}
