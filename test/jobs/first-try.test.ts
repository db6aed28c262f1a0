// Calls as a model writes them before it has read the schema, on the demo's company.
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab({ demo: true });
const server = useEmbedded(gitlab);
const withDefault = useEmbedded(gitlab, { defaultProject: 'demo/app' });

const shop = { project_id: 'platform/shop' };
const attempt = (action: string, params: object) => server.call(action, { ...shop, ...params });
async function call(action: string, params: object = {}) {
  const { isError, text, data } = await attempt(action, params);
  if (isError) throw new Error(`${action}: ${text}`);
  return data;
}
const usernames = (people) => people.map(({ username }) => username).sort();

describe('another name for a parameter', () => {
  test.each([
    ['branch.create', { branch: 'release/2.3', ref: 'v2.3.0' }, { name: 'release/2.3' }],
    ['issue.update', { iid: 1, state: 'Closed' }, { iid: 1, state: 'closed' }],
    ['issue.update', { iid: 109, state: 'open' }, { state: 'opened' }],
    ['project.milestone_update', { milestone: 'Sprint 13', state: 'active' }, { state: 'active' }],
    ['issue.create', { title: 't', assignee: 'tester' }, { assignees: [{ username: 'tester' }] }],
    ['issue.list', { assignee: 'backend-dev', state: 'closed' }, { issues: [{ iid: 110 }] }],
    ['issue.list', { iteration: 'Sprint 14', limit: 1 }, { issues: [{ milestone: { title: 'Sprint 14' } }] }],
    ['issue.list', { iteration: 'Current', limit: 1 }, { issues: [{ milestone: { title: 'Sprint 14' } }] }],
    ['project.member_edit', { user_id: 'tester', role: 'maintainer' }, { role: 'maintainer' }],
    [
      'repository.file_get',
      { path: 'src/coupons.ts', branch: 'coupons' },
      { content: expect.stringMatching(/coupon/) },
    ],
    ['repository.file_history', { file_path: 'src/coupons.ts', ref: 'coupons' }, { pagination: { page: 1 } }],
    [
      'repository.file_blame',
      { file_path: 'README.md', start_line: 2, end_line: 2 },
      { ranges: [{ start_line: 2, lines: [expect.any(String)] }] },
    ],
    ['wiki.update', { slug: 'releasing', edits: [{ old_string: 'tag the', new_string: 'x' }] }, { slug: 'Releasing' }],
  ])('%s takes %j', async (action, params, result) => expect(await call(action, params)).toMatchObject(result));

  test.each([
    ['issue.update', { iid: 1, issue_iid: 2, title: 't' }, 'iid'],
    ['project.update', { file_path: 'README.md' }, 'file_path'],
    ['issue.update', { issue_iid: 1, label: 'idea' }, 'label'],
    ['branch.create', { branch: 'a', branch_name: 'b', ref: 'main' }, 'branch'],
    ['issue.work_item_update', { project_id: 30, work_item_iid: 1, title: 't' }, 'project_id'],
  ])('%s does not guess at %j', async (action, params, name) => {
    expect((await attempt(action, params)).text).toContain(`Unknown parameter "${name}"`);
    expect(writes(gitlab)).toEqual([]);
  });

  test('url names the object', async () => {
    const { data } = await server.call('merge_request.get', { url: `${gitlab.url}/platform/shop/-/merge_requests/8` });
    expect(data.title).toBe('Add coupon codes');
  });
});

describe('an action that calls its project project_path', () => {
  const asked = () => JSON.stringify(gitlab.requests.filter(({ path }) => path.includes('graphql')));
  const rules = { action: 'branch.rule_list' };

  test.each([
    ['branch.rule_list', {}, 'demo/app'],
    ['branch.rule_list', shop, 'platform/shop'],
    ['batch.run', { params: shop, each: [rules] }, 'platform/shop'],
    ['batch.run', { params: shop, each: [{ ...rules, project_id: 'platform/tools/cli' }] }, 'platform/tools/cli'],
    ['batch.run', { params: shop, each: [{ action: 'issue.work_item_get', iid: 1 }] }, 'platform/shop'],
  ])('%s with %j asks about %s', async (action, params, project) => {
    await withDefault.call(action, params);
    expect(asked()).toContain(project);
  });

  test("a batch does not put the default project in place of a shared one that an item can't take", async () => {
    const each = [{ issue_iid: 1 }, { action: 'issue.work_item_update', work_item_iid: 1, title: 't' }];
    const { text } = await withDefault.call('batch.run', { action: 'issue.get', params: { project_id: 30 }, each });
    expect(text).toMatch(/No item was run.\nItem 2: Unknown parameter "project_id"/);
  });
});

test('a project without its group gets the paths offered', async () => {
  expect((await attempt('issue.list', { project_id: 'shop' })).text).toContain('Did you mean "platform/shop"?');
  expect((await attempt('issue.get', { issue_iid: 9999 })).text).not.toContain("project's path");
});

describe('an empty list', () => {
  test.each([
    ['issue.list', { labels: 'featur' }, 'Did you mean "feature"?'],
    ['merge_request.list', { reviewer_username: 'backend' }, 'Did you mean "backend-dev"?'],
  ])('of %s with %j names the filter that nothing has', async (action, params, note) =>
    expect((await call(action, params)).warnings).toEqual([expect.stringContaining(note)]),
  );

  test.each([
    [{ milestone: 'sprint 14' }, { milestone: 'Sprint 14' }],
    [
      { labels: 'Bug', page: 2 },
      { labels: 'bug', page: 2 },
    ],
    [
      { labels: 'Bug', count_by: 'state' },
      { labels: 'bug', count_by: 'state' },
    ],
  ])('is read again with the right case of %j', async (typed, clean) =>
    expect(await call('issue.list', typed)).toEqual({
      ...(await call('issue.list', clean)),
      warnings: [expect.stringContaining('was read as')],
    }),
  );

  test('has no warning if every name is right, or cannot be checked', async () => {
    const params = { milestone: 'None', labels: ['bug', 'area::*'], author_username: 'newcomer' };
    expect((await call('issue.list', params)).warnings).toBeUndefined();
    gitlab.on('GET', '/projects/:id/labels', { status: 403, json: {} });
    expect((await call('issue.list', { labels: 'Bug' })).warnings).toBeUndefined();
  });
});

