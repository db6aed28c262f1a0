import { median } from './measure.js';

export interface Comparison {
  readonly measure: string;
  readonly ours: readonly number[];
  readonly other: readonly number[];
  /** For `other / ours`, as every figure is a cost. */
  readonly must?: number;
  readonly aim?: number;
}

const rounded = (value: number): string => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

export function spread(samples: readonly number[]): string {
  const range = ` (${rounded(Math.min(...samples))}–${rounded(Math.max(...samples))})`;
  return rounded(median(samples)) + (samples.length > 1 ? range : '');
}

/** As Markdown, for docs/performance.md. */
export function printTable(title: string, head: string[], rows: string[][]): void {
  const widths = head.map((name, column) => Math.max(name.length, ...rows.map((row) => row[column]?.length ?? 0)));
  const line = (cells: string[]): string => `| ${cells.map((cell, at) => cell.padEnd(widths[at]!)).join(' | ')} |`;
  console.log([`\n## ${title}\n`, ...[head, widths.map((width) => '-'.repeat(width)), ...rows].map(line)].join('\n'));
}

/** A missed "must" makes the run exit with 1. */
export function printComparisons(title: string, otherName: string, comparisons: Comparison[]): void {
  const rows = comparisons.map(({ measure, ours, other, must, aim }) => {
    const ratio = median(other) / median(ours);
    const verdict = (target?: number): string =>
      target === undefined ? '' : `${target.toFixed(2)} ${ratio >= target ? 'met' : 'missed'}`;
    if (must !== undefined && !(ratio >= must)) process.exitCode = 1;
    return [measure, spread(ours), spread(other), ratio.toFixed(2), verdict(must), verdict(aim)];
  });
  printTable(title, ['Measure', 'Ours', otherName, 'Ratio', 'Must', 'Aim'], rows);
}
