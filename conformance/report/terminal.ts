import { styleText } from 'node:util';
import { linesOf, printable } from './escape.js';
import {
  describeStale,
  failuresOf,
  overallStatus,
  placesOf,
  remarksOf,
  rowOf,
  serverName,
  STATUSES,
  summaryOf,
  surfacesOf,
  type Table,
  tablesOf,
  verdictOf,
} from './report.js';
import type { Cell, Comparison, Report, Status } from './types.js';

const COLOURS = { pass: 'green', fail: 'red', waived: 'yellow', 'n/a': 'dim', unjudged: 'yellow' } as const;
type Paint = (status: Status, text: string) => string;

/** With more columns than this, a revision is shown by its year, unless two share one. */
const WIDE_COLUMNS = 5;

function matrix(table: Table, paint: Paint): string[] {
  const { title, rows, columns } = table;
  const revisions = columns.flat().map(([{ revision }]) => revision);
  const years = revisions.map((revision) => revision.slice(0, 4));
  const short = revisions.length > WIDE_COLUMNS && new Set(years).size === new Set(revisions).size;
  const label = ({ revision }: Cell): string => (short ? revision.slice(0, 4) : revision);
  const idWidth = Math.max(...[title, ...rows.map(({ id }) => id)].map((text) => printable(text).length));
  const names = columns.map(([group]) => printable(group ? serverName(group[0]) : ''));
  const used = columns.map((groups) => groups.map(([cell]) => label(cell)).join(' ').length);

  /** `show` gives the text for one server and revision, and how wide it is on the screen. */
  function line(head: string, show: (group: [Cell, ...Cell[]]) => [string, number]): string {
    const texts = columns.map((groups, i) => {
      const parts = groups.map((group) => {
        const [text, width] = show(group);
        return text + ' '.repeat(label(group[0]).length - width);
      });
      return parts.join(' ') + ' '.repeat(Math.max(0, (names[i]?.length ?? 0) - (used[i] ?? 0)));
    });
    return [printable(head).padEnd(idWidth), ...texts].join('  ');
  }

  const body = rows.map((row) => {
    const marks = line(row.id, (group) => {
      const found = group.map((cell) => table.outcome(row, cell).status);
      return [found.map((status) => paint(status, STATUSES[status].mark)).join(''), group.length];
    });
    return row.kind === 'rule' ? `${marks}  ${paint('n/a', row.title)}` : marks;
  });
  const head = [printable(title).padEnd(idWidth), ...names.map((name, i) => name.padEnd(used[i] ?? 0))].join('  ');
  return [head, line('', ([cell]) => [label(cell), label(cell).length]), ...body, ''];
}

function legend(report: Report): string {
  const marks = Object.values(STATUSES).map(({ mark, words }) => `${mark} ${words}`);
  const surfaces = surfacesOf(report);
  return [...marks, ...(surfaces.length > 1 ? [`(a mark for each of ${surfaces.join(', ')})`] : [])].join('  ');
}

export function sideBySide({ title, lines }: Comparison, width = 120): string[] {
  const half = Math.floor((width - 7) / 2);
  const wrap = (text: string): string[] => printable(text).match(new RegExp(`.{1,${half}}`, 'gu')) ?? [''];
  const rows = [{ expected: 'expected', actual: 'actual', same: true }, ...lines].flatMap(
    ({ expected, actual, same }) => {
      const [left, right] = [wrap(expected), wrap(actual)];
      return Array.from({ length: Math.max(left.length, right.length) }, (_, i) => {
        return `  ${same || i > 0 ? ' ' : '✗'} ${(left[i] ?? '').padEnd(half)} | ${right[i] ?? ''}`;
      });
    },
  );
  return [`  ${printable(title)}`, ...rows];
}

const indented = (notes: string[]): string[] => notes.flatMap(linesOf).map((line) => `  ${line}`);

function failures(report: Report, paint: Paint, width: number): string[] {
  return failuresOf(report).flatMap((group) => {
    const [outcome] = group;
    const { row, status, notes, basis, comparisons = [] } = outcome;
    const { title, source } = rowOf(report, outcome);
    return [
      '',
      paint(status, printable(`${STATUSES[status].mark} ${row}: ${title}`)),
      ...indented([basis ? `${basis.level}: ${basis.source}` : (source ?? []), `in ${placesOf(group)}`].flat()),
      ...indented(notes),
      // What was accepted needs no proof on every run. The HTML report has it.
      ...(status === 'fail' ? comparisons.flatMap((each) => sideBySide(each, width)) : []),
    ];
  });
}

function remarks(report: Report, paint: Paint, status: 'pass' | 'n/a' | 'unjudged'): string[] {
  return remarksOf(report, status).flatMap(({ scope, notes }) => {
    const [first, ...rest] = notes.flatMap(linesOf);
    const mark = paint(status, STATUSES[status].mark);
    return [`${mark} ${printable(scope)}: ${first}`, ...rest.map((line) => `  ${line}`)];
  });
}

const paragraph = (lines: string[]): string[] => (lines.length > 0 ? ['', ...lines] : []);

/** For a `stream`, it takes that stream's width and colours. What needs action comes last, where it is seen. */
export function terminalReport(report: Report, stream?: NodeJS.WriteStream): string {
  const paint: Paint = (status, text) => (stream ? styleText(COLOURS[status], text, { stream }) : text);
  const verdict = paint(overallStatus(report), verdictOf(report));
  const lines = [
    ...tablesOf(report).flatMap((table) => matrix(table, paint)),
    legend(report),
    ...paragraph([...remarks(report, paint, 'n/a'), ...remarks(report, paint, 'pass')]),
    ...paragraph(remarks(report, paint, 'unjudged')),
    ...failures(report, paint, Math.max(60, stream?.columns || 120)),
    ...paragraph(report.staleWaivers.map((waiver) => paint('fail', `✗ ${printable(describeStale(waiver))}`))),
  ];
  return ['', ...lines, '', `${verdict}: ${summaryOf(report)}`, ''].map((line) => line.trimEnd()).join('\n');
}
