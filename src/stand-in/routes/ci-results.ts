import type { JobRecord, TestRecord } from '../ci-records.js';
import type { Json } from '../json.js';
import { projectOf } from '../lookup.js';
import type { Reply } from '../reply.js';
import { found, ok, route, type RouteCall } from '../route.js';
import { isActive, latestJobs, statusOf } from '../runs.js';
import { jobOf, jobsOf, latestPipeline } from './ci.js';

const STATUSES = ['success', 'failed', 'skipped', 'error'];

function counts(tests: TestRecord[]): Json {
  const each = STATUSES.map((name) => [`${name}_count`, tests.filter(({ status }) => status === name).length] as const);
  const total_time = tests.reduce((sum, { execution_time = 1 }) => sum + execution_time, 0);
  return { total_time: Number(total_time.toFixed(3)), total_count: tests.length, ...Object.fromEntries(each) };
}

/** A job that has started through the API knows its end, but shows nothing of it before. */
const resultsOf = ({ state }: RouteCall, job: JobRecord): Partial<JobRecord> =>
  (state.running.has(job) && isActive(job)) || ['manual', 'skipped'].includes(statusOf(job)) ? {} : job;

/** A job's parallel copies share one suite. */
function suitesOf(call: RouteCall): { name: string; tests: TestRecord[]; build_ids: number[] }[] {
  const jobs = jobsOf(call)
    .filter((job) => resultsOf(call, job).tests)
    .reverse();
  const suiteOf = ({ name }: JobRecord): string => name.replace(/ \d+\/\d+$/, '');
  return [...new Set(jobs.map(suiteOf))].map((name) => {
    const copies = jobs.filter((job) => suiteOf(job) === name);
    return { name, tests: copies.flatMap(({ tests = [] }) => tests), build_ids: copies.map(({ id }) => id) };
  });
}

const artifactOf = (call: RouteCall, job: JobRecord): Reply => ({
  text: found(resultsOf(call, job).artifacts?.[call.at.rest ?? '']),
});

/** What jobs leave behind: logs, artifacts and test reports. */
export const ciResults = [
  route('GET /projects/:id/jobs/:job/trace', '', (call) => ({ text: resultsOf(call, jobOf(call)).log ?? '' })),

  route('GET /projects/:id/jobs/artifacts/:ref/raw/*', 'job*', (call) => {
    const jobs = latestJobs(projectOf(call), found(latestPipeline(call, call.at.ref)));
    return artifactOf(call, found(jobs.find(({ name }) => name === call.params.job)));
  }),

  route('GET /projects/:id/jobs/:job/artifacts/*', '', (call) => artifactOf(call, jobOf(call))),

  route('GET /projects/:id/pipelines/:pipeline/test_report', '', (call) => {
    const suites = suitesOf(call);
    const test_suites = suites.map(({ name, tests }) => ({ name, ...counts(tests), test_cases: tests }));
    return ok({ ...counts(suites.flatMap(({ tests }) => tests)), test_suites });
  }),

  route('GET /projects/:id/pipelines/:pipeline/test_report_summary', '', (call) => {
    const suites = suitesOf(call);
    const all = Object.entries(counts(suites.flatMap(({ tests }) => tests)));
    return ok({
      total: Object.fromEntries(all.map(([name, value]) => [name.replace(/^total_|_count$/, ''), value])),
      test_suites: suites.map(({ name, tests, build_ids }) => ({ name, ...counts(tests), build_ids })),
    });
  }),
];