test('adding or removing a person keeps the others', async () => {
  const change = { merge_request_iid: 8, add_reviewers: 'tester, reviewer', remove_reviewers: '@maintainer' };
  const { reviewers, warnings } = await call('merge_request.update', change);
  expect([usernames(reviewers), warnings]).toEqual([['reviewer', 'tester'], undefined]);
  const assigned = async (params) => usernames((await call('issue.update', { issue_iid: 1, ...params })).assignees);
  expect(await assigned({ add_assignees: ['tester'] })).toEqual(['demo', 'tester']);
  expect(await assigned({ remove_assignees: ['me', 'tester'] })).toEqual([]);
  await expect(assigned({ assignees: ['me'], add_assignees: ['tester'] })).rejects.toThrow('Give one of them');
});

test('in a batch, a failed reply stops what follows on its thread and the merge request, but no other thread', async () => {
  const mergeRequest = { ...shop, merge_request_iid: 8 };
  const { discussions } = await call('mr_review.discussion_list', { ...mergeRequest, unresolved: true });
  const { data } = await server.call('batch.run', {
    action: 'mr_review.discussion_reply',
    params: { ...mergeRequest, body: 'Done.' },
    each: [
      ...['0'.repeat(40), discussions[0].id, '0'.repeat(40), discussions[1].id].map((id) => ({ discussion_id: id })),
      { action: 'merge_request.approve' },
    ],
  });
  expect(data).toMatchObject({ succeeded: 2, failed: 1, not_tried: 2, unfinished: 'Items 1, 3, 5' });
});

test('an edit with a merge request starts its branch, and a later one adds to it', async () => {
  const edit = (old_text: string, new_text: string, more: object) =>
    attempt('repository.edit', {
      branch: 'port',
      commit_message: 'Move the port',
      edits: [{ file_path: 'README.md', old_text, new_text }],
      ...more,
    });
  expect((await edit('3000', '3001', {})).text).toContain('A new branch needs start_branch');
  const { data } = await edit('3000', '3001', { merge_request: { labels: 'bug' } });
  expect(data.warnings).toEqual(['The branch "port" is new, and starts from "main".']);
  expect((await edit('3001', '3002', { merge_request: {} })).data.merge_request.created).toBe(false);
  expect((await call('merge_request.get', { iid: data.merge_request.iid })).labels).toEqual(['bug']);
});

test('matches on one line are shown once', async () => {
  const { text } = await attempt('issue.update', { issue_iid: 108, edits: { old_text: 'e', new_text: 'x' } });
  expect(text.match(/Agreed/g)).toHaveLength(1);
});

test('variables are taken by name, and one key and value still as one variable', async () => {
  await call('pipeline.create', { ref: 'main', variables: { DEPLOY: '1', TO: 'eu' } });
  await call('pipeline.create', { ref: 'main', variables: { key: 'A', value: 'b' } });
  expect(writes(gitlab).map(({ body }: any) => body.variables.map(({ key, value }) => `${key}=${value}`))).toEqual([
    ['DEPLOY=1', 'TO=eu'],
    ['A=b'],
  ]);
});

test('a schedule is named by its description', async () => {
  const paused = await call('pipeline.schedule_update', { schedule_id: 'test main', active: false });
  expect(paused).toMatchObject({ id: 3501, active: false });
});

test('a link stays in the project unless told otherwise', async () => {
  await call('issue.link_create', { issue_iid: 3, target_issue_iid: 4 });
  expect(JSON.stringify(await call('issue.link_list', { issue_iid: 4 }))).toContain('"iid":3');
});

test('text is attached as it is', async () => {
  const { url } = await call('project.upload', { filename: 'run.log', content: 'Größe: 1\n' });
  expect((await call('project.upload_get', { url })).content).toBe('Größe: 1\n');
});

test("a snippet's address names it", async () => {
  const snippet = { title: 'Query', content: 'select 1' };
  const { web_url } = await call('snippet.project_create', snippet);
  const own = (await server.call('snippet.create', { ...snippet, content: 'select 2' })).data;
  const read = async (action, params) => (await server.call(action, params)).data.content;
  expect(await read('snippet.project_content', { project_id: web_url })).toBe('select 1');
  expect(await read('snippet.project_content', { snippet_id: web_url })).toBe('select 1');
  expect(await read('snippet.content', { snippet_id: own.web_url })).toBe('select 2');
  expect(await read('snippet.content', { snippet_id: `$${own.id}` })).toBe('select 2');
  expect((await server.call('snippet.get', { snippet_id: `http://other.test/-/snippets/${own.id}` })).isError).toBe(
    true,
  );
});

test('fields adds a person by name, and no null but those asked for', async () => {
  const { issues } = await call('issue.list', { iids: [107], fields: ['author', 'due_date'] });
  expect(issues[0]).toMatchObject({ due_date: null });
  expect(issues[0].author).toEqual({ username: 'support' });
  expect(issues[0]).not.toHaveProperty('milestone');
});
