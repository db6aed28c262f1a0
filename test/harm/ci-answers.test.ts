// Answers about CI are about the present state, and whole.
import { LogCleaner } from '../../src/actions/job/log/cleaner.js';
import { useEdition } from '../support/editions.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);
const call = (id: string, params: any, options = {}) => server.call(id, { project_id: 1, ...params }, options);
const serve = (path: string, json: unknown) => gitlab.on('GET', `/projects/1/${path}`, { json });
const [OLD, HEAD, MERGED] = ['a', 'b', 'c'].map((digit) => digit.repeat(40));

function addPipeline(id: number, about: object, jobs: object[] = []) {
  const pipeline = { id, project_id: 1, status: 'failed', ref: 'topic', sha: HEAD, yaml_errors: null, ...about };
  serve(`pipelines/${id}`, pipeline);
  serve(`pipelines/${id}/jobs`, jobs);
  serve(`pipelines/${id}/bridges`, []);
  return pipeline;
}

test.each([
  ['in the file', (query: any) => query.content_ref === HEAD],
  ['that shows only on the branch', (query: any) => query.content_ref === HEAD && query.dry_run_ref === 'topic'],
])('a failed pipeline with no jobs and no yaml_errors gives the error %s', async (_, isInvalid) => {
  addPipeline(70, {});
  const errors = ["'test' job needs 'build' job, but 'build' does not exist in the pipeline"];
  gitlab.on('GET', '/projects/1/ci/lint', ({ query }) => ({
    json: isInvalid(query) ? { valid: false, errors } : { valid: true, errors: [] },
  }));
  expect((await call('pipeline.diagnose', { pipeline_id: 70 })).data.ci_file_errors).toMatchObject([
    { yaml_errors: errors[0] },
  ]);
});

test('a CI file that could not be checked is not cleared', async () => {
  addPipeline(70, {});
  gitlab.on('GET', '/projects/1/ci/lint', { status: 403, json: { message: '403 Forbidden' } });
  const { data } = await call('pipeline.diagnose', { pipeline_id: 70 });
  expect(data.summary).toContain('GitLab names no cause. Its CI file');
  expect(data.warnings).toEqual([expect.stringContaining('Could not read the CI file')]);
});

describe('an old green branch pipeline and a newer red merge request pipeline', () => {
  function arrange(source_project_id: number) {
    const green = addPipeline(70, { status: 'success', sha: OLD });
    const red = addPipeline(71, { ref: 'refs/merge-requests/7/head', yaml_errors: 'bad' });
    serve('pipelines', [green]);
    serve('pipelines/latest', green);
    serve('merge_requests', [{ iid: 7, project_id: 1, source_project_id }]);
    serve('merge_requests/7', { iid: 7, project_id: 1, sha: HEAD, head_pipeline: red });
  }

  test.each(['pipeline.diagnose', 'pipeline.latest'])("%s gives the red one, unless it is a fork's", async (id) => {
    arrange(1);
    expect((await call(id, { ref: 'topic' })).data.status).toBe('failed');
    arrange(5);
    expect((await call(id, { ref: 'topic' })).data.status).toBe('success');
  });

  test("after a push, pipeline.latest does not give the earlier commit's", async () => {
    arrange(1);
    const head_pipeline = { id: 71, status: 'success', ref: 'refs/merge-requests/7/head', sha: OLD };
    serve('merge_requests/7', { iid: 7, project_id: 1, sha: HEAD, head_pipeline });
    gitlab.on('GET', '/projects/1/pipelines/latest', { status: 403, json: { message: '403 Forbidden' } });
    expect((await call('pipeline.latest', { ref: 'topic' })).text).toContain('the latest commit has no pipeline');
  });
});

test.each([
  ["the old commit's failed pipeline", { status: 'failed', sha: OLD }, 'waiting'],
  ["the old commit's green pipeline", { status: 'success', sha: OLD }, 'waiting'],
  ["the head's failed pipeline", { status: 'failed', sha: HEAD }, 'blocked'],
  ['failed merged results of the old commit', { status: 'failed', sha: MERGED, parent: OLD }, 'waiting'],
  ['failed merged results of the head', { status: 'failed', sha: MERGED, parent: HEAD }, 'blocked'],
])('merge_request.wait with %s', async (_, { parent, ...pipeline }: any, outcome) => {
  const head_pipeline = { id: 9, ref: parent ? 'refs/merge-requests/7/merge' : 'topic', ...pipeline };
  serve('merge_requests/7', { state: 'opened', sha: HEAD, detailed_merge_status: 'ci_must_pass', head_pipeline });
  serve(`repository/commits/${MERGED}`, { id: MERGED, parent_ids: ['d'.repeat(40), parent] });
  const { data, text } = await call('merge_request.wait', { merge_request_iid: 7, timeout_seconds: 1 });
  expect([data.outcome, text.includes('pipeline.diagnose')]).toEqual([outcome, outcome === 'blocked']);
});

