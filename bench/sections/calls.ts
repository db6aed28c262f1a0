import type { ServerProcess } from '../../conformance/wire/process.js';
import { type Client, MODERN } from '../client.js';
import type { Lab } from '../lab.js';
import { cpuMs, interleaved } from '../measure.js';
import { printComparisons } from '../report.js';
import { checkBranches, type Contender, ours, peer, type Setting, withServer } from '../servers.js';

const FIRST_CALLS = 50;
/** Over HTTP the peer takes at most 1,000 requests a minute from a client, so each batch has a new one. */
const BATCH_CALLS = 900;
/** The first shows a new process, and the last a warm one. */
const BATCHES = 5;

const SETTINGS: Record<string, Setting> = {
  stdio: {},
  'HTTP, 2025-11-25': { http: true },
  'HTTP, 2026-07-28': { http: true, revision: MODERN },
};

export async function calls(lab: Lab): Promise<void> {
  for (const atOnce of [1, 8]) {
    const trial = (contender: Contender, setting: Setting) => () => newAndWarm(lab, contender, setting, atOnce);
    const trials = {
      peerStdio: trial(peer, {}),
      ...Object.fromEntries(Object.entries(SETTINGS).map(([name, setting]) => [name, trial(ours, setting)])),
      // It does not speak 2026-07-28.
      peerHttp: trial(peer, { http: true }),
    };
    const samples = await interleaved<string, Record<Age, number>>(lab.rounds(3), trials);
    const rows = Object.entries(SETTINGS).flatMap(([name, { http }]) =>
      (['new', 'warm'] as const).map((age) => ({
        measure: `${name}, ${age} process`,
        ours: samples(name, age),
        other: samples(http ? 'peerHttp' : 'peerStdio', age),
        must: 2,
        aim: 3,
      })),
    );
    printComparisons(`Server CPU for a list of 20 branches, ${atOnce} at a time, ms`, 'Peer', rows);
  }

  const byToken = await withServer(lab, ours, {}, async (client, server) => {
    const batch = (progress: boolean) => async () => ({
      cpu: await cpuPerCall(ours, client, server, { count: 200, progress }),
    });
    const batches = { with: batch(true), without: batch(false) };
    await interleaved(3, batches);
    return interleaved(lab.rounds(15), batches);
  });
  printComparisons('The cost of a progress token', 'Without', [
    { measure: 'CPU with a token, ms', ours: byToken('with', 'cpu'), other: byToken('without', 'cpu'), must: 1 / 1.1 },
  ]);
}

type Age = 'new' | 'warm';

function newAndWarm(lab: Lab, contender: Contender, setting: Setting, atOnce: number): Promise<Record<Age, number>> {
  return withServer(lab, contender, setting, async (first, server, nextClient) => {
    await cpuPerCall(contender, first, server, { count: FIRST_CALLS, atOnce });
    const batches: number[] = [];
    for (let client = first; batches.length < BATCHES; client = await nextClient())
      batches.push(await cpuPerCall(contender, client, server, { count: BATCH_CALLS, atOnce }));
    return { new: batches[0]!, warm: batches.at(-1)! };
  });
}

async function cpuPerCall(
  { listBranches }: Contender,
  client: Client,
  server: ServerProcess,
  { count, atOnce = 1, progress = false }: { count: number; atOnce?: number; progress?: boolean },
): Promise<number> {
  const before = cpuMs(server);
  let left = count;
  const callInTurn = async (): Promise<void> => {
    while (left-- > 0) checkBranches(await client.call(listBranches, { progress }));
  };
  await Promise.all(Array.from({ length: atOnce }, callInTurn));
  return (cpuMs(server) - before) / count;
}
