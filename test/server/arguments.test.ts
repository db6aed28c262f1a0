import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { useGitLab, useServer, writes } from '../support/server.js';

const gitlab = useGitLab({ basePath: '/gitlab' });
const server = useServer(gitlab);

const lastRequest = () => gitlab.requests.at(-1);
const project_id = 'demo/app';

describe('a project', () => {
  it.each([
    ['demo/app', 'demo%2Fapp'],
    ['demo%2Fapp', 'demo%2Fapp'],
    [' /demo/app/ ', 'demo%2Fapp'],
    ['demo/app.git/', 'demo%2Fapp'],
    [1, '1'],
    ['1', '1'],
    ['{url}/demo/app', 'demo%2Fapp'],
    ['{address}/demo/app', 'demo%2Fapp'],
    ['{url}/demo/app.git', 'demo%2Fapp'],
    ['{url}/demo/app/-/merge_requests/12/diffs#note_3', 'demo%2Fapp'],
    ['git@127.0.0.1:platform/tools/cli.git', 'platform%2Ftools%2Fcli'],
    ['ssh://git@127.0.0.1:2222/demo/app.git', 'demo%2Fapp'],
  ])('given as %j is sent as %s, below the sub-path', async (given, sent) => {
    const { isError } = await server.call('branch.list', {
      project_id:
        typeof given === 'string'
          ? given.replace('{url}', gitlab.url).replace('{address}', gitlab.url.split('//')[1])
          : given,
    });
    expect([isError, lastRequest().url]).toEqual([false, `/gitlab/api/v4/projects/${sent}/repository/branches`]);
  });

  it.each([
    [
      'https://user:hunter2@gitlab.example.com/demo/app',
      /^That URL is on gitlab.example.com, but this server works with [^ ]+ only.$/,
    ],
    ['..', /not a usable name/],
    ['%2E%2E%2F..', /not a usable name/],
    ['\ud83d', /not a usable name/],
    ['', /project_id is required/],
    [{ id: 1 }, /project_id must be a string/],
  ])('given as %j is refused before any request', async (given, error) => {
    const { isError, text } = await server.call('branch.list', { project_id: given });
    expect([isError, gitlab.requests]).toEqual([true, []]);
    expect(text).toMatch(error);
  });
});

describe('a number', () => {
  const wait = (params) => server.call('pipeline.wait', { fail_on_error: false, ...params });

  it.each([41559, '41559', ' 41559.0', '#41559'])('is read from %j', async (pipeline_id) => {
    await wait({ project_id, pipeline_id });
    expect(lastRequest().path).toBe('/projects/demo%2Fapp/pipelines/41559');
  });

  it.each(['project_id', 'pipeline_id'])('comes with its project from a URL in %s', async (name) => {
    await wait({ [name]: `${gitlab.url}/demo/app/-/pipelines/41559` });
    expect(lastRequest().path).toBe('/projects/demo%2Fapp/pipelines/41559');
  });

  it.each([
    ['12abc', 'pipeline_id must be an integer number (got "12abc").'],
    [1.5, 'pipeline_id must be an integer number (got 1.5).'],
    [0, 'pipeline_id must not be less than 1 (got 0).'],
    ['!12', 'pipeline_id must be an integer number (got "!12").'],
    ['other/app#12', 'project_id is "demo/app", but the link or reference says "other/app". Give one of them.'],
  ])('is not read from %j', async (pipeline_id, error) => {
    expect((await wait({ project_id, pipeline_id })).text).toBe(error);
  });
});

