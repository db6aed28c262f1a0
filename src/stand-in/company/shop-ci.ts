/** The pipelines of platform/shop: a month in which the queue grew, the end-to-end tests slowed, and one became flaky. */
import type { PipelineRecord, PlannedJob, TestRecord } from '../ci-records.js';
import { ancestry, branchTip, filesOf } from '../git.js';
import type { CommitRecord, FileTree } from '../records.js';
import { failedJobLog } from '../runner-log.js';
import { daysAgo, daysSince } from '../days.js';
import type { ProjectRecord } from '../state.js';
import { textOf } from '../trees.js';
import { STAFF } from './people.js';

export const NIGHTLY = 3501;

const INSTALL = '$ npm ci\nadded 412 packages in 9s\n';

const passed = (
  name: string,
  stage: string,
  duration: number,
  output: string,
  more?: Partial<PlannedJob>,
): PlannedJob => ({
  ...{ name, stage, duration, queued_duration: 3, status: 'success', log: `${INSTALL}${output}\nJob succeeded\n` },
  ...more,
});

const test = (classname: string, name: string, execution_time: number, system_output?: string): TestRecord => ({
  ...{ classname, name, execution_time, system_output, file: `test/${classname}.test.ts` },
  status: system_output ? 'failed' : 'success',
});

const SHIPPING_ERROR = "TypeError: Cannot read properties of undefined (reading 'freeFrom')";
const SHIPPING_OUTPUT = `$ npm test
PASS test/cart.test.ts
FAIL test/shipping.test.ts
  ● takes a country code in lower case

    ${SHIPPING_ERROR}

      at shippingFor (src/shipping.ts:9:24)
      at Object.<anonymous> (test/shipping.test.ts:4:10)

Tests:       1 failed, 1 passed, 2 total
`;

/** No code runs here: the test of shipping passes once the source changes the case of something. */
function unit(files: FileTree): PlannedJob {
  const hasTest = files.has('test/shipping.test.ts');
  const fails = hasTest && !/to(Locale)?(Upper|Lower)Case/.test(textOf(files.get('src/shipping.ts')));
  const shipping = test('shipping', 'takes a country code in lower case', 0.004, fails ? SHIPPING_ERROR : undefined);
  const tests = [test('cart', 'adds up the lines', 0.003), ...(hasTest ? [shipping] : [])];
  return passed('unit', 'test', 48, `$ npm test\nTests:       ${tests.length} passed, ${tests.length} total`, {
    ...{ tests, artifacts: { 'coverage/summary.txt': 'Statements: 84.2%\nBranches: 71.0%\n' } },
    ...(fails && { status: 'failed', log: failedJobLog({ script: INSTALL + SHIPPING_OUTPUT }) }),
  });
}

const TIMEOUT = 'Error: connect ETIMEDOUT payments.example.com:443';
const e2eTests = (error?: string): TestRecord[] => [
  test('search', 'finds a product', 6.1),
  {
    ...test('checkout', 'pays by card', 21.4, error),
    ...(error && { recent_failures: { count: 4, base_branch: 'main' } }),
  },
];

const FLAKE: Partial<PlannedJob> = {
  status: 'failed',
  tests: e2eTests(TIMEOUT),
  log: failedJobLog({
    script: `${INSTALL}$ npm run e2e\n  1) checkout > pays by card\n\n    ${TIMEOUT}\n\n  1 failed, 1 passed\n`,
  }),
};

function jobsFor(files: FileTree, ref: string): PlannedJob[] {
  if (!files.has('.gitlab-ci.yml')) return [];
  const manual = { status: 'manual', allow_failure: true, environment: 'production' };
  return [
    passed('build', 'build', 62, '$ npm run build'),
    passed('lint', 'test', 25, '$ npm run lint'),
    unit(files),
    passed('e2e', 'test', 310, '$ npm run e2e\n  2 passed', { tests: e2eTests() }),
    ...(ref === 'main' ? [passed('deploy', 'deploy', 40, '$ scripts/deploy.sh production', manual)] : []),
  ];
}

function record(
  shop: ProjectRecord,
  about: Omit<PipelineRecord, 'statuses'>,
  commit: CommitRecord,
  days: number,
  flakes: boolean,
): void {
  const created_at = daysAgo(days);
  const queued_duration = Math.round(4 + (30 - days) ** 2 / 12 + (about.id % 7));
  const jobs = jobsFor(filesOf(commit), about.ref).map((plan, index) => {
    const { status, duration = 0, ...job } = { ...plan, ...(plan.name === 'e2e' && flakes && FLAKE) };
    const took = duration + ((about.id * 7 + index) % 11) - (plan.name === 'e2e' ? Math.round(days * 4) : 0);
    const times = status === 'manual' ? { queued_duration: undefined } : { duration: took, queued_duration };
    return {
      ...job,
      ...times,
      id: about.id * 10 + index,
      pipeline_id: about.id,
      statuses: [status],
      created_at,
      user_id: about.user_id,
    };
  });
  const [build = 0, ...tests] = jobs.map((job) => ('duration' in job ? Number(job.duration) : 0));
  const status = jobs.some(({ statuses }) => statuses[0] === 'failed') ? 'failed' : 'success';
  const times = { created_at, queued_duration, duration: build + Math.max(...tests) };
  shop.pipelines.push({ ...about, ...times, commit: commit.name, statuses: [status] });
  shop.jobs.push(...jobs);
}

export function addPipelines(shop: ProjectRecord): void {
  Object.assign(shop, { pipelines: [], jobs: [], ci: jobsFor });
  const line = ancestry(shop, branchTip(shop, 'main'), true);
  // Three a day, up to 52006.
  for (let left = 93; left >= 0; left--) {
    const [id, days] = [52006 - left, 3.3 + left / 3.5];
    const commit = line.find(({ date = '' }) => date < daysAgo(days)) as CommitRecord;
    const about = { id, ref: 'main', source: 'schedule', schedule_id: NIGHTLY, user_id: STAFF.maintainer.id };
    record(shop, about, commit, days, left < 45 ? left % 4 === 1 : left % 16 === 1);
  }
  const branches = ['keep-cart', 'delivery-dates', 'cents', 'coupons', 'wish-list', 'update-fastify', 'free-shipping'];
  for (const [index, ref] of branches.entries()) {
    const commit = branchTip(shop, ref) as CommitRecord;
    const days = daysSince(commit.date ?? '');
    const user_id = Object.values(STAFF).find(({ name }) => name === commit.author?.name)?.id;
    record(shop, { id: 52007 + index, ref, user_id }, commit, days, ref === 'keep-cart');
  }
}
