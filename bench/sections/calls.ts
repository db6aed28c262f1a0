import type { ServerProcess } from '../../conformance/wire/process.js';
import { type Client, MODERN } from '../client.js';
import type { Lab } from '../lab.js';
import { cpuMs, interleaved } from '../measure.js';
import { printComparisons } from '../report.js';
import { checkBranches, type Contender, ours, peer, type Setting, withServer } from '../servers.js';

// Over HTTP the peer takes at most 1,000 requests a minute, so each round has a new process and stays under that.
const WARM_UP_CALLS = 390;
const MEASURED_CALLS = 600;
/** By then V8 has finished compiling. Only stdio allows the peer so many. */
const LONG_WARM_UP_CALLS = 3000;

export async function calls(lab: Lab): Promise<void> {
  const trial =
    (contender: Contender, setting: Setting, warmUp = WARM_UP_CALLS) =>
    () =>
      withServer(lab, contender, setting, async (client, server) => {
        await cpuPerCall(contender, client, server, warmUp);
        return cpuPerCall(contender, client, server, MEASURED_CALLS);
      });
  const samples = await interleaved(lab.rounds(3), {
    stdio: trial(ours, {}),
    peerStdio: trial(peer, {}),
    http: trial(ours, { http: true }),
    peerHttp: trial(peer, { http: true }),
    modernHttp: trial(ours, { http: true, revision: MODERN }),
  });
  const late = await interleaved(lab.rounds(2), {
    ours: trial(ours, {}, LONG_WARM_UP_CALLS),
    peer: trial(peer, {}, LONG_WARM_UP_CALLS),
  });
  const targets = { must: 2, aim: 3 };
  const peerHttp = { other: samples('peerHttp', 'cpu'), ...targets };
  printComparisons('Server CPU for a list of 20 branches, ms', 'Peer', [
    { measure: 'stdio', ours: samples('stdio', 'cpu'), other: samples('peerStdio', 'cpu'), ...targets },
    {
      measure: `stdio, after ${LONG_WARM_UP_CALLS} calls`,
      ours: late('ours', 'cpu'),
      other: late('peer', 'cpu'),
      ...targets,
    },
    { measure: 'HTTP, 2025-11-25', ours: samples('http', 'cpu'), ...peerHttp },
    { measure: 'HTTP, 2026-07-28 (the peer in 2025-11-25)', ours: samples('modernHttp', 'cpu'), ...peerHttp },
  ]);

  const byToken = await withServer(lab, ours, {}, async (client, server) => {
    const batch = (progress: boolean) => () => cpuPerCall(ours, client, server, 200, progress);
    const batches = { with: batch(true), without: batch(false) };
    await interleaved(3, batches);
    return interleaved(lab.rounds(15), batches);
  });
  printComparisons('The cost of a progress token', 'Without', [
    { measure: 'CPU with a token, ms', ours: byToken('with', 'cpu'), other: byToken('without', 'cpu'), must: 1 / 1.1 },
  ]);
}

async function cpuPerCall(
  { listBranches }: Contender,
  client: Client,
  server: ServerProcess,
  count: number,
  progress = false,
): Promise<{ cpu: number }> {
  const before = cpuMs(server);
  for (let done = 0; done < count; done++) checkBranches(await client.call(listBranches, { progress }));
  return { cpu: (cpuMs(server) - before) / count };
}
