// One caller does its worst to a server with the default limits, while a second makes ordinary calls.
import { existsSync } from 'node:fs';
import type { Redis } from 'ioredis';
import { times } from '../inputs.js';
import { Bystander, STALL_LIMIT_MS } from './bystander.js';
import { Client, isUnclear } from './client.js';
import { CROWD_CASES, type CrowdCase } from './crowd-cases.js';
import { withRedis } from './redis.js';
import { MiB, type Run } from './run.js';
import { type Rig, type Setup, withRig } from './server.js';
import { wireTo } from './wire.js';

const SETUP: Setup = { transport: 'http', hasLimits: true, watchesLoop: true };

/** Each leaves an audit line. */
const writes: CrowdCase = async ({ rig, wire }) => {
  const client = await Client.connect(wire, rig.gitlab.token);
  return Promise.all(times(20, () => client.call('issue.create', { project_id: 1, title: 'Audited' })));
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
  const bystander = new Bystander(other);
  for (const [name, act] of Object.entries(cases)) {
    rig.gitlab.reset();
    await rig.vitals(false);
    const letOtherCall = (): Promise<void> => bystander.letCall();
    const answers = await bystander.during(name, () => act({ run, rig, wire: wireTo(rig), letOtherCall }));
    const errors = answers.filter(({ isError }) => isError);
    const unclear = errors.filter(({ text }) => isUnclear(text)).map(({ text }) => text || 'no answer');
    if (unclear[0]) run.none(`${name}: unclear refusals`, unclear);
    run.atMost(`longest stall, ${name}`, (await rig.vitals(false)).stallMs, STALL_LIMIT_MS, ' ms');
    if (errors[0])
      run.say(`${errors.length} of ${answers.length} refused: ${errors[0].text.slice(0, 100).split('\n')[0]}`);
  }
  bystander.checkServed(run);
}

async function connectionsOf(redis: Redis): Promise<number> {
  return Number(/total_connections_received:(\d+)/.exec(await redis.info('stats'))?.[1]);
}
