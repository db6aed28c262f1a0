import { ActionError } from 'nestjs-gitlab-mcp';
import { useEmbedded } from '../support/embedded.js';
import { useEdition } from '../support/editions.js';
import { useGitLab, writes } from '../support/server.js';
import { serveRepository } from '../edit/repository.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const app = { project_id: 'demo/app' };
const issue = { ...app, issue_iid: 1 };
const ME = { id: 9, username: 'self' };
const USERS = [
  { id: 11, username: 'alice', name: 'Alice Ng' },
  { id: 12, username: 'bob', name: 'Bob Roy' },
  { id: 13, username: '11', name: 'Eleven' },
];
const MILESTONES = [
  { id: 51, iid: 1, title: 'Sprint 4', project_id: 1 },
  { id: 52, iid: 2, title: '17', project_id: 1 },
  { id: 53, iid: 3, title: 'Twin', project_id: 1 },
  { id: 61, iid: 1, title: 'Q3', group_id: 5 },
  { id: 62, iid: 2, title: 'Twin', group_id: 5 },
];
const ENVIRONMENTS = [
  { id: 71, name: 'production', state: 'stopped' },
  { id: 72, name: 'review/fix-login', state: 'stopped' },
];

const sent = () => writes(gitlab).map(({ body }) => body);
const reads = (end: string) => gitlab.requests.filter(({ method, path }) => method === 'GET' && path.endsWith(end));

beforeEach(() => {
  gitlab.on('GET', '/user', { json: ME });
  gitlab.on('GET', '/users', ({ query: { username, search } }: any) => ({
    json: USERS.filter((user) =>
      username ? user.username === username.toLowerCase() : `${user.username} ${user.name}`.includes(search),
    ),
  }));
  gitlab.on('GET', '/projects/:id/milestones', ({ query }: any) => ({
    json: MILESTONES.filter(
      ({ title, group_id }) =>
        (query.title ?? title) === title && (!group_id || query.include_ancestors || query.include_parent_milestones),
    ),
  }));
  gitlab.on('GET', '/projects/:id/environments', ({ query }: any) => ({
    json: ENVIRONMENTS.filter(({ name }) => (query.name ?? name) === name),
  }));
  gitlab.on('PUT', '/projects/*', { json: { iid: 1 } });
  gitlab.on('POST', /\/(issues|merge_requests|members|stop)$/, { status: 201, json: { id: 1, iid: 1 } });
});
afterEach(() => expect(server.errors).toEqual([]));

describe('a name becomes an id', () => {
  test.each([
    [{ assignees: ['alice', '@Bob', 'me'] }, { assignee_ids: [11, 12, 9] }],
    [{ assignees: '@alice, @me' }, { assignee_ids: [11, 9] }],
    [{ assignees: [12, '@11'] }, { assignee_ids: [12, 13] }],
    [{ assignees: [] }, { assignee_ids: [] }],
    [{ assignees: [], assignee_ids: [4] }, { assignee_ids: [4] }],
    [{ milestone: 'Sprint 4' }, { milestone_id: 51 }],
    [{ milestone: ' sprint 4' }, { milestone_id: 51 }],
    [{ milestone: '%"Sprint 4"' }, { milestone_id: 51 }],
    [{ milestone: '17' }, { milestone_id: 52 }],
    [{ milestone: 'Q3' }, { milestone_id: 61 }],
    [{ milestone: '' }, { milestone_id: 0 }],
  ])('%j', async (given, body) => {
    await server.call('issue.update', { ...issue, ...given });
    expect(sent()).toEqual([body]);
  });

  test.each([
    ['environment.stop', { environment_id: 'review/fix-login' }, /environments\/72\/stop$/],
    ['environment.stop', { environment_id: 71 }, /environments\/71\/stop$/],
    ['project.milestone_update', { milestone: 'Twin', state_event: 'close' }, /milestones\/53$/],
    ['project.member_edit', { user_id: 'me', access_level: 'Guest' }, /members\/9$/],
  ])('in the path of %s %j', async (id, given, path) => {
    await server.call(id, { ...app, ...given }, { confirm: true });
    expect(writes(gitlab).map((request) => request.path)).toEqual([expect.stringMatching(path)]);
  });

  test('inside an entry of a list', async () => {
    gitlab.on('POST', '/projects/:id/protected_tags', { status: 201, json: { name: 'v*' } });
    await server.call('tag.protect', { ...app, tag_name: 'v*', allowed_to_create: [{ user: 'bob' }] });
    expect(sent()).toEqual([{ name: 'v*', allowed_to_create: [{ user_id: 12 }] }]);
  });

  test('different parameters are looked up side by side, and the first one that fails is named', async () => {
    const [users, milestones] = ['/users', '/projects/:id/milestones'].map((route) => gitlab.hold('GET', route));
    const call = server.call('issue.update', { ...issue, assignees: ['nobody'], milestone: 'Never' });
    await Promise.all([users.arrived, milestones.arrived]);
    milestones.release();
    users.release();
    expect([(await call).text, sent()]).toEqual([expect.stringMatching(/username "nobody"/), []]);
  });

  test('a user whom GitLab drops is reported', async () => {
    gitlab.on('PUT', '/projects/*', { json: { iid: 1, assignees: [] } });
    expect((await server.call('issue.update', { ...issue, assignees: ['bob'] })).text).toMatch(/did not apply/);
  });
});

