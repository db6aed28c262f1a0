import { runInNewContext } from 'node:vm';

const SWEEP_EVERY_BYTES = 4 * 2 ** 20;

type Collect = (options: { type: 'minor' }) => void;

let collector: Promise<Collect> | undefined;
let unswept = 0;

/**
 * Node allocates every chunk of a reply anew, and V8 lets some 35 MiB of spent ones pile up before it looks.
 * Collecting the young generation as the bytes go by takes under a millisecond each time, and keeps that to a few MiB.
 * It takes a V8 flag, so only the executable does it, never the module in another application.
 */
export function sweepAfter(bytes: number): void {
  if ((unswept += bytes) < SWEEP_EVERY_BYTES) return;
  unswept = 0;
  void (collector ??= exposeCollector()).then((collect) => collect({ type: 'minor' }));
}

async function exposeCollector(): Promise<Collect> {
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString('--expose-gc');
  const exposed = runInNewContext('gc') as Collect;
  setFlagsFromString('--no-expose-gc');
  return exposed;
}
