import { useGitLab, useServer, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useServer(gitlab);

const call = (id, params = {}) => server.call(id, { project_id: 1, ...params }, { confirm: true });
const lastRequest = () => gitlab.requests.at(-1)!;

describe('repository', () => {
  it("reads a file's metadata from the headers, on the default branch", async () => {
    gitlab.on('HEAD', '/projects/1/repository/files/a', { headers: { 'x-gitlab-size': '0', 'x-gitlab-blob-id': 'b' } });
    expect((await call('repository.file_metadata', { file_path: 'a' })).data).toEqual({
      file_path: 'a',
      size: 0,
      blob_id: 'b',
    });
    expect(lastRequest().query).toEqual({ ref: 'HEAD' });
  });

  it('numbers the lines of a blame, and completes a range', async () => {
    const commit = { id: 'c', message: 'Title\n\nBody' };
    gitlab.on('GET', '*/blame', {
      json: [
        { commit, lines: ['a', 'b'] },
        { commit, lines: ['c'] },
      ],
    });
    const { data } = await call('repository.file_blame', { file_path: 'a', range_start: 5 });
    expect(data.ranges).toMatchObject([{ start_line: 5, title: 'Title' }, { start_line: 7 }]);
    expect(lastRequest().query).toMatchObject({ 'range[start]': '5', 'range[end]': '204' });
  });

  it('commits an empty file, keeps the content of a moved one, and refuses what would damage one', async () => {
    gitlab.on('POST', '/projects/1/repository/commits', { status: 201, json: { id: 'c' } });
    const commit = (...actions) => call('repository.commit_create', { branch: 'main', commit_message: 'm', actions });
    const move = { action: 'move', file_path: 'b', previous_path: 'c' };
    await commit({ action: 'create', file_path: 'a', content: '' }, { ...move, content: '' });
    expect(lastRequest().body).toHaveProperty('actions', [{ action: 'create', file_path: 'a', content: '' }, move]);

    const update = { action: 'update', file_path: 'a' };
    expect((await commit(update)).text).toContain('actions[0].content is required');
    expect((await commit({ ...update, encoding: 'base64', content: 'not base64!' })).text).toContain(
      'not valid base64',
    );
    expect(writes(gitlab)).toHaveLength(1);
  });

  it('says which diffs GitLab withheld', async () => {
    const diffs = [
      { new_path: 'big', diff: '', too_large: true, new_file: true },
      { new_path: 'old-server', diff: '' },
      { new_path: 'moved', diff: '', renamed_file: true },
      { new_path: 'script', diff: '', a_mode: '100644', b_mode: '100755' },
    ];
    gitlab.on('GET', '*/diff', { json: diffs });
    gitlab.on('GET', '*/compare', { json: { diffs, compare_timeout: true } });
    expect((await call('repository.commit_diff', { sha: 'c' })).text).toContain(
      'withheld the diff of big, old-server.',
    );
    const { text } = await call('repository.compare', { from: 'a', to: 'b' });
    expect(text).toMatch(/files may be missing[^]*withheld the diff of big, old-server\./);
  });
});

describe('jobs and pipelines', () => {
  const PIPELINE = '/projects/1/pipelines/5';

  it("lists a pipeline's trigger jobs with its first page, or says that it could not", async () => {
    gitlab.on('GET', `${PIPELINE}/jobs`, { json: [] });
    gitlab.on('GET', `${PIPELINE}/bridges`, { json: [{ id: 2, status: 'failed', downstream_pipeline: { id: 6 } }] });
    const { data, text } = await call('job.list', { pipeline_id: 5, scope: 'failed' });
    expect(data.trigger_jobs).toEqual([{ id: 2, status: 'failed', downstream_pipeline: { id: 6 } }]);
    expect(text).toContain('downstream_pipeline.id: 6');
    expect(gitlab.requests.filter(({ query }) => query['scope[]'])).toHaveLength(2);
    expect((await call('job.list', { pipeline_id: 5, page: 2 })).data.trigger_jobs).toBeUndefined();

    gitlab.on('GET', `${PIPELINE}/bridges`, { status: 404 });
    expect(await call('job.list', { pipeline_id: 5 })).toMatchObject({
      isError: false,
      text: expect.stringContaining('Trigger jobs may be missing'),
    });
  });

  it.each([
    ['cancel', 'success', 'Nothing was canceled'],
    ['cancel', 'canceling', 'not complete'],
    ['retry', 'success', 'no job to retry'],
    ['retry', 'running', 'pipeline.wait with pipeline_id: 5'],
  ])('tells what came of a %s that leaves the status %s', async (name, status, told) => {
    gitlab.on('POST', `${PIPELINE}/${name}`, { json: { id: 5, status } });
    expect((await call(`pipeline.${name}`, { pipeline_id: 5 })).text).toContain(told);
  });

  it('shows only the failed tests, unless asked', async () => {
    const test_cases = ['success', 'failed', 'skipped', 'error'].map((status) => ({ status }));
    gitlab.on('GET', `${PIPELINE}/test_report`, { json: { test_suites: [{ test_cases }] } });
    const cases = async (all_cases) =>
      (await call('pipeline.test_report', { pipeline_id: 5, all_cases })).data.test_suites[0].test_cases;
    expect(await cases(false)).toEqual([{ status: 'failed' }, { status: 'error' }]);
    expect(await cases(true)).toEqual(test_cases);
  });

  it('shows a trigger token when it is created, and never again', async () => {
    const trigger = { id: 3, token: 'glptt-secret' };
    gitlab.on('*', '/projects/1/triggers*', ({ method, path }) => ({
      json: method === 'GET' && path.endsWith('s') ? [trigger] : trigger,
    }));
    expect((await call('pipeline.trigger_create', { description: 'd' })).data.token).toBe('glptt-secret');
    for (const [name, params] of Object.entries({
      list: {},
      get: { trigger_id: 3 },
      update: { trigger_id: 3, description: 'e' },
    })) {
      const { result, isError } = await call(`pipeline.trigger_${name}`, { ...params, fields: ['*'] });
      expect(isError).toBe(false);
      expect(JSON.stringify(result)).not.toContain('glptt');
    }
  });

  it("sends a trigger's token in the body, and its variables as strings", async () => {
    gitlab.on('POST', '*/trigger/pipeline', { json: { id: 5 } });
    await call('pipeline.trigger_run', { ref: 'main', token: 't', variables: { A: '1', B: true } });
    expect(lastRequest().body).toEqual({ ref: 'main', token: 't', variables: { A: '1', B: 'true' } });
  });

  it("shows a schedule's variable values only with reveal", async () => {
    gitlab.on('GET', '*/pipeline_schedules/3', { json: { variables: [{ key: 'K', value: 'v' }] } });
    const variables = async (reveal) =>
      (await call('pipeline.schedule_get', { schedule_id: 3, reveal })).data.variables;
    expect([await variables(false), await variables(true)]).toEqual([[{ key: 'K' }], [{ key: 'K', value: 'v' }]]);
  });

  it('looks up the number of a project for the job token allowlist', async () => {
    gitlab.on('DELETE', '*/allowlist/*', { status: 204 });
    await call('job.token_scope_remove_project', { target_project_id: 'platform/tools/cli' });
    expect(lastRequest().path).toBe('/projects/1/job_token_scope/allowlist/2');
  });
});

it.each([
  ['branch.delete_merged', {}],
  ['job.delete_project_artifacts', {}],
  ['package.registry_delete', { repository_id: 1 }],
  ['package.registry_tag_delete_bulk', { repository_id: 1, name_regex_delete: '.*' }],
])('%s says that it is only queued', async (id, params) => {
  gitlab.on('DELETE', '*', { status: 202, json: 202 });
  expect((await call(id, params)).data.status).toBe('queued');
});

it('follows the permalink to the latest release', async () => {
  gitlab.on('GET', '*/permalink/latest', { status: 302, headers: { location: '/api/v4/projects/1/releases/v1.0.0' } });
  expect((await call('release.get_latest')).data.tag_name).toBe('v1.0.0');
});

it('says how far a batch of links got', async () => {
  const links = ['a', 'a', 'c'].map((name, index) => ({ name, url: `https://example.com/${index}` }));
  const { isError, text } = await call('release.link_create_batch', { tag_name: 'v1.0.0', links });
  expect(isError).toBe(true);
  expect(text).toMatch(/Added 1 of 3 links.\nFailed: a: .*already been taken.*\nNot tried: c/);
});