describe('values', () => {
  it.each([['bug,ui'], ['bug, ui,'], [['bug', 'ui']], ['["bug", "ui"]']])(
    'labels %j are sent comma-joined',
    async (labels) => {
      await server.call('issue.create', {
        project_id,
        title: '404',
        labels,
        confidential: 'True',
        assignee_ids: '1, 2',
      });
      expect(lastRequest().body).toEqual({ title: '404', labels: 'bug,ui', confidential: true, assignee_ids: [1, 2] });
    },
  );

  it.each(['[WIP] docs', '[2.0] docs', '[] docs'])('the label %s is not taken for JSON', async (labels) => {
    await server.call('issue.create', { project_id, title: 't', labels });
    expect(lastRequest().body.labels).toBe(labels);
  });

  it.each(['["bug", "ui"', "['bug']", '[1, 2'])('the broken list %s makes no labels', async (labels) => {
    expect((await server.call('issue.create', { project_id, title: 't', labels })).text).toContain('not valid JSON');
  });

  it('leaves out null and empty filters', async () => {
    await server.call('branch.list', { project_id, search: '', regex: null, page: null, sort: '', fields: '' });
    expect(lastRequest().query).toEqual({});
  });

  it('takes empty content for an empty file, and for no content beside a path', async () => {
    const empty = await server.call('project.upload', { project_id, filename: 'empty.txt', content_base64: '' });
    expect(empty.frames).toEqual([{ progress: 0, total: 0, message: 'Read 0 bytes, uploading to GitLab' }]);
    const beside = await server.call('project.upload', {
      project_id,
      file_path: resolve('LICENSE'),
      content_base64: '',
    });
    expect(beside.frames.at(-1).progress).toBe(statSync('LICENSE').size);
  });

  it('keeps text as text in a query', async () => {
    await server.call('branch.list', { project_id, search: 'a+b&per_page=1#x' });
    expect(lastRequest().query).toEqual({ search: 'a+b&per_page=1#x' });
  });

  it('parses params sent as JSON text, and ignores keys beside them', async () => {
    const call = (params) =>
      server.callTool('gitlab_execute_action', { action: 'branch.list', params, reason: 'why', search: 'x' });
    expect((await call('{"project_id": 1}')).data.branches).toHaveLength(20);
    expect((await call('{project_id: 1')).text).toMatch(/^params is text, and not valid JSON/);
    expect((await call([1])).text).toMatch(/^params must be an object/);
  });

  it.each([
    [{ action: 'brnach.list' }, 'Unknown action "brnach.list". Did you mean "branch.list"?'],
    [
      { action: 'branch.list', params: { project_id, serach: 'x' } },
      'Unknown parameter "serach". Did you mean "search"?',
    ],
    [
      { action: 'branch.list', params: { projectId: 1 } },
      'Unknown parameter "projectId". Did you mean "project_id"? project_id is required.',
    ],
    [{ action: 'branch.list', project_id }, 'Put project_id inside params, not beside it.'],
    [
      { action: 'group.transfer', params: { group_id: 'platform/tools' }, parent_id: 22, reason: 'why' },
      'Put parent_id inside params, not beside it.',
    ],
    [
      { action: 'release.create', params: { project_id, tag_name: 1.1 } },
      'tag_name is text, and came as a number, which may have lost digits (2.0 arrives as 2). Send it in quotes.',
    ],
    [
      { action: 'branch.list', params: { project_id, sort: 'up' } },
      'sort must be one of the following values: asc, desc (got "up").',
    ],
    [{ params: {} }, 'action is required, as text. Find its id with gitlab_find_action.'],
  ])('%j gets an error that names the cause', async (args, text) => {
    expect((await server.callTool('gitlab_execute_action', args)).result).toEqual({
      isError: true,
      content: [{ type: 'text', text }],
    });
  });

  it('names the nearest tool', async () => {
    await expect(server.callTool('gitlab_execute', {})).rejects.toThrow('Did you mean "gitlab_execute_action"?');
  });
});

describe('quick actions', () => {
  const description = 'See /usr/bin\r\n/CLOSE\n```\n/merge\n```\n/label ~`a`';

  it('stay text, and the result says so', async () => {
    const { text } = await server.call('issue.create', { project_id, title: 't', description });
    expect(lastRequest().body).toEqual({
      title: 't',
      description: 'See /usr/bin\n`/CLOSE`\n```\n/merge\n```\n`` /label ~`a` ``',
    });
    expect(text).toContain('Kept as text, not run: /CLOSE, /label.');
  });

  it('run when asked for and confirmed', async () => {
    const params = { project_id, title: 't', description, quick_actions: true };
    expect((await server.call('issue.create', params)).text).toContain('would run quick actions');
    expect(writes(gitlab)).toEqual([]);
    await server.call('issue.create', params, { confirm: true });
    expect(lastRequest().body).toEqual({ title: 't', description });
  });
});

describe('with a default project, and /api/v4/ in the URL', () => {
  const other = useServer(gitlab, () => ({
    args: ['-default-project', 'demo/app'],
    env: { GITLAB_URL: `${gitlab.url}/api/v4/` },
  }));

  it('uses it only where none is given', async () => {
    await other.call('branch.list');
    await other.call('branch.list', { project_id: 2 });
    expect(gitlab.requests.map(({ url }) => url)).toEqual(
      ['demo%2Fapp', '2'].map((id) => `/gitlab/api/v4/projects/${id}/repository/branches`),
    );
  });
});
