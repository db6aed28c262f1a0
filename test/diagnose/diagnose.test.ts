import { failedJobLog } from '../../src/stand-in/runner-log.js';
import { useGitLab, useServer } from '../support/server.js';
import { addPipeline, logOf, trigger } from './pipelines.js';

const gitlab = useGitLab();
const server = useServer(gitlab);

const diagnose = (params, options?) => server.call('pipeline.diagnose', { project_id: 'demo/app', ...params }, options);
const failuresOf = async (pipeline_id) => (await diagnose({ pipeline_id })).data.failures;
const broken = (name = 'unit') => ({ name, log: logOf(`error: ${name} is broken`) });
const traces = () => gitlab.requests.filter(({ path }) => path.endsWith('/trace'));

test('names what failed the pipeline, and sets the rest aside', async () => {
  const { data, frames } = await diagnose({ pipeline_id: 41560 });
  expect(data).toMatchObject({ summary: '4 jobs failed.', status: 'failed', allowed_to_fail: 'audit' });
  expect(data.failures).toMatchObject([
    {
      job: 'unit: [node20]',
      fail_alike: 'unit: [node22] (9013)',
      fault: 'code',
      failed_tests: ['cart adds tax to the total: Expected 110, received 108'],
      excerpt: expect.stringContaining('Received: 108'),
    },
    { job: 'e2e', fault: 'runner', failure_reason: 'runner_system_failure' },
    { job: 'typecheck', pipeline_id: 41561, triggered_by: 'web', excerpt: expect.stringContaining('TS2322') },
  ]);
  expect(frames).toEqual([
    { progress: 1, message: 'Looking for the failed jobs of pipeline 41560' },
    { progress: 2, total: 6, message: 'Found 4 failed jobs' },
    ...[1, 2, 3, 4].map((read) => ({ progress: read + 2, total: 6, message: `Read ${read} of 4 logs` })),
  ]);
});

test("its line numbers are job.trace's", async () => {
  for (const { job_id, excerpt } of await failuresOf(41560)) {
    const { trace } = (await server.call('job.trace', { project_id: 1, job_id, lines: 1000 })).data;
    const squeezed = (text) => text.replace(/ +/g, ' ').split('\n');
    expect(squeezed(trace)).toEqual(expect.arrayContaining(squeezed(excerpt)));
  }
});

describe('finds the pipeline', () => {
  const headPipeline = (head_pipeline) =>
    gitlab.on('GET', '/projects/:id/merge_requests/7', { json: { project_id: 1, head_pipeline } });

  test.each([
    ['ref', () => ({ ref: 'feature/task-01' })],
    ['merge request', () => ({ merge_request_iid: '!7' })],
    ['pipeline URL', () => ({ project_id: `${gitlab.url}/demo/app/-/pipelines/41560/failures` })],
    ['URL as the id', () => ({ project_id: undefined, pipeline_id: `${gitlab.url}/demo/app/-/pipelines/41560` })],
    ['merge request URL', () => ({ project_id: `${gitlab.url}/demo/app/-/merge_requests/7` })],
    ['job URL', () => ({ project_id: `${gitlab.url}/demo/app/-/jobs/9012` })],
  ])('by %s', async (_name, params) => {
    headPipeline({ id: 41560, project_id: 1 });
    expect((await diagnose(params())).data).toMatchObject({ pipeline_id: 41560, summary: '4 jobs failed.' });
  });

  test("in a merge request's fork", async () => {
    addPipeline(gitlab, 50, [broken()], { project: 2 });
    headPipeline({ id: 50, project_id: 2 });
    expect((await diagnose({ merge_request_iid: 7 })).data).toMatchObject({
      project_id: '2',
      summary: '1 job failed.',
    });
  });

  test.each([
    [{ ref: 'nope' }, 'No pipeline has run for "nope"'],
    [{ merge_request_iid: 7 }, '!7 has no pipeline'],
    [{}, 'Give one of'],
    [{ ref: 'main', pipeline_id: 1 }, 'cannot be used together'],
  ])('or says why not: %j', async (params, message) => {
    headPipeline(null);
    expect(await diagnose(params)).toMatchObject({ isError: true, text: expect.stringContaining(message) });
  });
});

