import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const SWEEP_EVERY_BYTES = 4 * 2 ** 20;

type Collect = (options: { type: 'minor' }) => void;

let collect: Collect | undefined;
let unswept = 0;

/**
 * Node allocates every chunk of a reply anew, and V8 lets some 35 MiB of spent ones pile up before it looks.
 * Collecting the young generation as the bytes go by takes under a millisecond each time, and keeps that to a few MiB.
 */
export function sweepAfter(bytes: number): void {
  if ((unswept += bytes) < SWEEP_EVERY_BYTES) return;
  unswept = 0;
  (collect ??= exposeCollector())({ type: 'minor' });
}

function exposeCollector(): Collect {
  setFlagsFromString('--expose-gc');
  const exposed = runInNewContext('gc') as Collect;
  setFlagsFromString('--no-expose-gc');
  return exposed;
}
