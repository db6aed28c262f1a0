import { Module } from '@nestjs/common';
import type { Config } from '../../config/options.js';
import { CONFIG } from '../../config/tokens.js';
import { Clock } from '../../core/ports/clock.js';
import { Cluster } from '../../core/ports/cluster.js';
import { Log } from '../../core/ports/log.js';
import { Store } from '../../core/ports/store.js';
import { MemoryCluster } from './memory-cluster.js';
import { MemoryStore } from './memory-store.js';
import type { RedisConnection } from './redis/redis-connection.js';

/** The connection, or `null` without `redisUrl`. Redis's code loads only where it is used. */
const REDIS = Symbol('Redis');

/** What the replicas of a deployment share: in memory, or in Redis. */
@Module({
  providers: [
    {
      provide: REDIS,
      inject: [CONFIG, Log],
      async useFactory(config: Config, log: Log) {
        if (config.redisUrl === undefined) return null;
        const { RedisConnection } = await import('./redis/redis-connection.js');
        const connection = new RedisConnection(config.redisUrl, config, log);
        await connection.attempted;
        return connection;
      },
    },
    {
      provide: Store,
      inject: [REDIS, Clock],
      async useFactory(redis: RedisConnection | null, clock: Clock) {
        return redis ? new (await import('./redis/redis-store.js')).RedisStore(redis) : new MemoryStore(clock);
      },
    },
    {
      provide: Cluster,
      inject: [REDIS, Store, Clock],
      async useFactory(redis: RedisConnection | null, store: Store, clock: Clock) {
        if (!redis) return new MemoryCluster(store, clock);
        return new (await import('./redis/redis-cluster.js')).RedisCluster(redis, store, clock);
      },
    },
  ],
  exports: [Store, Cluster],
})
export class ClusterModule {}