test.each([
  ['issue.update', { issue_iid: 1, assignees: ['bob', 'alicia'] }, /username "alicia". Did you mean "alice"\?/],
  ['issue.create', { title: 't', assignees: ['Bob Roy'] }, /Did you mean "bob"\?/],
  ['issue.update', { issue_iid: 1, milestone: 'Sprint4' }, /No milestone .* Did you mean "Sprint 4"\?/],
  ['issue.update', { issue_iid: 1, milestone: '%17' }, /No milestone here is called "%17"/],
  ['issue.update', { issue_iid: 1, milestone: 'Twin' }, /Several .*milestone_id: 53 .*milestone_id: 62/],
  ['issue.update', { issue_iid: 1, milestone: 'Q3', milestone_id: 4 }, /cannot be used together/],
  ['issue.update', { issue_iid: 1, assignees: ['bob'], assignee_id: 4 }, /cannot be used together/],
  ['project.milestone_delete', { milestone: 'Q3' }, /No project milestone here is called "Q3"/],
  ['environment.delete', { environment_id: 'live' }, /There are: "production", "review\/fix-login"/],
  ['project.member_add', { user_id: 'bob', access_level: 'develper' }, /Did you mean "developer"\?/],
  ['interactive.issue_create', { assignees: ['nobody'] }, /No user has the username "nobody"/],
])('%s %j is refused before any write', async (id, given, message) => {
  const { isError, text } = await server.call(id, { ...app, ...given }, { confirm: true });
  expect([isError, text, sent()]).toEqual([true, expect.stringMatching(message), []]);
});

describe('in a batch', () => {
  const each = Array.from({ length: 60 }, (_, index) => ({ issue_iid: index + 1 }));
  const triage = { action: 'issue.update', params: { ...app, assignees: ['alice'], milestone: 'Q3' } };

  test('each name is looked up once', async () => {
    await server.call('batch.run', { ...triage, each });
    expect(sent()).toEqual(each.map(() => ({ assignee_ids: [11], milestone_id: 61 })));
    expect([reads('/users').length, reads('/milestones').length]).toEqual([1, 1]);
  });

  test('an unknown name in the last item stops all', async () => {
    const { text } = await server.call('batch.run', { ...triage, each: [...each, { issue_iid: 61, milestone: 'Q4' }] });
    expect([text, sent()]).toEqual([expect.stringMatching(/No item was run.\nItem 61: No milestone/), []]);
  });
});

