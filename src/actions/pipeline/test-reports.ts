import { fields, flag, inPipeline, rest } from '../../core/action/index.js';
import type { TestReport } from '../entities/test-report.js';

const PIPELINE = '/projects/:project_id/pipelines/:pipeline_id';

const counts = fields('total_time total_count success_count failed_count skipped_count error_count');
const suiteView = ['name', ...counts, 'suite_error'].map((field) => `test_suites.${field}`);
const caseView = fields('status name classname file execution_time recent_failures system_output stack_trace').map(
  (field) => `test_suites.test_cases.${field}`,
);

/** A report is not paged, and thousands of passed tests would push the failed ones out of the result. */
function failuresOnly(report: TestReport | undefined): unknown {
  if (!report?.test_suites) return report;
  const test_suites = report.test_suites.map((suite) => ({
    ...suite,
    test_cases: (suite.test_cases ?? []).filter(({ status }) => status !== 'success' && status !== 'skipped'),
  }));
  return { ...report, test_suites };
}

export const testReports = [
  rest({
    id: 'pipeline.test_report',
    kind: 'read',
    description: "Get a pipeline's test report: the counts, and each failed test with its output.",
    keywords: 'junit unit results failing which tests',
    route: `GET ${PIPELINE}/test_report`,
    params: { ...inPipeline, all_cases: flag('List passed and skipped tests too').notSent() },
    reshape: (report: TestReport | undefined, { all_cases }) => (all_cases ? report : failuresOnly(report)),
    show: [...counts, ...suiteView, ...caseView],
  }),
  rest({
    id: 'pipeline.test_report_summary',
    kind: 'read',
    description: "Count a pipeline's passed, failed and skipped tests, by suite.",
    keywords: 'junit totals how many',
    route: `GET ${PIPELINE}/test_report_summary`,
    params: inPipeline,
    show: ['total', ...suiteView, 'test_suites.build_ids'],
  }),
];
