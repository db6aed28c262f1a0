import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { firstLine, type Lab } from '../lab.js';
import { cpuMs, interleaved, median, residentMib } from '../measure.js';
import { printComparisons } from '../report.js';
import { checkBranches, type Contender, ours, peer, withServer } from '../servers.js';

const SETTLE_MS = 300;

export async function start(lab: Lab): Promise<void> {
  const launch = (contender: Contender) => () => {
    const launchedAt = performance.now();
    return withServer(lab, contender, {}, async (client, server) => {
      assert.ok((await client.tools()).some(({ name }) => name === contender.listBranches.name));
      const list = performance.now() - launchedAt;
      checkBranches(await client.call(contender.listBranches));
      const [call, cpu] = [performance.now() - launchedAt, cpuMs(server)];
      await sleep(SETTLE_MS);
      return { list, call, cpu, memory: residentMib(server, 'now') };
    });
  };
  const trials = { ours: launch(ours), peer: launch(peer) };
  // Installs the peer, and brings both servers' files into the disk cache.
  await interleaved(1, trials);
  const samples = await interleaved(lab.rounds(11), trials);
  const both = (figure: 'list' | 'call' | 'cpu'): Record<'ours' | 'other', number[]> => ({
    ours: samples('ours', figure),
    other: samples('peer', figure),
  });

  const bare = median((await interleaved(3, { node: () => bareNode(lab) }))('node', 'memory'));
  const aboveBare = (trial: 'ours' | 'peer'): number[] => samples(trial, 'memory').map((mib) => mib - bare);
  printComparisons('Start, on stdio', 'Peer', [
    { measure: 'Launch to tool list, ms', ...both('list'), must: 4, aim: 6 },
    { measure: "Launch to first call's result, ms", ...both('call'), must: 2, aim: 3 },
    { measure: 'CPU until then, ms', ...both('cpu') },
    {
      measure: `Idle memory then, MiB above bare Node's ${bare.toFixed(0)}`,
      ...{ ours: aboveBare('ours'), other: aboveBare('peer'), must: 2, aim: 3 },
    },
  ]);
}

async function bareNode(lab: Lab): Promise<{ memory: number }> {
  const node = lab.node(['-e', 'fs.writeSync(1, "0\\n"); setInterval(() => {}, 1000)']);
  await firstLine(node);
  await sleep(SETTLE_MS);
  const memory = residentMib(node, 'now');
  await node.stop();
  return { memory };
}
