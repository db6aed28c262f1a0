import { formatDuration, type JsonObject } from '../../core/action/index.js';
import { countOf } from '../wording.js';
import type { Insights, Period, Spread } from './figures.js';

export function renderInsights(data: JsonObject): string {
  const { pipelines, first_day, last_day, trend, jobs_from, ...rest } = data as unknown as Insights;
  if (pipelines === 0) return 'No pipelines found.';
  const opening = `The last ${pipelines} pipelines, ${first_day} to ${last_day}`;
  if (rest.passed + rest.failed === 0) return `${opening}: none has passed or failed.`;
  return [
    `${opening}. Times are median/90th percentile.`,
    `All: ${periodLine(rest)}`,
    ...(trend ? [`Older half: ${periodLine(trend.older_half)}`, `Newer half: ${periodLine(trend.newer_half)}`] : []),
    `Jobs are from ${jobs_from} pipelines, without child pipelines. Flaky means both results on one commit.`,
    '## Jobs that failed the most pipelines',
    ...orNone(rest.failing_jobs.map((job) => `${job.name}: ${job.pipelines}`)),
    `## Flaky jobs: ${rest.flaky_job_count}`,
    ...rest.flaky_jobs.map(({ name, commits, of_commits }) => `${name}: ${commits} of ${of_commits} commits`),
    `## Flaky tests: ${rest.flaky_test_count}, in ${rest.test_reports_compared} reports of commits that ran again`,
    ...rest.flaky_tests.map(({ name, commits }) => `${name}: ${countOf(commits, 'commit')}`),
    '## Slowest jobs',
    ...orNone(rest.slowest_jobs.map((job) => `${job.name}: ${timesOf(job)}`)),
  ].join('\n');
}

function periodLine({ passed, failed, failure_percent, duration_seconds, queue_seconds }: Period): string {
  return [
    `${passed} passed, ${failed} failed (${failure_percent}%)`,
    duration_seconds && `a pass takes ${timesOf(duration_seconds)}`,
    queue_seconds && `a job queues ${timesOf(queue_seconds)}`,
  ]
    .filter(Boolean)
    .join('; ');
}

function timesOf({ median, p90 }: Spread): string {
  return `${formatDuration(median * 1000)}/${formatDuration(p90 * 1000)}`;
}

function orNone(lines: string[]): string[] {
  return lines.length > 0 ? lines : ['None found'];
}
