// One caller does its worst to a server with the default limits, while a second makes ordinary calls.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { freePort } from '../../conformance/wire/free-port.js';
import { messageOf } from '../../src/core/common/errors.js';
import { Client, timeOrdinaryCalls } from './client.js';
import { CROWD_CASES, type CrowdCase } from './crowd-cases.js';
import { MiB, type Run, until } from './run.js';
import { type Rig, type Setup, withRig } from './server.js';
import { wireTo } from './wire.js';

const STALL_LIMIT_MS = 250;
const SETUP: Setup = { transport: 'http', heapMiB: 512, hasLimits: true, watchesLoop: true };

/** Each leaves an audit line. */
const writes: CrowdCase = async ({ rig, wire }) => {
  const client = await Client.connect(wire, rig.gitlab.token);
  return Promise.all(
    Array.from({ length: 20 }, () => client.call('issue.create', { project_id: 1, title: 'Audited' })),
  );
};

export async function crowd(run: Run): Promise<void> {
  await withRedis(run, async (url, redis) => {
    await withRig(run, { ...SETUP, args: [`--redis-url=${url}`] }, async (rig) => {
      const connections = await connectionsOf(redis);
      await endure(run, rig, CROWD_CASES);
      run.atMost('times that the server had to dial Redis again', (await connectionsOf(redis)) - connections, 0);
      rig.child.stderr.destroy();
      await endure(run, rig, { "writes, once the log's reader has gone": writes });
      run.say(`peak RSS: ${Math.round((await rig.vitals(false)).peakRss / MiB)} MiB`);
    });
  });
  if (!existsSync('/dev/full')) return run.say('There is no /dev/full here, so a full disk was not tried.');
  await withRig(run, { ...SETUP, logFile: '/dev/full' }, (rig) =>
    endure(run, rig, { 'writes, with the log on a full disk': writes }),
  );
}

async function endure(run: Run, rig: Rig, cases: Record<string, CrowdCase>): Promise<void> {
  const other = await Client.connect(wireTo(rig), rig.gitlab.tokens.otherUser);
  // Loading the catalog is the start's work, not any input's.
  await other.startTool('gitlab_find_action', { query: 'branches' }).result;
  const problems: string[] = [];
  let calls = 0;
  for (const [name, act] of Object.entries(cases)) {
    rig.gitlab.reset();
    await rig.vitals(false);
    let isOver = false;
    const calling = (async (): Promise<void> => {
      for (; !isOver; calls++) {
        await timeOrdinaryCalls(other, 1).catch((error: unknown) => problems.push(`${name}: ${messageOf(error)}`));
        await sleep(20);
      }
    })();
    const letOtherCall = async (): Promise<void> => {
      const enough = calls + 3;
      await until(() => calls >= enough, 30_000, 20);
      if (calls < enough) throw new Error(`${name}: the second caller got no answer in 30 s.`);
    };
    const answers = await act({ run, rig, wire: wireTo(rig), letOtherCall })
      .then((given) => letOtherCall().then(() => given))
      .finally(() => (isOver = true));
    await calling;
    const errors = answers.filter(({ isError }) => isError);
    const unclear = errors.filter(
      ({ text }) => text === '' || /inside the server|internal error|call stack/i.test(text),
    );
    if (unclear[0])
      run.none(
        `${name}: unclear refusals`,
        unclear.map(({ text }) => text || 'no answer'),
      );
    run.atMost(`longest stall, ${name}`, (await rig.vitals(false)).stallMs, STALL_LIMIT_MS, ' ms');
    if (errors[0])
      run.say(`${errors.length} of ${answers.length} refused: ${errors[0].text.slice(0, 100).split('\n')[0]}`);
  }
  run.none(`of the second caller's ${calls} calls, not served`, problems);
}

async function connectionsOf(redis: Redis): Promise<number> {
  return Number(/total_connections_received:(\d+)/.exec(await redis.info('stats'))?.[1]);
}

async function withRedis(run: Run, use: (url: string, redis: Redis) => Promise<void>): Promise<void> {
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
