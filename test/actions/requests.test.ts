import { useGitLab, useServer, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useServer(gitlab, { forms: false });

const app = { project_id: 1 };
const last = () => gitlab.requests.at(-1)!;

beforeEach(() => ['POST', 'PUT'].forEach((method) => gitlab.on(method, '*', { json: { id: 1 } })));

test("a commit needs confirmation only to discard the branch's own commits", async () => {
  const actions = [{ action: 'create', file_path: 'a', content: 'a' }];
  const commit = { ...app, branch: 'topic', start_branch: 'main', commit_message: 'Add a', actions };
  expect((await server.call('repository.commit_create', { ...commit, force: 'true' })).text).toContain('would discard');
  expect(writes(gitlab)).toEqual([]);
  await server.call('repository.commit_create', { ...commit, force: false });
  await server.call('repository.commit_create', { ...commit, force: true }, { confirm: true });
  expect(writes(gitlab)).toHaveLength(2);
});

test("changing a member's expiry date keeps the role", async () => {
  gitlab.on('GET', '/groups/2/members/5', { json: { access_level: 30, member_role: { id: 8 } } });
  await server.call('group.group_member_edit', { group_id: 2, user_id: 5, expires_at: '2030-01-01' });
  expect(last().body).toEqual({ access_level: 30, member_role_id: 8, expires_at: '2030-01-01' });
});

test.each([{ pagination: 'keyset' }, { page_token: 'id_before:9' }])(
  'projects by %j are ordered by id',
  async (params) => {
    gitlab.on('GET', '/projects', { json: [] });
    await server.call('project.list', params);
    expect(last().query).toMatchObject({ pagination: 'keyset', order_by: 'id' });
  },
);

test('a filter in the link to a numbered page is no cursor', async () => {
  const link = `<${gitlab.url}/api/v4/projects?id_after=5&page=2>; rel="next"`;
  gitlab.on('GET', '/projects', { json: [], headers: { link, 'x-next-page': '2' } });
  const { pagination } = (await server.call('project.list', { id_after: 5 })).data;
  expect([pagination.next_page, pagination.next_page_token]).toEqual([2, undefined]);
});

test('a delete that GitLab answers with the object says that it is gone', async () => {
  gitlab.on('DELETE', '*', { json: { tag_name: 'v1' } });
  const { data } = await server.call('release.delete', { ...app, tag_name: 'v1' }, { confirm: true });
  expect(data).toEqual({ status: 'success', message: 'Deleted.', tag_name: 'v1' });
});

test('a small export needs no output_path', async () => {
  gitlab.on('GET', '/projects/1/export/download', { bytes: Buffer.from([0x1f, 0x8b, 0]) });
  expect((await server.call('project.export_download', app)).data).toMatchObject({
    encoding: 'base64',
    content: 'H4sA',
  });
});

test('some lines of a file that is not UTF-8 do not pass for all of it', async () => {
  gitlab.on('GET', '*', { bytes: Buffer.from('a\ncafé\nb\n', 'latin1') });
  const { data } = await server.call('repository.file_get', { ...app, file_path: 'a', start_line: 2, end_line: 2 });
  expect(data).toMatchObject({ encoding: 'base64', start_line: 2, end_line: 2 });
});

test.each([
  ['issue.link_create', { issue_iid: 1, target_project_id: 1, target_issue_iid: '#4' }, { target_issue_iid: 4 }],
  ['branch.protect', { branch_name: 'main', push_access_level: 'Maintainers' }, { push_access_level: 40 }],
  [
    'merge_request.create',
    { source_branch: 'a', target_branch: 'b', title: 't', target_project_id: 'up/stream' },
    { target_project_id: 9 },
  ],
  ['pipeline.list', { username: '@ada' }, { username: 'ada' }],
])('%s reads %j as its neighbours do', async (id, params, sent) => {
  gitlab.on('GET', '/projects/up%2Fstream', { json: { id: 9, visibility: 'private' } });
  await server.call(id, { ...app, ...params });
  expect(last().body ?? last().query).toMatchObject(sent);
});
