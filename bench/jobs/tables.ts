import { median } from '../measure.js';
import { printComparisons, printTable } from '../report.js';
import type { Costs } from './costs.js';
import { LINK } from './link.js';

type Figure = keyof Costs;
type Samples = (figure: Figure) => number[];

export interface JobRow {
  readonly name: string;
  readonly ours: Samples;
  /** Absent if the peer cannot do it. */
  readonly peer?: Samples;
}

const COLUMNS: [title: string, figure: Figure][] = [
  ['Calls', 'calls'],
  ['Written', 'written'],
  ['Read', 'read'],
  ['Requests', 'requests'],
  ['In sequence', 'roundTrips'],
  ['Wall, ms', 'ms'],
  ['Calls, no finds', 'workCalls'],
  ['Tokens, no list or finds', 'workTokens'],
];

const TARGETS: { measure: string; figure: Figure; must?: number; aim?: number }[] = [
  { measure: 'Tokens', figure: 'tokens', must: 5, aim: 10 },
  { measure: 'Calls', figure: 'calls', must: 3, aim: 5 },
  { measure: 'Wall time, ms', figure: 'ms', must: 2, aim: 4 },
  { measure: 'Requests to GitLab', figure: 'requests' },
  { measure: 'Tokens, with structured content in place of text', figure: 'tokensIfStructured' },
  { measure: 'Tokens, listing only the tools that the job calls', figure: 'tokensOfUsedTools' },
  { measure: 'Tokens, without tool lists, instructions and finds', figure: 'workTokens' },
  { measure: 'Calls, without finds', figure: 'workCalls' },
];

const geometricMean = (values: number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** A job that costs us more than the peer, in a figure that has a "must", makes the run exit with 1. */
export function printJobs(rows: JobRow[]): void {
  const worseIn = ({ ours, peer }: JobRow): string[] =>
    TARGETS.filter(({ must, figure }) => must && peer && median(ours(figure)) > median(peer(figure))).map(
      ({ figure }) => (figure === 'ms' ? 'time' : figure),
    );
  const cell = (samples: Samples | undefined, figure: Figure): string =>
    samples ? median(samples(figure)).toFixed() : 'cannot';
  printTable(
    `Whole jobs at ${LINK.latencyMs} ms and ${LINK.megabits} Mbit/s: ours / the peer's`,
    ['Job', ...COLUMNS.map(([title]) => title), 'Worse in'],
    rows.map((row) => [
      row.name,
      ...COLUMNS.map(([, figure]) => `${cell(row.ours, figure)} / ${cell(row.peer, figure)}`),
      worseIn(row).join(', '),
    ]),
  );
  if (rows.some((row) => worseIn(row).length > 0)) process.exitCode = 1;

  const both = rows.filter(({ peer }) => peer);
  const mean = (side: 'ours' | 'peer', figure: Figure): number[] => [
    geometricMean(both.map((row) => median(row[side]!(figure)))),
  ];
  printComparisons(
    `Geometric means of the ${both.length} jobs that both can do`,
    'Peer',
    TARGETS.map(({ figure, ...target }) => ({ ...target, ours: mean('ours', figure), other: mean('peer', figure) })),
  );
}
