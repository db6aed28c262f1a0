/** What every format says of a report. */
import { groupBy } from '../common/lists.js';
import type { Cell, Outcome, Report, Row, Status, Waiver } from './types.js';

export const STATUSES: Record<Status, { mark: string; words: string }> = {
  pass: { mark: '✓', words: 'passed' },
  fail: { mark: '✗', words: 'failed' },
  waived: { mark: 'w', words: 'waived' },
  'n/a': { mark: '·', words: 'cannot apply' },
  unjudged: { mark: '?', words: 'not judged' },
};

export const count = ({ outcomes }: Pick<Report, 'outcomes'>, status: Status): number =>
  outcomes.filter((outcome) => outcome.status === status).length;

export function exitCode(report: Report): 0 | 1 | 2 {
  if (count(report, 'fail') + report.staleWaivers.length > 0) return 1;
  return count(report, 'unjudged') > 0 || count(report, 'pass') === 0 ? 2 : 0;
}

export const verdictOf = (report: Report): string =>
  (['Conforms', 'Does not conform', 'Could not be judged'] as const)[exitCode(report)];

/** The status whose colour the whole run has. */
export const overallStatus = (report: Report): Status => (['pass', 'fail', 'unjudged'] as const)[exitCode(report)];

export const surfacesOf = ({ cells }: Report): string[] => [...new Set(cells.flatMap(({ surface }) => surface ?? []))];

export function summaryOf(report: Report): string {
  const counts = Object.entries(STATUSES).map(([status, { words }]) => [count(report, status as Status), words]);
  counts.push([report.staleWaivers.length, report.staleWaivers.length === 1 ? 'stale waiver' : 'stale waivers']);
  const shown = counts.filter(([number]) => number).map((pair) => pair.join(' '));
  return `${shown.join(', ')} (${report.seconds.toFixed(1)} s)`;
}

export const serverName = ({ server, mode }: Cell): string => server ?? mode;

export const placeName = (cell: Cell): string =>
  [serverName(cell), cell.revision, cell.surface].filter(Boolean).join(' ');

export const cellName = (cell: Cell): string => (cell.tool ? `${cell.tool} on ` : '') + placeName(cell);

export const rowOf = ({ rows }: Report, { row, cell }: Outcome): Row =>
  rows.find(({ kind, id }) => id === row && kind === (cell.tool ? 'rule' : 'session')) as Row;

export function describeStale({ rule, session, tool, server, revision, reason }: Waiver): string {
  const scope = [tool && `for ${tool}`, server && `on ${server}`, revision && `in ${revision}`].filter(Boolean);
  return `The waiver of ${[rule ?? session, ...scope].join(' ')} ("${reason}") excuses nothing any more. Remove it.`;
}

/** One matrix of a report: the rules for a tool, or the sessions. */
export interface Table {
  title: string;
  rows: Row[];
  /** For each server and each of its revisions, the cells: one for each surface. */
  columns: [Cell, ...Cell[]][][];
  outcome(row: Row, cell: Cell): Outcome;
}

export function tablesOf({ rows, cells, outcomes }: Report): Table[] {
  const key = (row: string, cell: Cell): string => `${row}\n${cellName(cell)}`;
  const found = new Map(outcomes.map((outcome) => [key(outcome.row, outcome.cell), outcome]));
  return groupBy(cells, ({ tool }) => tool ?? '').map((own) => ({
    title: own[0].tool ?? 'sessions',
    rows: rows.filter(({ kind }) => kind === (own[0].tool ? 'rule' : 'session')),
    columns: groupBy(own, serverName).map((group) => groupBy(group, ({ revision }) => revision)),
    outcome: ({ id }, cell) => found.get(key(id, cell)) as Outcome,
  }));
}

/** The failures, waived ones last. The same failure in many cells is told once. */
export function failuresOf({ outcomes }: Report): [Outcome, ...Outcome[]][] {
  const failed = (['fail', 'waived'] as const).flatMap((wanted) => outcomes.filter(({ status }) => status === wanted));
  return groupBy(failed, ({ row, cell, status, notes, basis, comparisons = [] }) => {
    const differences = comparisons.map(({ lines }) => lines.flatMap((l) => (l.same ? [] : [l.expected, l.actual])));
    return JSON.stringify([row, cell.tool, status, notes, basis, differences]);
  });
}

/** Something that the report says of outcomes that did not fail, and the ones that it says it of. */
export interface Remark {
  status: Status;
  /** The rows, and for what went unjudged the cells too. */
  scope: string;
  notes: string[];
  outcomes: Outcome[];
}

const NAMED_CELLS = 4;

export function placesOf(outcomes: Outcome[]): string {
  const names = [...new Set(outcomes.map(({ cell }) => cellName(cell)))];
  const more = names.length - NAMED_CELLS;
  return names.slice(0, NAMED_CELLS).join('; ') + (more > 0 ? `; and ${more} more` : '');
}

export function remarksOf({ outcomes }: Report, status: 'pass' | 'n/a' | 'unjudged'): Remark[] {
  const said = outcomes.flatMap((outcome) => {
    if (outcome.status !== status) return [];
    // A pass has notes that stand each for itself.
    return status === 'pass' ? outcome.notes.map((note) => ({ outcome, notes: [note] })) : { outcome, ...outcome };
  });
  return groupBy(said, ({ notes }) => notes.join()).map((group) => {
    const own = group.map(({ outcome }) => outcome);
    const rows = [...new Set(own.map(({ row }) => row))];
    const which = rows.length > 3 ? `${rows.length} rows` : rows.join(', ');
    const scope = status === 'unjudged' ? `${which}, in ${placesOf(own)}` : which;
    return { status, scope, notes: group[0].notes, outcomes: own };
  });
}
