// One contract for both stores.
import { once } from 'node:events';
import { MemoryStore } from '../../src/adapters/cluster/memory-store.js';
import { RedisConnection } from '../../src/adapters/cluster/redis/redis-connection.js';
import { RedisStore } from '../../src/adapters/cluster/redis/redis-store.js';
import { SharedUsage } from '../../src/adapters/cluster/shared-usage.js';
import type { Store } from '../../src/core/ports/store.js';
import { describeWith } from '../support/programs.js';
import { newRedis } from './deployment.js';

const HOUR = 3600_000;
const stoppedClock = { now: () => 0, after: () => () => {} };

/** `expire` ends a key's time, and says how much it had left. */
function contract(store: () => Store, expire: (key: string) => Promise<number>) {
  it('swaps only what is expected, and tells no value from an empty one', async () => {
    expect(await store().compareAndSwap('a', '', 'wrong', HOUR)).toBeUndefined();
    expect(await store().compareAndSwap('a', undefined, '', HOUR)).toBeUndefined();
    expect(await store().compareAndSwap('a', undefined, 'wrong', HOUR)).toBe('');
    expect(await store().compareAndSwap('a', '', '=ü', Infinity)).toBe('');
    expect(await store().compareAndSwap('a', '=ü', undefined, 0)).toBe('=ü');
    expect(await store().get('a')).toBeUndefined();
  });

  it('forgets a value when its time is up', async () => {
    await store().set('b', 'kept', HOUR);
    expect(await store().get('b')).toBe('kept');
    expect(Math.round((await expire('b')) / HOUR)).toBe(1);
    expect(await store().get('b')).toBeUndefined();
  });

  it('gives a lock to one at a time, and keeps a former holder from touching it', async () => {
    const [first, ...others] = (await Promise.all([1, 2, 3].map(() => store().tryLock('c', HOUR)))).filter(Boolean);
    expect([others, await first.extend(2 * HOUR)]).toEqual([[], true]);
    expect(Math.round((await expire('c')) / HOUR)).toBe(2);
    const second = await store().tryLock('c', HOUR);
    await first.release();
    expect([await first.extend(HOUR), await store().tryLock('c', HOUR)]).toEqual([false, undefined]);
    await second.release();
    expect(await store().tryLock('c', HOUR)).toBeDefined();
  });

  it('lets replicas that race for one burst have exactly that', async () => {
    const replicas = [0, 1, 2].map(() => new SharedUsage(store(), stoppedClock));
    const calls = Array.from({ length: 300 }, (_, index) =>
      replicas[index % 3].admit('caller', { perSecond: 1, burst: 120, running: 1000 }),
    );
    expect((await Promise.all(calls)).filter(({ over }) => !over)).toHaveLength(120);
  });
}

describe('in memory', () => {
  let now = 0;
  const store = new MemoryStore({ ...stoppedClock, now: () => now });
  contract(
    () => store,
    async (key) => {
      const start = now;
      while ((await store.get(key)) !== undefined) now += HOUR / 4;
      return now - start;
    },
  );
});

describeWith(['Redis'], 'in Redis', () => {
  let redis, connection: RedisConnection;
  beforeAll(async () => {
    await (redis = await newRedis()).start();
    connection = new RedisConnection(redis.url, { redisNamespace: 'test' } as any, { write() {} });
    await once(connection, 'up');
  });
  afterAll(() => (connection.onApplicationShutdown(), redis.stop()));
  contract(
    () => new RedisStore(connection),
    (key) =>
      connection.run(async (client) => {
        const left = await client.pttl(connection.keyOf(key));
        await client.pexpire(connection.keyOf(key), 0);
        return left;
      }),
  );
});
