import { readdirSync, readFileSync } from 'node:fs';
import type { ServerProcess } from '../conformance/wire/process.js';

/** Of all the process's threads, so compiling and collecting in the background count. */
export function cpuMs({ child }: ServerProcess): number {
  const threads = `/proc/${child.pid}/task`;
  const nanoseconds = readdirSync(threads).map((id) => parseInt(readFileSync(`${threads}/${id}/schedstat`, 'utf8')));
  return nanoseconds.reduce((sum, each) => sum + each) / 1e6;
}

export function residentMib({ child }: ServerProcess, when: 'now' | 'peak'): number {
  const status = readFileSync(`/proc/${child.pid}/status`, 'utf8');
  return parseInt(status.split(when === 'now' ? 'VmRSS:' : 'VmHWM:')[1] ?? '') / 1024;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

type Figures = Record<string, number>;

/** Runs each trial once a round, in an order that flips, so that a drift in the machine's speed meets all alike. */
export async function interleaved<Trial extends string, Taken extends Figures>(
  rounds: number,
  trials: Record<Trial, () => Promise<Taken>>,
): Promise<(trial: Trial, figure: keyof Taken) => number[]> {
  const names = Object.keys(trials) as Trial[];
  const taken: [Trial, Taken][] = [];
  for (let round = 0; round < rounds; round++, names.reverse()) {
    for (const name of names) taken.push([name, await trials[name]()]);
  }
  return (trial, figure) => taken.filter(([name]) => name === trial).map(([, figures]) => figures[figure]!);
}

export function median(samples: readonly number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}