describe('a long log line', () => {
  const filler = (length: number) => 'module/path '.repeat(length / 12);
  const log = (line: string) =>
    gitlab.on('GET', '/projects/1/jobs/5/trace', { text: `$ make\n${line}\nERROR: Job failed: exit code 1\n` });

  test.each([2000, 9000, 200_000])('of %i characters has its end in the excerpt', async (length) => {
    addPipeline(70, {}, [{ id: 5, name: 'build', status: 'failed', failure_reason: 'script_failure' }]);
    log(`Error: ${filler(length)}dial tcp: cannot assign requested address`);
    const { data } = await call('pipeline.diagnose', { pipeline_id: 70 });
    expect(data.failures[0].excerpt).toMatch(/Error: module.*dial tcp: cannot assign requested address/);
  });

  test.each([4800, 40_000, 1_000_000])('is searched at column %i', async (column) => {
    log(`${filler(column)}the Needle here ${filler(column)}`);
    const { data } = await call('job.trace', { job_id: 5, search: 'needle' });
    expect([data.matches, data.trace]).toEqual([1, expect.stringContaining('the Needle here')]);
  });

  test('is searched at every column, and never inside a secret', () => {
    const secret = 'Zx81kQ2mVb7LpW0a'.repeat(60);
    const finds = (text: string, wanted: string) => {
      let found = false;
      const cleaner = new LogCleaner((line) => (found ||= line.found !== undefined), wanted);
      for (let at = 0; at < text.length; at += 16_384) cleaner.write(text.slice(at, at + 16_384));
      cleaner.end();
      return found;
    };
    // Around each place where a chunk ends, and between them.
    const columns = [1, 2, 4, 7].flatMap((chunks) => [-900, -4, 3, 8000].map((offset) => chunks * 16_384 + offset));
    for (const column of [4000, 4800, ...columns]) {
      const text = `${'.'.repeat(column)} needle glpat-${secret} ${'.'.repeat(130_000 - column)}`;
      expect([column, finds(text, 'needle'), finds(text, 'zx81kq')]).toEqual([column, true, false]);
    }
  });
});

test('pipeline.list takes a short SHA', async () => {
  serve('repository/commits/bbbbbbbb', { id: HEAD });
  gitlab.on('GET', '/projects/1/pipelines', ({ query }) => ({ json: query.sha === HEAD ? [{ id: 70 }] : [] }));
  expect((await call('pipeline.list', { sha: 'bbbbbbbb' })).data.pipelines).toEqual([{ id: 70 }]);
});

test.each([
  ['play', { downstream_pipeline: null }, 'job.list_bridges with pipeline_id: 70'],
  ['retry', { artifacts: [], runner: null }, 'job.list_bridges with pipeline_id: 70'],
  ['retry', { artifacts: [], runner_manager: null }, 'job.wait with job_id: 6'],
])('job.%s that gives %j goes on with %s', async (verb, fields, next) => {
  const json = { id: 6, status: 'pending', pipeline: { id: 70 }, ...fields };
  gitlab.on('POST', `/projects/1/jobs/5/${verb}`, { json });
  expect((await call(`job.${verb}`, { job_id: 5 })).text).toContain(next);
});

test('job.list_project filters by ref where GitLab does not', async () => {
  serve('jobs', [
    { id: 2, ref: 'main' },
    { id: 1, ref: 'topic' },
  ]);
  expect((await call('job.list_project', { ref: 'topic' })).data.jobs).toEqual([{ id: 1, ref: 'topic' }]);
});

test('turning off the job token allowlist needs confirmation, and turning it on does not', async () => {
  gitlab.on('PATCH', '/projects/1/job_token_scope', { status: 204 });
  for (const enabled of [false, true]) await call('job.token_scope_patch', { enabled });
  expect(writes(gitlab).map(({ body }) => body)).toEqual([{ enabled: true }]);
});

describe('on GitLab 16.0', () => {
  const old = useEdition(gitlab, '16.0.0');

  test.each([
    ['pipeline.create', { ref: 'main', inputs: { env: 'test' } }, '17.10'],
    ['pipeline.trigger_create', { description: 'x', expires_at: '2030-01-01' }, '17.9'],
    ['pipeline.list', { created_after: '2026-01-01' }, '17.11'],
    ['job.token_scope_list_groups', {}, '16.10'],
    ['package.list', { package_version: '1.0.0' }, '16.6'],
  ])('%s with %j says that it needs %s', async (id, params, version) => {
    expect((await old.call(id, { project_id: 1, ...params })).text).toContain(version);
    expect(writes(gitlab)).toEqual([]);
  });
});