describe('downstream', () => {
  test('a green trigger job does not hide a red pipeline, however deep', async () => {
    addPipeline(gitlab, 50, [trigger(51, { status: 'success' })], { status: 'success' });
    addPipeline(gitlab, 51, [trigger(52, { status: 'success' }, 2)], { status: 'success' });
    addPipeline(gitlab, 52, [broken()], { project: 2 });
    expect(await failuresOf(50)).toMatchObject([
      { job: 'unit', project_id: '2', pipeline_id: 52, triggered_by: 'to-51 > to-52', fails_parent: false },
    ]);
  });

  test('a trigger job that may fail is set aside with its pipeline', async () => {
    addPipeline(gitlab, 50, [trigger(51, { allow_failure: true })], { status: 'success' });
    addPipeline(gitlab, 51, [broken()]);
    expect((await diagnose({ pipeline_id: 50 })).data).toMatchObject({ failures: [], allowed_to_fail: 'to-51' });
  });

  test('without access, the trigger job is named and a note says why', async () => {
    addPipeline(gitlab, 50, [trigger(51, {}, 99)]);
    const { data } = await diagnose({ pipeline_id: 50 });
    expect(data.failures).toMatchObject([{ job: 'to-51', downstream_pipeline: '51 of project 99: not read' }]);
    expect(data.warnings).toEqual([expect.stringMatching(/downstream pipeline 51.*404/)]);
  });

  test('a cycle ends', async () => {
    addPipeline(gitlab, 50, [trigger(51)]);
    addPipeline(gitlab, 51, [trigger(50), broken()]);
    expect((await failuresOf(50)).filter(({ job }) => job === 'unit')).toHaveLength(1);
  });

  test('so does an endless chain, with a note', async () => {
    for (let id = 50; id < 70; id++) addPipeline(gitlab, id, [trigger(id + 1)]);
    const { data } = await diagnose({ pipeline_id: 50 });
    expect(data.failures).toMatchObject([{ job: 'to-61' }]);
    expect(data.warnings).toEqual([expect.stringContaining('10 levels')]);
  });

  test('a rejected CI file is quoted', async () => {
    addPipeline(gitlab, 50, [trigger(51)]);
    addPipeline(gitlab, 51, [], { yaml_errors: 'jobs:unit config contains unknown keys: scrip' });
    expect((await diagnose({ pipeline_id: 50 })).data).toMatchObject({
      ci_file_errors: [{ pipeline_id: 51, fault: 'ci_file', yaml_errors: expect.stringContaining('scrip') }],
      failures: [],
    });
  });
});

test.each([
  ['code', { log: logOf('error: no x') }],
  ['code', { log: failedJobLog({ script: '$ make\nerror: no x\n', afterScript: 'No space left on device\n' }) }],
  ['runner', { log: logOf('cp: error writing: No space left on device') }],
  ['runner', { log: failedJobLog({ script: '$ make\n', verdict: 'Job failed: exit code 137' }) }],
  ['runner', { failure_reason: 'stuck_or_timeout_failure' }],
  ['ci_file', { log: failedJobLog({ verdict: 'Job failed: failed to pull image "nod:22": manifest unknown' }) }],
  ['ci_file', { failure_reason: 'downstream_pipeline_creation_failed', downstream: null }],
  ['timeout', { failure_reason: 'job_execution_timeout', log: logOf('waiting') }],
  ['settings', { failure_reason: 'ci_quota_exceeded' }],
  ['unknown', { log: failedJobLog({ prepare: "fatal: couldn't find remote ref refs/heads/gone\n" }) }],
  ['unknown', { failure_reason: 'something_new' }],
])('tells whose fault it is: %s (%#)', async (fault, job) => {
  addPipeline(gitlab, 50, [{ name: 'job', ...job }]);
  expect(await failuresOf(50)).toMatchObject([{ fault }]);
});

