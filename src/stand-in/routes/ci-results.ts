import type { Json } from '../json.js';
import { projectOf } from '../lookup.js';
import { ok, route } from '../route.js';
import type { JobRecord } from '../ci-records.js';
import { byId, jobsOf } from './ci.js';

function counts(tests: NonNullable<JobRecord['tests']>): Json {
  const statuses = ['success', 'failed', 'skipped', 'error'];
  const each = statuses.map((name) => [`${name}_count`, tests.filter(({ status }) => status === name).length] as const);
  return { total_time: tests.length, total_count: tests.length, ...Object.fromEntries(each) };
}

/** What jobs leave behind: logs and test reports. */
export const ciResults = [
  route('GET /projects/:id/jobs/:job/trace', '', (call) => ({
    text: byId(projectOf(call).jobs, call.at.job).log ?? '',
  })),

  route('GET /projects/:id/pipelines/:pipeline/test_report', '', (call) => {
    // A job's parallel copies share one suite.
    const suites = new Map<string, NonNullable<JobRecord['tests']>>();
    for (const { name, tests } of jobsOf(call).reverse()) {
      const suite = name.replace(/ \d+\/\d+$/, '');
      if (tests) suites.set(suite, [...(suites.get(suite) ?? []), ...tests]);
    }
    const test_suites = [...suites].map(([name, tests]) => ({ name, ...counts(tests), test_cases: tests }));
    return ok({ ...counts([...suites.values()].flat()), test_suites });
  }),
];
