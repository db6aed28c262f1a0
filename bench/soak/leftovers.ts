import { readdirSync } from 'node:fs';
import type { Reply } from '../../src/stand-in/index.js';
import type { Vitals } from './probe.js';
import { MiB, type Run, until } from './run.js';
import type { Rig } from './server.js';
import type { HttpWire } from './wire.js';

/** In a session, a wizard whose client has gone waits for its answer: half a minute on the clock of `mixed`. */
const REST_LIMIT_MS = 60_000;

/** A short idle limit, so that the server's pool empties in seconds and not in a minute. */
export const withShortKeepAlive = (reply: Reply): Reply => ({
  ...reply,
  headers: { ...reply.headers, 'keep-alive': 'timeout=3' },
});

export function announceShortKeepAlive({ gitlab }: Rig): void {
  gitlab.on('*', '*', async (_request, usual) => withShortKeepAlive(await usual()));
}

/** The server's vital signs once the clients have gone and its idle connections and sessions have timed out. */
export async function atRest(rig: Rig, wire: HttpWire, fresh: Vitals): Promise<Vitals> {
  wire.closeConnections();
  // Counting sockets and timers takes most of a second, so the descriptors go first.
  await until(async () => (await rig.vitals(false)).descriptors <= fresh.descriptors, REST_LIMIT_MS);
  let now = fresh;
  const isIdle = async (): Promise<boolean> =>
    (now = await rig.vitals()).sockets <= fresh.sockets && now.timers <= fresh.timers;
  await until(isIdle, REST_LIMIT_MS, 1000);
  return now;
}

export function checkNoGrowth(run: Run, before: Vitals, after: Vitals, heapMiB: number): void {
  run.atMost('heap growth', (after.heap - before.heap) / MiB, heapMiB, ' MiB');
  for (const name of ['sockets', 'timers', 'descriptors'] as const)
    run.atMost(`more ${name} than before`, after[name] - before[name], 0);
}

export function filesIn(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => `${parentPath}/${name}`);
}
