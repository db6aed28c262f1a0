import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';
import { tokens } from '../support/tokens.js';
import { daysAgo, FORBIDDEN, framesOf, shop, times, title } from './rows.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const insights = (params = {}) => server.call('pipeline.insights', { project_id: 'platform/shop', ...params });

/** Pipelines, newest first. */
function script(pipelines: any[]) {
  const rows = pipelines.map(({ sha, status }, n) => ({ id: 1000 - n, sha, status, created_at: daysAgo(n) }));
  const at = ({ path }) => pipelines[1000 - Number(/pipelines\/(\d+)/.exec(path)![1])];
  gitlab.on('GET', '/projects/:id/pipelines', { json: rows });
  gitlab.on('GET', '/projects/:id/pipelines/:n', (request) => ({ json: { duration: at(request).duration } }));
  gitlab.on('GET', '/projects/:id/pipelines/:n/jobs', (request) => ({
    json: (at(request).jobs ?? []).map((job, id) => ({ id, ...job })).reverse(),
  }));
  gitlab.on('GET', '/projects/:id/pipelines/:n/test_report', (request) => ({
    json: { test_suites: [{ name: 'rspec', test_cases: at(request).tests }] },
  }));
}

test('it finds the flaky job and test of the demo', async () => {
  const { data, frames } = await insights();
  expect(data).toMatchObject({
    ...{ pipelines: 8, passed: 5, failed: 3, failure_percent: 38 },
    failing_jobs: [{ name: 'e2e', pipelines: 3 }],
    flaky_jobs: [{ name: 'e2e', commits: 1, of_commits: 3 }],
    flaky_tests: [{ name: 'e2e > checkout > pays by card', commits: 1 }],
  });
  expect(frames).toEqual(framesOf('Listing the pipelines', 11, 'pipelines and test reports'));
  expect((await insights({ ref: 'main', last: 2 })).data).toMatchObject({ pipelines: 2, passed: 1, failed: 1 });
});

test('a retry that passes is flaky; a fix in a later commit, an allowed failure and a cancel are not', async () => {
  const job = (name: string, status: string, more = {}) => ({ name, status, ...more });
  const twins = ['failed', 'success'].map((status) => ({ name: 'same name', status }));
  script([
    { sha: 'c', status: 'canceled' },
    { sha: 'b', status: 'success', jobs: [job('e2e', 'failed'), job('e2e', 'success'), job('unit', 'success')] },
    { sha: 'a', status: 'failed', tests: twins, jobs: [job('unit', 'failed'), job('e2e', 'canceled')] },
    { sha: 'a', status: 'failed', tests: twins, jobs: [job('audit', 'failed', { allow_failure: true })] },
  ]);
  expect((await insights()).data).toMatchObject({
    ...{ pipelines: 4, failure_percent: 67, test_reports_compared: 2, flaky_tests: [] },
    failing_jobs: [{ name: 'unit', pipelines: 1 }],
    flaky_jobs: [{ name: 'e2e', commits: 1, of_commits: 1 }],
  });
  expect(gitlab.requests.find(({ path }) => path.endsWith('/jobs'))?.query).toMatchObject({ include_retried: 'true' });
});

const ofOnePipeline = () =>
  gitlab.requests.map(({ path }) => path).filter((path) => /pipelines\/\d+(\/jobs)?$/.test(path));

test.each([
  ['is refused', FORBIDDEN],
  ['times out', { json: { data: null, errors: [{ message: 'Timeout on Pipeline.jobs' }] } }],
])('GraphQL spares the requests for each pipeline, and where it %s REST gives the same', async (_how, reply) => {
  const { pipelines, jobs } = shop(gitlab);
  const inFirst = { stage: 'test', pipeline_id: pipelines[0].id, statuses: ['failed'] };
  jobs.push(
    { ...inFirst, id: 1, name: 'build', retried: true },
    { ...inFirst, id: 2, name: 'trigger', downstream: null },
  );
  const { data } = await insights();
  expect([ofOnePipeline(), data.flaky_job_count]).toEqual([[], 2]);
  gitlab.on('POST', '/api/graphql', reply);
  expect((await insights()).data).toEqual(data);
  expect(ofOnePipeline()).toHaveLength(13);
});

test('a pipeline with more jobs than GraphQL is asked for is read whole, without a warning', async () => {
  const shard = (id: number) => ({ id, name: `unit ${id}`, stage: 'test', pipeline_id: 52002, statuses: ['success'] });
  shop(gitlab).jobs.push(...times(60, shard));
  const { data } = await insights({ project_id: shop(gitlab).id });
  expect([data.warnings, data.failing_jobs]).toEqual([undefined, [{ name: 'e2e', pipelines: 3 }]]);
  expect(ofOnePipeline()).toEqual([expect.stringContaining('/52002/jobs')]);
});

test('jobs that cannot be read leave the failure rate, and are not counted', async () => {
  gitlab.on('POST', '/api/graphql', FORBIDDEN);
  gitlab.on('GET', '/projects/:id/pipelines/52002/jobs', FORBIDDEN);
  const { data } = await insights();
  expect(data).toMatchObject({ failed: 3, jobs_from: 7, warnings: [expect.stringContaining('pipeline 52002')] });
});

test('100 pipelines cost at most 700 tokens, with their times and the trend', async () => {
  const pipeline = (n: number) => {
    const status = n < 50 && n % 2 ? 'failed' : 'success';
    const queued_duration = n < 50 ? 40 : 4;
    const name = (job: number) => `integration-test: [postgres-16, node-22, shard-${job}]`;
    return {
      ...{ sha: `${Math.floor(n / 2)}`, status, duration: n < 50 ? 900 : 600 },
      jobs: times(8, (job) => ({ name: name(job), status, duration: 100 * job + n, queued_duration })),
      tests: times(8, (test) => ({ status, classname: 'spec.features.checkout_spec', name: title(test) })),
    };
  };
  script(times(100, pipeline));
  const { text, data } = await insights();
  expect(text).toContain('Older half: 50 passed, 0 failed (0%); a pass takes 10m0s/10m0s; a job queues 4s/4s');
  expect(text).toContain('Newer half: 25 passed, 25 failed (50%); a pass takes 15m0s/15m0s; a job queues 40s/40s');
  // The 38th and the 68th of the 75 that passed.
  expect(data.slowest_jobs[0]).toEqual({ name: expect.stringContaining('shard-7'), median: 762, p90: 792 });
  expect(data).toMatchObject({ flaky_job_count: 8, flaky_test_count: 8 });
  expect(text).toContain('Only 30 of 50 test reports');
  expect(tokens(text)).toBeLessThanOrEqual(700);
});
