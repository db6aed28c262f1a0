import { setTimeout as sleep } from 'node:timers/promises';

export const KiB = 1024;
export const MiB = 1024 * KiB;

const PROBLEMS_SHOWN = 60;

/** What a scenario is given: its size, a folder that is removed afterwards, and a place for its findings. */
export class Run {
  misses = 0;

  constructor(
    readonly scale: number,
    readonly mixedCalls: number,
    readonly folder: string,
  ) {}

  scaled(count: number, least = 1): number {
    return Math.max(least, Math.round(count * this.scale));
  }

  /** An even share of `cases`, as large as the scale says. */
  sample<Case>(cases: Case[]): Case[] {
    return cases.filter((_, index) => Math.floor((index + 1) * this.scale) > Math.floor(index * this.scale));
  }

  say(text: string): void {
    console.log(`       ${text}`);
  }

  atMost(what: string, value: number, limit: number, unit = ''): void {
    this.judge(value <= limit, `${what}: ${Number(value.toFixed(1))}${unit} (at most ${limit}${unit})`);
  }

  none(what: string, problems: string[]): void {
    this.judge(problems.length === 0, `${what}: ${problems.length}`);
    for (const problem of [...new Set(problems)].slice(0, PROBLEMS_SHOWN))
      this.say(`- ${problem.slice(0, 400).replaceAll('\n', ' ')}`);
  }

  private judge(isMet: boolean, line: string): void {
    if (!isMet) this.misses++;
    console.log(`  ${isMet ? 'ok  ' : 'MISS'} ${line}`);
  }
}

export const never = (): Promise<never> => new Promise(() => {});

/** Does `work` for 0 to `count` - 1, `width` at a time. */
export async function inLanes(count: number, width: number, work: (index: number) => Promise<unknown>): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: width }, lane));
}

/** Gives up in silence at the limit, so that the check that follows reports the figure. */
export async function until(isSo: () => boolean | Promise<boolean>, limitMs: number, everyMs = 100): Promise<void> {
  for (const end = Date.now() + limitMs; !(await isSo()) && Date.now() < end;) await sleep(everyMs);
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? NaN;
}
