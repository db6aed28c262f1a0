import { groupBy } from '../../core/action/index.js';
import { oneLine } from '../wording.js';
import type { JobAttempt, PipelineRun } from './runs.js';

export const TOP = 5;
/** With fewer, a half says nothing. */
const MIN_FOR_TREND = 10;

export interface Spread {
  readonly median: number;
  readonly p90: number;
}

export interface Period {
  readonly passed: number;
  readonly failed: number;
  readonly failure_percent?: number;
  readonly duration_seconds?: Spread;
  readonly queue_seconds?: Spread;
}

export interface Figures extends Period {
  readonly trend?: { older_half: Period; newer_half: Period };
  /** The number of pipelines that the figures on jobs are from. */
  readonly jobs_from: number;
  readonly failing_jobs: { name: string; pipelines: number }[];
  readonly flaky_job_count: number;
  readonly flaky_jobs: { name: string; commits: number; of_commits: number }[];
  readonly slowest_jobs: ({ name: string } & Spread)[];
}

export interface FlakyTests {
  readonly test_reports_compared: number;
  readonly flaky_test_count: number;
  readonly flaky_tests: { name: string; commits: number }[];
}

export type Insights = Figures & FlakyTests & { pipelines: number; first_day?: string; last_day?: string };

export function figuresOf(newestFirst: PipelineRun[]): Figures {
  const half = Math.floor(newestFirst.length / 2);
  const trend = { older_half: periodOf(newestFirst.slice(half)), newer_half: periodOf(newestFirst.slice(0, half)) };
  const jobs = [...groupBy(attemptsIn(newestFirst), ({ name }) => name)].map(([name, attempts]) => ({
    name: oneLine(name, 60),
    attempts,
  }));
  const failing = jobs
    .map(({ name, attempts }) => ({ name, pipelines: attempts.filter(({ failsPipeline }) => failsPipeline).length }))
    .filter(({ pipelines }) => pipelines > 0);
  const flaky = jobs.map(({ name, attempts }) => ({ name, ...flakinessOf(attempts) })).filter(({ commits }) => commits);
  const timed = jobs.flatMap(({ name, attempts }) => {
    const spread = spreadOf(attempts.filter(({ status }) => status === 'success').map(({ seconds }) => seconds));
    return spread ? [{ name, ...spread }] : [];
  });
  return {
    ...periodOf(newestFirst),
    ...(newestFirst.length >= MIN_FOR_TREND && { trend }),
    jobs_from: newestFirst.filter(({ attempts }) => attempts).length,
    failing_jobs: failing.sort((a, b) => b.pipelines - a.pipelines).slice(0, TOP),
    flaky_job_count: flaky.length,
    flaky_jobs: flaky.sort((a, b) => b.commits - a.commits).slice(0, TOP),
    slowest_jobs: timed.sort((a, b) => b.median - a.median).slice(0, TOP),
  };
}

function attemptsIn(runs: PipelineRun[]): JobAttempt[] {
  return runs.flatMap(({ attempts = [] }) => attempts);
}

function periodOf(runs: PipelineRun[]): Period {
  const failed = runs.filter(({ hasFailed }) => hasFailed).length;
  return {
    passed: runs.length - failed,
    failed,
    failure_percent: runs.length > 0 ? Math.round((100 * failed) / runs.length) : undefined,
    duration_seconds: spreadOf(runs.map(({ seconds }) => seconds)),
    queue_seconds: spreadOf(attemptsIn(runs).map(({ queuedSeconds }) => queuedSeconds)),
  };
}

/** The commits on which a job both failed and passed, of those on which it did either. */
function flakinessOf(attempts: JobAttempt[]): { commits: number; of_commits: number } {
  const decided = attempts.filter(({ status }) => status === 'success' || status === 'failed');
  const byCommit = [...groupBy(decided, ({ sha }) => sha).values()];
  const mixed = byCommit.filter((tries) => tries.some(({ status }) => status !== tries[0]?.status));
  return { commits: mixed.length, of_commits: byCommit.length };
}

/** By nearest rank, in whole seconds. */
function spreadOf(seconds: (number | null | undefined)[]): Spread | undefined {
  const sorted = seconds.filter((each) => typeof each === 'number').sort((a, b) => a - b);
  const at = (percent: number): number => Math.round(sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? 0);
  return sorted.length > 0 ? { median: at(50), p90: at(90) } : undefined;
}
