/** Reading the command line's values, and the options that several commands share. */
import { type Command, InvalidArgumentError } from 'commander';
import { RULE_IDS } from '../check/rules.js';
import { writingReports } from '../report/files.js';
import { exitCode } from '../report/report.js';
import { terminalReport } from '../report/terminal.js';
import type { Report, ReportFiles, RuleId } from '../report/types.js';
import { DEFAULT_IN_FLIGHT_MS, DEFAULT_REVISIONS, type Plan } from '../run/plan.js';
import { run } from '../run/run.js';
import { replayAndUpdate } from '../update/update.js';
import { isObject, type Json, parseJson, REVISIONS } from '../wire/messages.js';

function refuse(why: string): never {
  throw new InvalidArgumentError(why);
}

export function jsonObject(text: string): Json {
  const value = parseJson(text);
  return isObject(value) ? value : refuse(`Expected a JSON object, such as '{"count": 5}'.`);
}

const between =
  (least: number, most: number) =>
  (text: string): number =>
    Number(text) >= least && Number(text) <= most
      ? Number(text)
      : refuse(`Expected a number from ${least} to ${most}.`);

export const portNumber = between(0, 65535);

const oneOf = <T extends string>(allowed: readonly T[], text: string): T =>
  allowed.find((each) => each === text.trim().toLowerCase()) ?? refuse(`Expected one of ${allowed.join(', ')}.`);

/** For an option that takes a list, with commas or by being repeated. */
export const someOf =
  <T extends string>(allowed: readonly T[]) =>
  (text: string, earlier: T[] = []): T[] => [
    ...new Set([...earlier, ...text.split(',').map((each) => oneOf(allowed, each))]),
  ];

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export const withReports = (command: Command): Command =>
  command
    .option('--jobs <count>', 'servers, or connections to one, to keep busy at once', (text) =>
      Math.floor(between(1, 100)(text)),
    )
    .option('--junit <file>', 'write a JUnit XML report')
    .option('--json <file>', 'write a JSON report')
    .option('--html <file>', 'write an HTML report, with a timeline of each call')
    .option('--trace <file>', 'write every MCP message, one JSON object a line');

export interface ReportFlags extends ReportFiles {
  jobs?: number;
  update?: boolean;
}

export interface JudgingFlags extends ReportFlags {
  revision?: string[];
  waive?: RuleId[];
  inFlight: number;
  timeout: number;
}

export const withTimeout = (command: Command, seconds: number): Command =>
  command.option('--timeout <seconds>', 'the longest wait for anything', between(0.1, 3600), seconds);

export const withJudging = (command: Command, timeout: number): Command =>
  withReports(
    withTimeout(command, timeout)
      .option('--revision <list>', `protocol revisions (default: ${DEFAULT_REVISIONS.join()})`, someOf(REVISIONS))
      .option('--waive <rules>', 'rules that may fail without failing the run', someOf(RULE_IDS))
      .option(
        '--in-flight <ms>',
        'how long after a cancel a frame may still arrive',
        between(1, 60_000),
        DEFAULT_IN_FLIGHT_MS,
      ),
  );

export const judgingOf = ({ revision, waive, inFlight, timeout }: JudgingFlags): Partial<Plan> => ({
  revisions: revision,
  waivers: waive?.map((rule) => ({ rule, mayBeUnused: true })),
  inFlightMs: inFlight,
  timeoutMs: timeout * 1000,
});

/** Runs the plan, writes and prints its reports, and gives the exit code. */
export async function runAndReport(command: Report['command'], plan: Plan, flags: ReportFlags): Promise<number> {
  const { jobs = plan.jobs, update } = flags;
  const updating = update ? (given: Plan) => replayAndUpdate(given, console.log) : undefined;
  const report = await writingReports(flags, (trace) => run(command, { ...plan, jobs, trace }, updating));
  process.stdout.write(terminalReport(report, process.stdout));
  return exitCode(report);
}
