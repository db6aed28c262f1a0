import { styleText } from 'node:util';
import type { Cell, Comparison, Outcome, Report, Status } from './report.js';
import { cellName, exitCode, groupBy, printable, STATUSES, summaryOf, verdictOf } from './report.js';

const COLOURS = { pass: 'green', fail: 'red', waived: 'yellow', 'n/a': 'dim', unjudged: 'yellow' } as const;
const paint = (status: Status, text: string): string => styleText(COLOURS[status], text, { stream: process.stdout });

const NAMED_CELLS = 4;

function matrix({ rows, cells, outcomes }: Report): string[] {
  const statuses = new Map(outcomes.map(({ row, cell, status }) => [`${row} ${cellName(cell)}`, status]));
  const modes = groupBy(cells, ({ mode }) => mode).map((group) => groupBy(group, ({ revision }) => revision));
  const label = ({ revision }: Cell): string => (cells.length > 5 ? revision.slice(0, 4) : revision);
  const idWidth = Math.max(...rows.map(({ id }) => printable(id).length));

  /** `show` gives the text for one mode and revision, and how wide it is on the screen. */
  function line(head: string, show: (group: [Cell, ...Cell[]]) => [string, number]): string {
    const columns = modes.map((revisions) => {
      const texts = revisions.map((group) => {
        const [text, width] = show(group);
        return text + ' '.repeat(label(group[0]).length - width);
      });
      const used = revisions.map(([cell]) => label(cell)).join(' ').length;
      return texts.join(' ') + ' '.repeat(Math.max(0, (revisions[0]?.[0].mode.length ?? 0) - used));
    });
    return [printable(head).padEnd(idWidth), ...columns].join('  ');
  }

  const modeNames = modes.map((all) => all[0]?.[0].mode.padEnd(all.map(([cell]) => label(cell)).join(' ').length));
  const body = rows.map(({ id, level }) => {
    const marks = line(id, (group) => {
      const found = group.map((cell) => statuses.get(`${id} ${cellName(cell)}`) ?? 'unjudged');
      return [found.map((status) => paint(status, STATUSES[status].mark)).join(''), group.length];
    });
    return level ? `${marks}  ${level}` : marks;
  });
  const legend = Object.values(STATUSES).map(({ mark, words }) => `${mark} ${words}`);
  const surfaces = [...new Set(cells.map(({ surface }) => surface))];
  if (surfaces.length > 1) legend.push(`(a mark for each of ${surfaces.join(', ')})`);
  const revisions = line('', ([cell]) => [label(cell), label(cell).length]);
  return [[' '.repeat(idWidth), ...modeNames].join('  '), revisions, ...body, '', legend.join('  ')];
}

export function sideBySide({ title, lines }: Comparison, width = 120): string[] {
  const half = Math.floor((width - 7) / 2);
  const wrap = (text: string): string[] => printable(text).match(new RegExp(`.{1,${half}}`, 'gu')) ?? [''];
  const rows = [{ expected: 'expected', actual: 'actual', same: true }, ...lines].flatMap(({ same, ...sides }) => {
    const [left, right] = [wrap(sides.expected), wrap(sides.actual)];
    return Array.from({ length: Math.max(left.length, right.length) }, (_, i) => {
      return `  ${same || i > 0 ? ' ' : '✗'} ${(left[i] ?? '').padEnd(half)} | ${right[i] ?? ''}`;
    });
  });
  return [`  ${printable(title)}`, ...rows];
}

function places(outcomes: Outcome[]): string {
  const names = [...new Set(outcomes.map(({ cell }) => cellName(cell)))];
  const more = names.length - NAMED_CELLS;
  return names.slice(0, NAMED_CELLS).join('; ') + (more > 0 ? `; and ${more} more` : '');
}

/** The same failure in many cells is told once. */
function failures({ rows, outcomes }: Report): string[] {
  const failed = outcomes.filter(({ status }) => status === 'fail' || status === 'waived');
  const differences = ({ comparisons = [] }: Outcome): unknown =>
    comparisons.map(({ lines }) => lines.filter(({ same }) => !same));
  return groupBy(failed, (each) => JSON.stringify([each.row, each.notes, differences(each)])).flatMap((group) => {
    const [{ row, status, notes, comparisons = [] }] = group;
    const { title = '', level, source } = rows.find(({ id }) => id === row) ?? {};
    return [
      '',
      paint(status, printable(`${STATUSES[status].mark} ${row}: ${title}`)),
      ...(source ? [`  ${printable(level ? `${level}: ${source}` : source)}`] : []),
      `  in ${places(group)}`,
      ...notes.map((note) => `  ${printable(note)}`),
      ...comparisons.flatMap((each) => sideBySide(each, Math.max(60, process.stdout.columns || 120))),
    ];
  });
}

function reasons({ outcomes }: Report): string[] {
  const open = outcomes.filter(({ status }) => status === 'n/a' || status === 'unjudged');
  return groupBy(open, ({ status, notes }) => status + notes.join()).map((group) => {
    const [{ status, notes }] = group;
    const rows = [...new Set(group.map(({ row }) => row))];
    const which = rows.length > 2 ? `${rows.length} rows` : rows.join(', ');
    return `${paint(status, STATUSES[status].mark)} ${printable(`${which}: ${notes.join('; ')}`)}`;
  });
}

export function terminalReport(report: Report): string {
  const verdict = paint((['pass', 'fail', 'unjudged'] as const)[exitCode(report)], verdictOf(report));
  const why = reasons(report);
  const lines = [...matrix(report), ...(why.length > 0 ? ['', ...why] : []), ...failures(report)];
  return ['', ...lines, '', `${verdict}: ${summaryOf(report)}`, ''].map((line) => line.trimEnd()).join('\n');
}
