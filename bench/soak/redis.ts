import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Redis } from 'ioredis';
import { freePort } from '../../conformance/wire/free-port.js';
import type { Run } from './run.js';

/** A Redis of its own, on loopback. */
export async function withRedis(run: Run, use: (url: string, redis: Redis) => Promise<void>): Promise<void> {
  const port = await freePort();
  const child = spawn('redis-server', ['--port', `${port}`, '--bind', '127.0.0.1', '--save', ''], {
    cwd: run.folder,
    stdio: 'ignore',
  });
  const stop = (): void => void child.kill('SIGKILL');
  process.once('exit', stop);
  await once(child, 'spawn');
  const url = `redis://127.0.0.1:${port}`;
  const redis = new Redis(url).on('error', () => {});
  try {
    await redis.ping();
    await use(url, redis);
  } finally {
    redis.disconnect();
    stop();
  }
}
