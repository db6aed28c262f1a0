// The filters that narrow a list, and the fields that a result has without `fields`.
import { useEdition } from '../support/editions.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const app = { project_id: 'demo/app' };

beforeEach(() => {
  gitlab.on('GET', /\/(issues|merge_requests|pipelines|deployments|todos|users|groups)$/, { json: [] });
  gitlab.on('GET', '/user', { json: { id: 9, username: 'self' } });
});

describe('on the Enterprise Edition', () => {
  const server = useEdition(gitlab, '19.3.0');

  test.each([
    [
      'issue.list',
      { ...app, assignee_username: 'me', iteration_id: 'Current' },
      { assignee_username: 'self', iteration_id: 'Current' },
    ],
    ['issue.list', { ...app, assignee_id: 'me', weight: 3 }, { assignee_id: '9', weight: '3' }],
    ['issue.list', { ...app, assignee_id: 'None', closed_by: '@me' }, { assignee_id: 'None', closed_by_id: '9' }],
    [
      'issue.list_all',
      { not: { author_username: 'me', labels: ['a', 'b'] } },
      { 'not[author_username]': 'self', 'not[labels]': 'a,b', scope: 'all' },
    ],
    [
      'merge_request.list',
      { ...app, approved: 'no', reviewer_username: '@me' },
      { approved_by_ids: 'None', reviewer_username: 'self' },
    ],
    ['merge_request.list_global', { merge_user_username: 'bob' }, { merge_user_username: 'bob', scope: 'all' }],
    ['pipeline.list', { ...app, username: 'me' }, { username: 'self' }],
    ['user.todo_list', { author: 'me' }, { author_id: '9' }],
    [
      'environment.deployment_list',
      { ...app, finished_after: '2026-03-02' },
      { finished_after: '2026-03-02', order_by: 'finished_at', status: 'success', sort: 'desc' },
    ],
  ])('%s %j', async (id, given, query) => {
    await server.call(id, given);
    // An empty list is followed by look-ups of the names in its filters.
    const isLookUp = ({ path, query }) => path === '/users' && id !== 'user.list' && (query.username ?? query.search);
    expect(gitlab.requests.findLast((request) => !isLookUp(request))!.query).toEqual(query);
  });

  test.each([
    ['user.list', { two_factor: 'disabled' }, /only for administrators/],
    ['merge_request.list', { ...app, approved_by_usernames: [...'abcdef'] }, /at most 5/],
  ])('%s %j is refused, since GitLab would drop it', async (id, given, message) => {
    expect((await server.call(id, given)).text).toMatch(message);
  });

  const mergeRequest = {
    detailed_merge_status: 'not_approved',
    reviewers: [{ username: 'bob' }],
    updated_at: '2026-03-02',
  };
  const planned = {
    epic: { iid: 3, title: 'Checkout' },
    iteration: { due_date: '2026-03-13' },
    health_status: 'at_risk',
  };
  const failed = { status: 'failed', execution_time: 1.5, recent_failures: { count: 3, base_branch: 'main' } };

  test.each([
    ['merge_request.list', {}, 'merge_requests', [mergeRequest]],
    [
      'merge_request.get',
      { merge_request_iid: 1 },
      'merge_requests/1',
      { squash: true, blocking_discussions_resolved: false },
    ],
    ['issue.get', { issue_iid: 1 }, 'issues/1', planned],
    [
      'merge_request.approval_config',
      { merge_request_iid: 1 },
      'merge_requests/1/approvals',
      { approved: false, approval_rules_left: [{ name: 'Security', rule_type: 'regular' }] },
    ],
    [
      'pipeline.test_report',
      { pipeline_id: 1 },
      'pipelines/1/test_report',
      { test_suites: [{ test_cases: [failed] }] },
    ],
  ])('%s shows what is asked of it', async (id, given, path, json) => {
    gitlab.on('GET', `/projects/:id/${path}`, { json });
    const { data } = await server.call(id, { ...app, ...given });
    expect(data.merge_requests ?? data).toEqual(json);
  });

  test('a to-do shows its URL and the start of its comment, and the whole on request', async () => {
    const comment = `@self please\n\nlook ${'x'.repeat(300)}`;
    const todo = (id: number, body: string) => ({ id, body, target: { title: 'Bug' }, target_url: `https://a/${id}` });
    gitlab.on('GET', '/todos', { json: [todo(1, comment), todo(2, 'Bug')] });
    const { data, text } = await server.call('user.todo_list');
    expect(data.todos.map(({ body }) => body)).toEqual([
      expect.stringMatching(/^@self please look x{182}…$/),
      undefined,
    ]);
    expect(text).toMatch(/\|https:\/\/a\/1/);
    expect((await server.call('user.todo_list', { fields: ['body'] })).data.todos[0].body).toBe(comment);
  });
});

describe('on an older Community Edition', () => {
  const server = useEdition(gitlab, '17.0.0', { enterprise: false });

  test.each([
    ['merge_request.list', { ...app, approved: false }, /approved: false needs .*Premium/],
    ['issue.list', { ...app, not: { iteration_title: 'One' } }, /not.iteration_title needs .*Premium/],
    ['issue.list', { ...app, closed_by: 'me' }, /needs .*17\.6/],
    ['group.list', { archived: false }, /needs .*18\.2/],
  ])('%s %j is refused, since GitLab would ignore it', async (id, given, message) => {
    expect((await server.call(id, given)).text).toMatch(message);
  });
});
