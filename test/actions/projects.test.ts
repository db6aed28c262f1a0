import { createHash } from 'node:crypto';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { useGitLab, useServer, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useServer(gitlab, { forms: false });

const app = { project_id: 'demo/app' };
const APP = '/projects/demo%2Fapp';
const confirm = { confirm: true };
const last = () => gitlab.requests.at(-1)!;
const anyWrite = (json: unknown = { id: 1 }) => ['POST', 'PUT'].forEach((method) => gitlab.on(method, '*', { json }));

describe('milestones', () => {
  beforeEach(() => gitlab.on('GET', '/:kind/:id/milestones', { json: [{ id: 907, iid: 3 }] }));

  test.each([
    ['project.milestone_delete', () => ({ ...app, milestone_iid: 3 }), APP],
    ['project.milestone_delete', () => ({ ...app, milestone_iid: '%3' }), APP],
    ['project.milestone_delete', () => ({ milestone_iid: `${gitlab.url}/demo/app/-/milestones/3` }), APP],
    ['group.group_milestone_delete', () => ({ group_id: 'demo', milestone_iid: 3 }), '/groups/demo'],
  ])("%s turns the iid into GitLab's id (%#)", async (id, params, parent) => {
    gitlab.on('DELETE', '*', { status: 204 });
    await server.call(id, params(), confirm);
    expect(gitlab.requests.at(-2)?.query).toEqual({ 'iids[]': ['3'] });
    expect(writes(gitlab).map(({ path, query }) => [path, query])).toEqual([[`${parent}/milestones/907`, {}]]);
  });

  test('an id given as the iid changes nothing', async () => {
    const { text } = await server.call('project.milestone_delete', { ...app, milestone_iid: 907 }, confirm);
    expect(text).toContain('no milestone with the iid 907');
    expect(writes(gitlab)).toEqual([]);
  });
});

describe('members', () => {
  beforeEach(() => gitlab.on('GET', '/users', { json: [{ id: 8, username: 'Dev' }] }));

  test('a username and the name of a role become numbers', async () => {
    anyWrite();
    await server.call('project.member_edit', { ...app, user_id: '@dev', access_level: 'Maintainer' });
    expect([last().path, last().body]).toEqual([`${APP}/members/8`, { access_level: 40 }]);
  });

  test('an unknown username removes nobody', async () => {
    const { text } = await server.call('project.member_delete', { ...app, user_id: 'de' }, confirm);
    expect(text).toContain('No user has the username "de"');
    expect(writes(gitlab)).toEqual([]);
  });

  test('a refusal inside a 201 is an error', async () => {
    gitlab.on('POST', '*', { status: 201, json: { status: 'error', message: 'dev: Member already exists' } });
    const reply = await server.call('project.member_add', { ...app, username: 'dev,ops', access_level: 30 });
    expect(reply).toMatchObject({ isError: true, text: expect.stringContaining('Member already exists') });
  });
});

describe('variables', () => {
  const variable = { key: 'DB', value: 'hunter2hunter2', environment_scope: 'prod' };

  test('values are shown only with reveal', async () => {
    gitlab.on('GET', `${APP}/variables`, { json: [variable] });
    const hidden = await server.call('ci_variable.list', { ...app, fields: ['*'] });
    expect(hidden.data.variables).toEqual([{ key: 'DB', environment_scope: 'prod' }]);
    expect(hidden.text).not.toContain(variable.value);
    expect((await server.call('ci_variable.list', { ...app, reveal: true })).data.variables).toEqual([variable]);
  });

  test('environment_scope picks a variable and never moves one', async () => {
    gitlab.on('*', `${APP}/variables/DB`, { json: variable });
    const scoped = { ...app, key: 'DB', environment_scope: 'prod' };
    await server.call('ci_variable.update', { ...scoped, value: '' });
    expect(last().body).toEqual({ value: '', filter: { environment_scope: 'prod' } });
    await server.call('ci_variable.update', { ...scoped, new_environment_scope: '*' });
    expect(last().body).toEqual({ environment_scope: '*', filter: { environment_scope: 'prod' } });
    await server.call('ci_variable.delete', scoped, confirm);
    expect(last().query).toEqual({ 'filter[environment_scope]': 'prod' });
  });

  test("a group's key that exists in several scopes is not updated at random", async () => {
    gitlab.on('GET', '/groups/demo/variables/DB', { status: 409, json: { message: 'There are multiple variables' } });
    const { text } = await server.call('ci_variable.group_update', { group_id: 'demo', key: 'DB', value: 'x' });
    expect(text).toContain('multiple variables');
    expect(writes(gitlab)).toEqual([]);
  });
});

describe('webhooks', () => {
  test.each([
    ['https://chat.example/services/T1/s3cret', 'https://chat.example/[REDACTED]'],
    ['https://me:s3cret@ci.example:8443?x=s3cret', 'https://[REDACTED]@ci.example:8443/[REDACTED]'],
    ['https://ci.example', 'https://ci.example'],
    ['https://ci.example/', 'https://ci.example/'],
  ])('%s is shown as %s', async (url, expected) => {
    gitlab.on('GET', `${APP}/hooks`, { json: [{ id: 1, url, push_events: true, job_events: false }] });
    const { data } = await server.call('project.hook_list', { ...app, fields: ['*'] });
    expect(data.hooks[0]).toMatchObject({ url: expected, events: ['push_events'] });
  });

  test('reveal shows the path', async () => {
    gitlab.on('GET', `${APP}/hooks/1`, { json: { id: 1, url: 'https://ci.example/build' } });
    const { data } = await server.call('project.hook_get', { ...app, hook_id: 1, reveal: true });
    expect(data.url).toBe('https://ci.example/build');
  });

  test('a hidden URL is never written back', async () => {
    const { isError } = await server.call('project.hook_edit', {
      ...app,
      hook_id: 1,
      url: 'https://a.example/[REDACTED]',
    });
    expect([isError, writes(gitlab)]).toEqual([true, []]);
  });
});

describe('work that GitLab does later', () => {
  test.each([
    [{ json: { id: 7, path_with_namespace: 'demo/app-7', marked_for_deletion_on: '2026-01-05' } }, 'scheduled'],
    [{ json: { id: 7 } }, 'accepted'],
    [{ status: 404 }, 'accepted'],
    [{ status: 500 }, 'accepted'],
  ])('a deletion that reads back as %j is %s', async (reply, status) => {
    gitlab.on('DELETE', APP, { status: 202, json: { message: '202 Accepted' } });
    gitlab.on('GET', '/projects/:id', reply);
    expect((await server.call('project.delete', app, confirm)).data.status).toBe(status);
  });

  test.each([
    ['project.fork', {}, { id: 9, import_status: 'scheduled' }, 'still copying'],
    ['project.export_schedule', {}, { message: '202 Accepted' }, 'scheduled'],
    ['environment.stop', { environment_id: 1 }, { id: 1, state: 'stopping' }, 'not stopped yet'],
  ])('%s says that it is not done', async (id, params, reply, expected) => {
    anyWrite(reply);
    expect((await server.call(id, { ...app, ...params }, confirm)).text).toContain(expected);
  });

  test('group.transfer_project follows the project, not the group in the reply', async () => {
    gitlab.on('GET', APP, { json: { id: 7, namespace: { full_path: 'demo' } } });
    gitlab.on('POST', '/groups/ops/projects/demo%2Fapp', { status: 201, json: { id: 55, full_path: 'ops' } });
    gitlab.on('GET', '/projects/7', { json: { id: 7, namespace: { full_path: 'ops' } } });
    const { data } = await server.call('group.transfer_project', { ...app, group_id: 'ops' }, confirm);
    expect(data).toEqual({ id: 7, namespace: { full_path: 'ops' } });
  });
});

describe('export archives', () => {
  const archive = Buffer.from([0x1f, 0x8b, 0, 0xff, 0xfe]);
  const file = { path: 'copy', content_base64: archive.toString('base64') };

  test('a download is whole', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'export-'));
    const output_path = join(folder, 'app.tar.gz');
    gitlab.on('GET', `${APP}/export/download`, { bytes: archive });
    const { data } = await server.call('project.export_download', { ...app, output_path });
    const saved = await readFile(output_path).finally(() => rm(folder, { recursive: true }));
    expect([saved, data.sha256]).toEqual([archive, createHash('sha256').update(archive).digest('hex')]);
  });

  test('an import needs confirmation only to overwrite', async () => {
    anyWrite({ id: 9, import_status: 'scheduled' });
    expect((await server.call('project.import_from_file', { ...file, overwrite: true })).text).toContain(
      'would delete the project at that path',
    );
    expect(writes(gitlab)).toEqual([]);
    expect((await server.call('project.import_from_file', file)).frames.at(-1)).toMatchObject({
      progress: 5,
      total: 5,
    });
    await server.call('project.import_from_file', { ...file, overwrite: true }, confirm);
    expect(writes(gitlab)).toHaveLength(2);
  });
});

