import { cellName, count, groupBy, markup, type Outcome, type Report } from './report.js';
import { sideBySide } from './terminal.js';

const ELEMENTS = { pass: '', fail: 'failure', unjudged: 'error', waived: 'skipped', 'n/a': 'skipped' };

function testCase({ row, cell, status, notes, comparisons = [] }: Outcome): string {
  const element = ELEMENTS[status];
  const message = markup(`${status}: ${notes.join('; ')}`);
  const lines = [...notes, ...comparisons.flatMap((each) => sideBySide(each))];
  const detail = element && `<${element} message="${message}">${lines.map(markup).join('\n')}</${element}>`;
  return `    <testcase classname="${markup(cellName(cell))}" name="${markup(row)}">${detail}</testcase>`;
}

function totals(outcomes: Outcome[]): string {
  const skipped = count({ outcomes }, 'n/a') + count({ outcomes }, 'waived');
  const [failures, errors] = [count({ outcomes }, 'fail'), count({ outcomes }, 'unjudged')];
  return `tests="${outcomes.length}" failures="${failures}" errors="${errors}" skipped="${skipped}"`;
}

export function junitReport({ command, outcomes, seconds }: Report): string {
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
