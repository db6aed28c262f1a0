// A test report holds only the last try of each job, so a test shows as flaky only across pipelines of one commit.
import { type Call, groupBy, path } from '../../core/action/index.js';
import type { TestReport } from '../../actions/entities/test-report.js';
import type { Survey } from '../survey.js';
import { oneLine } from '../wording.js';
import { type FlakyTests, TOP } from './figures.js';
import type { ListedPipeline } from './runs.js';

const MAX_REPORTS = 30;

export interface TestOutcomes {
  readonly sha?: string;
  readonly failed: Set<string>;
  readonly passed: Set<string>;
}

/** Of each commit that ran more than once: its failed pipelines, and one that passed. */
export function reportsWorthReading(call: Call, pipelines: ListedPipeline[]): ListedPipeline[] {
  const worthReading = [...groupBy(pipelines, ({ sha }) => sha).values()].flatMap((runs) => {
    const passed = runs.filter(({ status }) => status === 'success').slice(0, 1);
    const both = [...passed, ...runs.filter(({ status }) => status === 'failed')];
    return both.length > 1 ? both : [];
  });
  if (worthReading.length > MAX_REPORTS)
    call.note(`Only ${MAX_REPORTS} of ${worthReading.length} test reports were compared, from the newest commits.`);
  return worthReading.slice(0, MAX_REPORTS);
}

export function readOutcomes(
  survey: Survey,
  project: string,
  { id, sha }: ListedPipeline,
): Promise<TestOutcomes | undefined> {
  return survey.attempt(`the test report of pipeline ${id}`, async () => {
    const report = await survey.call.gitlab.get<TestReport>(path`/projects/${project}/pipelines/${id}/test_report`);
    const [failed, passed] = [new Set<string>(), new Set<string>()];
    for (const { name: suite, test_cases = [] } of report.test_suites ?? []) {
      for (const { status, classname, name } of test_cases) {
        const test = [suite, classname, name].filter(Boolean).join(' > ');
        if (status === 'failed' || status === 'error') failed.add(test);
        else if (status === 'success') passed.add(test);
      }
    }
    // Two tests of one name are not one test with two results.
    for (const test of failed) passed.delete(test);
    return { sha, failed, passed };
  });
}

export function flakyTests(reports: TestOutcomes[]): FlakyTests {
  const oncePerCommit = [...groupBy(reports, ({ sha }) => sha).values()].flatMap((ofCommit) =>
    [...new Set(ofCommit.flatMap(({ failed }) => [...failed]))].filter((test) =>
      ofCommit.some(({ passed }) => passed.has(test)),
    ),
  );
  const tests = [...groupBy(oncePerCommit, (test) => test)].sort(([, a], [, b]) => b.length - a.length);
  return {
    test_reports_compared: reports.length,
    flaky_test_count: tests.length,
    flaky_tests: tests.slice(0, TOP).map(([name, { length }]) => ({ name: oneLine(name, 140), commits: length })),
  };
}