describe("what is filled in for GitLab's sake", () => {
  test.each([
    [
      'group.create',
      { name: 'Équipe Café!', parent_id: 'demo' },
      { name: 'Équipe Café!', path: 'equipe-cafe', parent_id: 4 },
    ],
    ['project.create', { name: 'a', namespace_id: 'demo' }, { name: 'a', namespace_id: 4 }],
    ['project.label_create', { ...app, name: 'a', color: 'FF0000' }, { name: 'a', color: '#FF0000' }],
    [
      'wiki.update',
      { ...app, slug: 'dir/page', content: 'x' },
      { content: 'x', title: 'dir/page', format: 'asciidoc' },
    ],
    ['project.export_schedule', { ...app, upload_url: 'https://a.example' }, { upload: { url: 'https://a.example' } }],
  ])('%s', async (id, params, body) => {
    gitlab.on('*', '*', { json: { id: 4, format: 'asciidoc' } });
    await server.call(id, params, confirm);
    expect(last().body).toEqual(body);
  });

  test.each([
    ['user.todo_list', app, '/todos', { project_id: '4' }],
    ['environment.deployment_list', app, `${APP}/deployments`, { sort: 'desc' }],
    [
      'search.code',
      { ...app, query: 'a+b', ref: 'dev' },
      `${APP}/search`,
      { scope: 'blobs', search: 'a+b', ref: 'dev' },
    ],
    ['search.issues', { group_id: 'demo', query: 'a' }, '/groups/demo/search', { scope: 'issues', search: 'a' }],
    ['search.wiki', { query: 'a' }, '/search', { scope: 'wiki_blobs', search: 'a' }],
  ])('%s', async (id, params, path, query) => {
    gitlab.on('GET', '*', (request) => ({ json: request.path === APP ? { id: 4 } : [] }));
    await server.call(id, params);
    expect([last().path, last().query]).toEqual([path, query]);
  });
});

