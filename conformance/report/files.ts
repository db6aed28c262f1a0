import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import type { TraceEntry } from '../wire/connection.js';
import { htmlReport } from './html.js';
import { junitReport } from './junit.js';
import { exitCode, verdictOf } from './report.js';
import type { Report, ReportFiles } from './types.js';

const jsonReport = (report: Report): string =>
  `${JSON.stringify({ version: 1, verdict: verdictOf(report), exitCode: exitCode(report), ...report }, null, 2)}\n`;

function create(file: string): number {
  mkdirSync(dirname(file), { recursive: true });
  return openSync(file, 'w');
}

/** Runs the gate and writes its reports. Their files are opened first, so that a bad path costs no run. */
export async function writingReports(
  files: ReportFiles,
  run: (trace?: (entry: TraceEntry) => void) => Promise<Report>,
): Promise<Report> {
  const wanted = [
    [files.junit, junitReport],
    [files.json, jsonReport],
    [files.html, htmlReport],
  ] as const;
  const outputs = wanted.flatMap(([file, render]) => (file ? [{ file: create(file), render }] : []));
  let traceFile = files.trace ? create(files.trace) : undefined;
  const trace = (entry: TraceEntry): void => void (traceFile && writeSync(traceFile, `${JSON.stringify(entry)}\n`));
  try {
    const report = await run(traceFile ? trace : undefined);
    for (const { file, render } of outputs) writeFileSync(file, render(report));
    return report;
  } finally {
    for (const { file } of outputs) closeSync(file);
    if (traceFile) closeSync(traceFile);
    traceFile = undefined;
  }
}
