import { Store } from '../../../core/ports/store.js';
import type { RedisConnection } from './redis-connection.js';

/** Lua has no optional arguments, so a value comes behind a "=", and no value as "". */
const COMPARE_AND_SWAP = `
local held = redis.call('GET', KEYS[1])
if (held and '=' .. held or '') ~= ARGV[1] then return held end
if ARGV[2] == '' then redis.call('DEL', KEYS[1])
else redis.call('SET', KEYS[1], string.sub(ARGV[2], 2), unpack(ARGV, 3)) end
return held`;

const optional = (value: string | undefined): string => (value === undefined ? '' : `=${value}`);

const expiry = (ttlMs: number): string[] => (ttlMs === Infinity ? [] : ['PX', `${Math.max(1, Math.ceil(ttlMs))}`]);

/** The store of replicas that share a Redis or Valkey. */
export class RedisStore extends Store {
  constructor(private readonly connection: RedisConnection) {
    super();
  }

  async get(key: string): Promise<string | undefined> {
    return (await this.connection.run((redis) => redis.get(this.connection.keyOf(key)))) ?? undefined;
  }

  async set(key: string, value: string, ttlMs: number): Promise<void> {
    await this.connection.run((redis) => redis.call('set', this.connection.keyOf(key), value, ...expiry(ttlMs)));
  }

  async compareAndSwap(
    key: string,
    expected: string | undefined,
    value: string | undefined,
    ttlMs: number,
  ): Promise<string | undefined> {
    const args = [this.connection.keyOf(key), optional(expected), optional(value), ...expiry(ttlMs)];
    const held = await this.connection.run((redis) => redis.eval(COMPARE_AND_SWAP, 1, ...args));
    return (held as string | null) ?? undefined;
  }
}