test('project.update shows the changed settings as GitLab has them, and names those that it ignored', async () => {
  anyWrite({ id: 7, merge_method: 'ff', lfs_enabled: true });
  const { data, text } = await server.call('project.update', {
    ...app,
    merge_method: 'ff',
    merge_trains_enabled: true,
  });
  expect(data.merge_method).toBe('ff');
  expect(data).not.toHaveProperty('lfs_enabled');
  expect(text).toContain('no field merge_trains_enabled');
});

test('an invalid CI file is an answer, read from the ref that was named', async () => {
  gitlab.on('GET', `${APP}/ci/lint`, { json: { valid: false, errors: ['no visible job'], merged_yaml: '---' } });
  const { data } = await server.call('template.lint_project', { ...app, ref: 'dev' });
  expect([data, last().query]).toEqual([{ valid: false, errors: ['no visible job'] }, { content_ref: 'dev' }]);
});

describe('discover_project.resolve', () => {
  test.each([
    'http://HOST/demo/app.git',
    'HOST/demo/app',
    'git@127.0.0.1:demo/app.git\n',
    '127.0.0.1:demo/app.git',
    'ssh://git@127.0.0.1:2222/demo/app.git',
    'origin\tgit@127.0.0.1:demo/app.git (fetch)\norigin\tgit@127.0.0.1:demo/app.git (push)',
    'demo/app',
  ])('reads %j', async (remote) => {
    const remote_url = remote.replace('HOST', new URL(gitlab.url).host);
    const { data } = await server.call('discover_project.resolve', { remote_url });
    expect(data.path_with_namespace).toBe('demo/app');
  });

  test.each([
    ['git@git.example:demo/app.git', 'git.example'],
    ['git@127.0.0.1:demo/app.git git@127.0.0.1:demo/lib.git', 'names 2 projects'],
  ])('refuses %j', async (remote_url, cause) => {
    const reply = await server.call('discover_project.resolve', { remote_url });
    expect(reply).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
  });
});

test.each([
  [{ forks_count: 2 }, expect.stringContaining('unlink its forks'), 0],
  [{ forked_from_project: { id: 9 } }, expect.stringContaining('that it is a fork of'), 0],
  [{ forks_count: 0 }, expect.stringContaining('archived: true'), 1],
])('archiving a project with %j asks first only if that unlinks a fork', async (project, text, count) => {
  gitlab.on('GET', '/projects/77', { json: { id: 77, ...project } });
  gitlab.on('POST', '/projects/77/archive', { status: 201, json: { id: 77, archived: true } });
  expect([(await server.call('project.archive', { project_id: 77 })).text, writes(gitlab).length]).toEqual([
    text,
    count,
  ]);
});