test.each([
  ['success', 'No job has failed it'],
  ['running', 'pipeline.wait'],
  ['failed', 'no failed job'],
])('a pipeline that is %s, without failed jobs', async (status, words) => {
  addPipeline(gitlab, 50, [{ name: 'unit', status: 'success' }], { status });
  expect((await diagnose({ pipeline_id: 50 })).text).toContain(words);
});

test('a failure behind pages of allowed ones is found', async () => {
  addPipeline(gitlab, 50, [broken(), ...Array(230).fill({ name: 'flaky', allow_failure: true })]);
  expect(await failuresOf(50)).toMatchObject([{ job: 'unit' }]);
});

test('tests that GitLab pools are not blamed on one shard', async () => {
  const tests = [{ status: 'error', name: 'b', classname: 'a', system_output: '\x1b[31mAPI_TOKEN=abcd1234\nmore' }];
  addPipeline(gitlab, 50, [
    { ...broken('x'), name: 'unit 1/2' },
    { ...broken('y'), name: 'unit 2/2', tests },
  ]);
  const pooled = { failed_tests: ['a b: API_TOKEN=[REDACTED]'], tests_are_from: expect.any(String) };
  expect(await failuresOf(50)).toMatchObject([pooled, pooled]);
});

test('a log or report that cannot be read costs only itself', async () => {
  addPipeline(gitlab, 50, [broken('a'), broken('b')]);
  gitlab.on('GET', /(50000\/trace|test_report)$/, { status: 403, json: { message: '403 Forbidden' } });
  const { data } = await diagnose({ pipeline_id: 50 });
  expect(data.failures).toMatchObject([
    { job: 'b', excerpt: expect.any(String) },
    { job: 'a', log: 'not read' },
  ]);
  expect(data.warnings).toHaveLength(2);
});

test('logs are read side by side, and their order changes neither frames nor result', async () => {
  const usual = await diagnose({ pipeline_id: 41560 });
  const first = gitlab.hold('GET', '/projects/:id/jobs/9012/trace');
  const onFrame = ({ message }) => message === 'Read 3 of 4 logs' && first.release();
  expect(await diagnose({ pipeline_id: 41560 }, { onFrame })).toEqual(usual);
});

test('16 logs are read at a time, and a cancel stops them all', async () => {
  addPipeline(gitlab, 50, Array(20).fill(broken()));
  const holds = Array.from({ length: 16 }, () => gitlab.hold('GET', '*/trace', { afterBytes: 10 }));
  const cancel = new AbortController();
  const call = diagnose({ pipeline_id: 50 }, { signal: cancel.signal });
  await Promise.all(holds.map(({ arrived }) => arrived));
  cancel.abort();
  await expect(call).rejects.toThrow();
  await Promise.all(holds.map(({ aborted }) => aborted));
  await diagnose({ pipeline_id: 41558 });
  expect(traces()).toHaveLength(16);
});

describe('under --allowed-projects', () => {
  const confined = useServer(gitlab, { args: ['--allowed-projects=demo/app'] });

  test('a downstream pipeline outside is not read', async () => {
    addPipeline(gitlab, 50, [trigger(51, {}, 2)]);
    addPipeline(gitlab, 51, [broken()], { project: 2 });
    const { data } = await confined.call('pipeline.diagnose', { project_id: 1, pipeline_id: 50 });
    expect(data).toMatchObject({ failures: [{ job: 'to-51' }], warnings: [expect.stringContaining('confined')] });
    expect(traces()).toEqual([]);
  });
});

describe('where job.trace is excluded', () => {
  const strict = useServer(gitlab, { args: ['--exclude-tools=job.trace'] });

  test('no log is read', async () => {
    const { isError } = await strict.call('pipeline.diagnose', { project_id: 1, pipeline_id: 41560 });
    expect([isError, traces()]).toEqual([true, []]);
  });
});
