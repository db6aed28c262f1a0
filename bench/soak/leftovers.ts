import { readdirSync } from 'node:fs';
import type { Vitals } from './probe.js';
import { MiB, type Run, until } from './run.js';
import type { Rig } from './server.js';
import type { HttpWire } from './wire.js';

/** Has the stand-in announce a short idle limit, so that the server's pool empties in seconds and not in a minute. */
export const SHORT_KEEP_ALIVE = { 'keep-alive': 'timeout=3' };

export function announceShortKeepAlive({ gitlab }: Rig): void {
  gitlab.on('*', '*', async (_request, usual) => {
    const reply = await usual();
    return { ...reply, headers: { ...reply.headers, ...SHORT_KEEP_ALIVE } };
  });
}

/** The server's vital signs once the clients have gone and its idle connections and sessions have timed out. */
export async function atRest(rig: Rig, wire: HttpWire, fresh: Vitals): Promise<Vitals> {
  wire.closeConnections();
  const isIdle = ({ sockets, timers }: Vitals): boolean => sockets <= fresh.sockets && timers <= fresh.timers;
  await until(async () => isIdle(await rig.vitals()), 60_000, 1000);
  return rig.vitals();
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