describe('a merge request', () => {
  const opening = { ...app, source_branch: 'topic', title: 'Fix it' };

  test('targets the default branch, as a draft with reviewers', async () => {
    gitlab.on('GET', '/projects/:id', { json: { default_branch: 'trunk' } });
    await server.call('merge_request.create', { ...opening, draft: true, reviewers: 'bob' });
    expect(sent()).toEqual([
      { source_branch: 'topic', target_branch: 'trunk', title: 'Draft: Fix it', reviewer_ids: [12] },
    ]);
    const { text } = await server.call('merge_request.create', { ...opening, source_branch: 'trunk' });
    expect(text).toMatch(/"trunk" is the default branch/);
  });

  test("from a fork takes the upstream's default branch and milestone", async () => {
    gitlab.on('GET', '/projects/:id', ({ path }) => ({
      json: { visibility: 'public', default_branch: path.endsWith('/8') ? 'upstream' : 'own' },
    }));
    await server.call('merge_request.create', { ...opening, target_project_id: 8, milestone: 'Q3' });
    expect(sent()).toMatchObject([{ target_branch: 'upstream', milestone_id: 61 }]);
    expect(reads('/milestones')).toMatchObject([{ path: '/projects/8/milestones' }]);
  });

  test.each([
    ['Fix it', { draft: true }, 'Draft: Fix it'],
    ['[Draft] Fix it', { draft: true }, '[Draft] Fix it'],
    ['draft: (Draft) Fix the draft: part', { draft: false }, 'Fix the draft: part'],
    ['Draft: Old', { draft: true, title: 'New' }, 'Draft: New'],
  ])('titled %j is updated with %j', async (stored, given, title) => {
    gitlab.on('GET', '/projects/:id/merge_requests/1', { json: { title: stored } });
    await server.call('merge_request.update', { ...app, merge_request_iid: 1, ...given });
    expect(sent()).toEqual([{ title }]);
  });

  test('of an edit has its names checked before the commit', async () => {
    const { mergeRequests } = serveRepository(gitlab, { a: 'one' });
    const edits = [{ file_path: 'a', old_text: 'one', new_text: 'two' }];
    const edit = (merge_request: object) =>
      server.call('repository.edit', {
        ...app,
        branch: 't',
        start_branch: 'main',
        commit_message: 'm',
        edits,
        merge_request,
      });

    expect([(await edit({ reviewers: ['nobody'] })).isError, sent()]).toEqual([true, []]);
    await edit({ reviewers: ['bob'], assignees: ['me'], milestone: '17', draft: true });
    expect(mergeRequests).toMatchObject([
      { title: 'Draft: m', reviewer_ids: [12], assignee_ids: [9], milestone_id: 52 },
    ]);
  });

  test('of a wizard shows the names, and sends the ids', async () => {
    const answers = [{ source_branch: 'topic' }, { title: 'Fix it' }, {}, { confirmed: true }];
    const asked = [];
    const answer = ({ message }) => ({ action: 'accept', content: answers[asked.push(message) - 1] });
    await server.call('interactive.mr_create', { ...app, reviewers: ['bob'], milestone: '17' }, { answer });
    expect(asked.at(-1)).toMatch(/the default branch\n.*Reviewers.*: bob\n.*Milestone.*: 17/);
    expect(sent()).toMatchObject([{ target_branch: 'main', reviewer_ids: [12], milestone_id: 52 }]);
  });
});

test('a role is sent as its number, and shown by both', async () => {
  gitlab.on('POST', '/projects/:id/members', ({ body }: any) => ({ status: 201, json: { id: 12, ...body } }));
  const { data } = await server.call('project.member_add', { ...app, user_id: 'bob', access_level: 'Maintainers' });
  expect(sent()).toEqual([{ user_id: 12, access_level: 40 }]);
  expect(data).toMatchObject({ access_level: 40, role: 'maintainer' });
});

describe('under --allowed-projects', () => {
  const confined = useEmbedded(gitlab, { allowedProjects: ['demo/app'] });

  test('names are found inside, and nothing is read of a project outside', async () => {
    await confined.call('issue.update', { ...issue, assignees: ['me', 'bob'], milestone: 'Q3' });
    expect(sent()).toEqual([{ assignee_ids: [9, 12], milestone_id: 61 }]);
    const { isError } = await confined.call('issue.update', { ...issue, project_id: 'other/app', milestone: 'Q4' });
    expect([isError, reads('/milestones').length]).toEqual([true, 1]);
  });
});

describe("an application's hook", () => {
  const seen = [];
  const around = ({ action, input }, proceed) => {
    if (input.project_id === 'demo/secret') throw new ActionError('refused', 'Not this one.');
    if (action.id === 'issue.update') seen.push({ ...input });
    return proceed();
  };
  const guarded = useEmbedded(gitlab, { hooks: [{ around }] });

  test('sees the ids', async () => {
    await guarded.call('issue.update', { ...issue, assignees: ['bob'] });
    expect(seen).toEqual([{ ...issue, assignee_ids: [12] }]);
  });

  test('refuses before a near match is told, in a batch too', async () => {
    const params = { project_id: 'demo/secret', issue_iid: 1, milestone: 'Sprint' };
    const single = await guarded.call('issue.update', params);
    const batch = await guarded.call('batch.run', { action: 'issue.update', each: [params] });
    for (const { text } of [single, batch]) expect(text).toMatch(/^(?!.*Sprint 4).*Not this one/s);
  });
});

describe('on GitLab 16.0', () => {
  const old = useEdition(gitlab, '16.0.0');

  test('an inherited milestone is found', async () => {
    await old.call('issue.update', { ...issue, milestone: 'Q3' });
    expect(reads('/milestones')[0].query).toMatchObject({ include_parent_milestones: 'true' });
    expect(sent()).toEqual([{ milestone_id: 61 }]);
  });
});
