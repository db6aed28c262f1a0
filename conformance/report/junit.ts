import { groupBy } from '../common/lists.js';
import { linesOf, markup } from './escape.js';
import { cellName, count, describeStale } from './report.js';
import { sideBySide } from './terminal.js';
import type { Outcome, Report } from './types.js';

const ELEMENTS = { pass: '', fail: 'failure', unjudged: 'error', waived: 'skipped', 'n/a': 'skipped' };

function testCase({ row, cell, status, notes, basis, comparisons = [] }: Outcome): string {
  const element = ELEMENTS[status];
  const message = markup(`${status}: ${notes.map((note) => note.split('\n')[0]).join('; ')}`);
  const lines = [
    ...notes.flatMap(linesOf),
    ...comparisons.flatMap((each) => sideBySide(each)),
    ...(basis && status === 'fail' ? [`${basis.level}: ${basis.source}`] : []),
  ];
  const text = lines.map(markup).join('\n');
  const detail = element
    ? `<${element} message="${message}">${text}</${element}>`
    : text && `<system-out>${text}</system-out>`;
  return `    <testcase classname="${markup(cellName(cell))}" name="${markup(row)}">${detail}</testcase>`;
}

function totals(outcomes: Outcome[]): string {
  const skipped = count({ outcomes }, 'n/a') + count({ outcomes }, 'waived');
  const [failures, errors] = [count({ outcomes }, 'fail'), count({ outcomes }, 'unjudged')];
  return `tests="${outcomes.length}" failures="${failures}" errors="${errors}" skipped="${skipped}"`;
}

export function junitReport({ command, seconds, staleWaivers, ...report }: Report): string {
  const stale = staleWaivers.map((waiver): Outcome => {
    const { rule, session, tool, server, revision } = waiver;
    const row = [rule ?? session, tool, server, revision].filter(Boolean).join(' ');
    return { row, cell: { mode: 'stale waivers', revision: '' }, status: 'fail', notes: [describeStale(waiver)] };
  });
  const outcomes = [...report.outcomes, ...stale];
  const suites = groupBy(outcomes, ({ cell }) => cellName(cell)).flatMap((group) => [
    `  <testsuite name="${markup(cellName(group[0].cell))}" ${totals(group)}>`,
    ...group.map(testCase),
    '  </testsuite>',
  ]);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="mcp-progress-gate ${command}" ${totals(outcomes)} time="${seconds.toFixed(3)}">`,
    ...suites,
    '</testsuites>\n',
  ].join('\n');
}
