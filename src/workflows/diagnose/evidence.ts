import { type Call, path, shorten } from '../../core/action/index.js';
import { type Cause, CauseFinder } from '../../actions/job/log/cause-finder.js';
import { LogCleaner } from '../../actions/job/log/cleaner.js';
import { readLog } from '../../actions/job/log/read-log.js';
import type { TestCase, TestReport } from '../../actions/entities/test-report.js';
import type { SideReads } from '../side-reads.js';
import { countOf } from '../wording.js';
import type { FailedJob, VisitedPipeline } from './walk.js';

const MAX_LOGS = 30;
const TESTS_KEPT = 5;

/** GitLab pools the test reports of a job's parallel copies into one suite. */
export interface Suite {
  readonly name: string;
  readonly failed: number;
  /** The first few, as `name: message`. */
  readonly tests: string[];
}

export interface Examined extends FailedJob {
  /** Absent where there is no log, or it was not read. */
  readonly cause?: Cause;
  readonly isUnread: boolean;
  readonly suite?: Suite;
}

/** Reads the logs and test reports of the failed jobs. Frames count finished logs, so their order never varies. */
export async function examine(jobs: FailedJob[], call: Call, reads: SideReads): Promise<Examined[]> {
  const withLogs = jobs.filter(({ isTrigger }) => !isTrigger);
  const chosen = spread(withLogs).slice(0, MAX_LOGS);
  if (chosen.length < withLogs.length)
    call.note(`Read ${MAX_LOGS} of ${withLogs.length} logs, spread over the job names.`);

  let read = 0;
  // Steps 1 and 2 are the search's start and its end.
  const report = (message: string): void =>
    call.progress.report({ progress: 2 + read, total: 2 + chosen.length, message });
  report(`Found ${countOf(jobs.length, 'failed job')}`);

  const causes = new Map<FailedJob, Cause | undefined>();
  const suites = new Map<VisitedPipeline, Suite[] | undefined>();
  await Promise.all([
    ...[...new Set(chosen.map(({ pipeline }) => pipeline))].map(async (pipeline) => {
      const what = `the test report of pipeline ${pipeline.id}`;
      suites.set(pipeline, await reads.attempt(what, () => readSuites(pipeline, call)));
    }),
    ...chosen.map(async (job) => {
      await reads.attempt(`the log of job ${job.id}`, async () => causes.set(job, await readCause(job, call)));
      report(`Read ${++read} of ${countOf(chosen.length, 'log')}`);
    }),
  ]);
  return jobs.map((job) => ({
    ...job,
    cause: causes.get(job),
    isUnread: !job.isTrigger && !causes.has(job),
    suite: suites.get(job.pipeline)?.find(({ name }) => name === job.name || name === familyOf(job.name)),
  }));
}

/** The name without what `parallel` adds: `unit 3/8` and `unit: [node, 22]` are both `unit`. */
function familyOf(name: string): string {
  return name.replace(/ \d+\/\d+$|: \[.*/s, '');
}

/** One job of each family before a second of any, so that many shards cannot crowd out another failure. */
function spread(jobs: FailedJob[]): FailedJob[] {
  const counts = new Map<string, number>();
  const turns = jobs.map((job) => {
    const family = `${job.pipeline.id} ${job.reason} ${familyOf(job.name)}`;
    const turn = counts.get(family) ?? 0;
    counts.set(family, turn + 1);
    return { job, turn };
  });
  return turns.sort((a, b) => a.turn - b.turn).map(({ job }) => job);
}

async function readCause({ pipeline, id }: FailedJob, call: Call): Promise<Cause | undefined> {
  const finder = new CauseFinder();
  return (await readLog(call, pipeline.project, id, (line) => finder.add(line))) > 0 ? finder.cause() : undefined;
}

async function readSuites({ project, id }: VisitedPipeline, call: Call): Promise<Suite[]> {
  const report = await call.gitlab.get<TestReport>(path`/projects/${project}/pipelines/${id}/test_report`);
  return (report.test_suites ?? []).flatMap((suite) => {
    const failed = (suite.test_cases ?? []).filter(({ status }) => status === 'failed' || status === 'error');
    const tests = failed.slice(0, TESTS_KEPT).map(describeTest);
    return failed.length > 0 ? { name: suite.name ?? '', failed: failed.length, tests } : [];
  });
}

function describeTest(test: TestCase): string {
  const [name, owner] = [test.name ?? '', test.classname ?? ''];
  const title = shorten(name.includes(owner) ? name : `${owner} ${name}`, 120);
  // A test's output has colours and secrets, as a log does.
  let message = '';
  const cleaner = new LogCleaner(({ text }) => (message ||= text.trim()));
  cleaner.write((test.system_output ?? test.stack_trace ?? '').slice(0, 8000));
  cleaner.end();
  return message ? `${title}: ${shorten(message, 100)}` : title;
}
