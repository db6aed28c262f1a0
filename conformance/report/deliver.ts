import { mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import type { JudgingFlags } from '../options.js';
import { Redactor } from '../record/redact.js';
import type { ClientOptions } from '../wire/client.js';
import { htmlReport } from './html.js';
import { junitReport } from './junit.js';
import { exitCode, type Report, verdictOf } from './report.js';
import { terminalReport } from './terminal.js';

const jsonReport = (report: Report): string =>
  `${JSON.stringify({ version: 1, verdict: verdictOf(report), exitCode: exitCode(report), ...report }, null, 2)}\n`;

function create(file: string): number {
  mkdirSync(dirname(file), { recursive: true });
  return openSync(file, 'w');
}

/** Runs a judging command and writes its reports. Their files are opened first, so that a bad path costs no run. */
export async function deliver(
  { command, target }: Pick<Report, 'command' | 'target'>,
  flags: JudgingFlags,
  find: (client: Pick<ClientOptions, 'timeoutMs' | 'trace'>) => Promise<Omit<Report, 'command' | 'target' | 'seconds'>>,
): Promise<number> {
  const wanted = [
    [flags.junit, junitReport],
    [flags.json, jsonReport],
    [flags.html, htmlReport],
  ] as const;
  const outputs = wanted.flatMap(([file, render]) => (file ? [{ file: create(file), render }] : []));
  const traceFile = flags.trace && create(flags.trace);
  const trace = traceFile ? (entry: unknown) => void writeSync(traceFile, `${JSON.stringify(entry)}\n`) : undefined;

  const start = performance.now();
  const findings = await find({ timeoutMs: flags.timeout * 1000, trace });
  const seconds = (performance.now() - start) / 1000;
  const redactor = new Redactor();
  redactor.learn(process.env);
  redactor.learnFlags(target.split(' '));
  const report: Report = { command, target: redactor.text(target), seconds, ...findings };
  for (const { file, render } of outputs) writeFileSync(file, render(report));
  process.stdout.write(terminalReport(report));
  return exitCode(report);
}
