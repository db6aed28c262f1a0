// Approval rules and settings, dependencies, merge trains and iterations. The replies follow GitLab's entities.
import { unconfirmed } from '../support/unconfirmed.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const app = { project_id: 'demo/app' };
const mr = { ...app, merge_request_iid: 4 };
const APP = '/projects/demo%2Fapp';
const MR = `${APP}/merge_requests/4`;
const confirm = { confirm: true };

beforeEach(() => gitlab.on('GET', '/version', { json: { version: '18.9.0-ee', enterprise: true } }));

describe("a project's approval rule", () => {
  const rule = {
    id: 3,
    name: 'Security',
    approvals_required: 2,
    users: [
      { id: 5, username: 'Ana' },
      { id: 6, username: 'ben' },
    ],
    groups: [{ id: 9, full_path: 'demo/security' }],
    protected_branches: [{ id: 11, name: 'main' }],
    applies_to_all_protected_branches: false,
  };
  const one = { ...app, rule_id: 3 };
  const stored = (changes = {}) => gitlab.on('*', `${APP}/approval_rules/3`, { json: { ...rule, ...changes } });
  const branches = [...rule.protected_branches, { id: 12, name: 'release/*' }];
  beforeEach(() => gitlab.on('GET', `${APP}/protected_branches`, { json: branches }));

  test('takes users, groups and branches by name', async () => {
    gitlab.on('GET', '/groups/demo%2Fsecurity', { json: { id: 9 } });
    gitlab.on('POST', `${APP}/approval_rules`, { status: 201, json: rule });
    const named = { usernames: ['@ana'], group_ids: ['demo/security'], protected_branches: ['main'] };
    const { text } = await server.call('project.approval_rule_create', {
      ...app,
      name: 'Security',
      approvals_required: 2,
      ...named,
    });
    expect(writes(gitlab)[0].body).toEqual({
      name: 'Security',
      approvals_required: 2,
      usernames: ['ana'],
      group_ids: [9],
      protected_branch_ids: [11],
    });
    expect(text).not.toMatch(/did not|left/);
  });

  test('is not made for a branch that is not protected', async () => {
    const { text } = await server.call('project.approval_rule_create', {
      ...app,
      name: 'x',
      approvals_required: 1,
      protected_branches: ['dev'],
    });
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('"main", "release/*"'), []]);
  });

  test('names the users and branches that GitLab dropped', async () => {
    gitlab.on('POST', `${APP}/approval_rules`, { status: 201, json: { ...rule, protected_branches: [] } });
    const given = { usernames: ['ana', 'zed'], user_ids: [6, 77], protected_branch_ids: [99] };
    const { text } = await server.call('project.approval_rule_create', {
      ...app,
      name: 'Security',
      approvals_required: 2,
      ...given,
    });
    expect(text).toContain('left @zed, user 77 off the rule');
    expect(text).toContain('applies to every branch');
  });

  test.each([
    [{ usernames: ['ana', 'cy'] }, 'take @ben off'],
    [{ user_ids: [6] }, 'take @Ana off'],
    [{ group_ids: [] }, 'take demo/security off'],
    [{ approvals_required: 0 }, 'from 2 to 0'],
    [{ protected_branches: ['release/*'] }, 'lift the rule from "main"'],
  ])('asks before %j', async (change, danger) => {
    stored();
    const { asked } = await unconfirmed(server, 'project.approval_rule_update', { ...one, ...change });
    expect([asked, writes(gitlab)]).toEqual([expect.stringContaining(danger), []]);
  });

  test.each([{ usernames: ['ana', 'cy'], user_ids: [6] }, { approvals_required: 3 }, { protected_branches: [] }])(
    'does not ask before %j',
    async (change) => {
      stored();
      const { asked } = await unconfirmed(server, 'project.approval_rule_update', { ...one, ...change });
      expect([asked, writes(gitlab).length]).toEqual(['', 1]);
    },
  );

  test('turns off the flag under which GitLab would ignore the branches', async () => {
    stored({ applies_to_all_protected_branches: true, protected_branches: branches });
    await server.call('project.approval_rule_update', { ...one, protected_branches: ['main'] }, confirm);
    expect(writes(gitlab)[0].body).toEqual({ protected_branch_ids: [11], applies_to_all_protected_branches: false });
  });
});

test.each([
  [false, 'replace the project\'s rules "Security" on'],
  [true, ''],
])("a merge request's first rule of its own ends the project's (has its own: %s)", async (hasOwn, danger) => {
  const rules = [
    { name: 'Security', rule_type: 'regular', approvals_required: 1 },
    { name: '*.rb', rule_type: 'code_owner', approvals_required: 1 },
  ];
  gitlab.on('GET', `${MR}/approval_state`, { json: { approval_rules_overwritten: hasOwn, rules } });
  gitlab.on('POST', `${MR}/approval_rules`, { status: 201, json: { id: 1 } });
  const { asked } = await unconfirmed(server, 'merge_request.approval_rule_create', {
    ...mr,
    name: 'QA',
    approvals_required: 1,
  });
  expect([asked, writes(gitlab).length]).toEqual([expect.stringContaining(danger), hasOwn ? 1 : 0]);
});

test('a project rule that does not exist is not passed off as copied', async () => {
  gitlab.on('POST', `${MR}/approval_rules`, { status: 201, json: { id: 1, source_rule: null } });
  const rule = { ...mr, name: 'QA', approvals_required: 1, approval_project_rule_id: 99 };
  expect((await server.call('merge_request.approval_rule_create', rule, confirm)).text).toContain('nothing was copied');
});

describe('approval settings', () => {
  test.each([
    ['project.approval_config_change', 'merge_requests_author_approval', true],
    ['project.approval_config_change', 'merge_requests_disable_committers_approval', false],
    ['project.approval_config_change', 'reset_approvals_on_push', false],
    ['merge_request.approval_settings_project_update', 'retain_approvals_on_push', true],
    ['merge_request.approval_settings_project_update', 'allow_committer_approval', true],
  ])('%s asks for %s only when it is %s', async (id, name, looser) => {
    gitlab.on('*', /approval/, { status: 201, json: { [name]: !looser } });
    expect((await unconfirmed(server, id, { ...app, [name]: looser })).asked).toContain('approv');
    expect((await unconfirmed(server, id, { ...app, [name]: !looser })).asked).toBe('');
    expect(writes(gitlab).map(({ body }) => body)).toEqual([{ [name]: !looser }]);
  });

  test('a setting that the group has locked is not passed off as changed', async () => {
    gitlab.on('PUT', '*', { json: { allow_author_approval: { value: false, locked: true, inherited_from: 'group' } } });
    const { text } = await server.call(
      'merge_request.approval_settings_project_update',
      { ...app, allow_author_approval: true },
      confirm,
    );
    expect(text).toContain('allow_author_approval is still false: it is locked by the group');
  });
});

describe('dependencies', () => {
  const blocker = { ...mr, blocking_merge_request_iid: 2, blocking_project_id: 'demo/lib' };
  beforeEach(() => gitlab.on('GET', '/projects/demo%2Flib/merge_requests/2', { json: { id: 902, iid: 2 } }));

  test('a number becomes the id that GitLab takes', async () => {
    gitlab.on('POST', `${MR}/blocks`, { status: 201, json: { id: 1, blocking_merge_request: { id: 902 } } });
    await server.call('merge_request.dependency_create', blocker);
    expect(writes(gitlab)[0].body).toEqual({ blocking_merge_request_id: 902 });
  });

  test("a delete goes by the dependency's own id", async () => {
    const blocks = [{ id: 902 }, { id: 31, blocking_merge_request: { id: 902 } }];
    gitlab.on('GET', `${MR}/blocks`, { json: blocks });
    gitlab.on('DELETE', '*', { status: 204 });
    await server.call('merge_request.dependency_delete', blocker, confirm);
    const { text } = await server.call(
      'merge_request.dependency_delete',
      { ...mr, blocking_merge_request_id: 31 },
      confirm,
    );
    expect(text).toContain('does not depend on');
    expect(writes(gitlab).map(({ path, query }) => [path, query])).toEqual([[`${MR}/blocks/31`, {}]]);
  });

  describe('under --allowed-projects', () => {
    const confined = useEmbedded(gitlab, { allowedProjects: ['demo/app'] });

    test('one from outside is neither shown nor added by its id', async () => {
      const outside = { id: 902, title: 'classified', references: { full: 'other/app!2' } };
      gitlab.on('GET', `${MR}/blocks`, { json: [{ id: 31, blocking_merge_request: outside }] });
      const listed = await confined.call('merge_request.dependencies_list', mr);
      expect(listed.data.dependencies).toEqual([{ id: 31 }]);
      const { text } = await confined.call('merge_request.dependency_create', {
        ...mr,
        blocking_merge_request_id: 902,
      });
      expect([text, writes(gitlab)]).toEqual([expect.stringContaining('--allowed-projects'), []]);
    });
  });
});

describe('merge trains', () => {
  const cars = [
    { id: 1, status: 'merged', merge_request: { iid: 3 } },
    { id: 2, status: 'idle', merge_request: { iid: 4 } },
  ];

  test("an add answers with this merge request's car, not the whole train", async () => {
    gitlab.on('POST', '*', { status: 201, json: cars });
    const { data } = await server.call('merge_train.add', mr, confirm);
    expect(data).toMatchObject({ status: 'idle', merge_request: { iid: 4 } });
  });

  test('a 202 is not on the train yet, and auto_merge goes by both names', async () => {
    gitlab.on('POST', '*', { status: 202, json: cars.slice(0, 1) });
    const { data } = await server.call('merge_train.add', { ...mr, auto_merge: true }, confirm);
    expect(data.status).toBe('waiting');
    expect(writes(gitlab)[0].body).toEqual({ auto_merge: true, when_pipeline_succeeds: true });
  });

  test("a dot in the branch's name does not start a format", async () => {
    gitlab.on('GET', /merge_trains/, { json: [] });
    await server.call('merge_train.list_branch', { ...app, target_branch: 'release/1.2' });
    expect(gitlab.requests.at(-1)?.path).toBe(`${APP}/merge_trains/release%2F1%2E2`);
  });
});

test("an iteration's state is a word", async () => {
  gitlab.on('GET', `${APP}/iterations`, { json: [1, 2, 3].map((state) => ({ id: state, state })) });
  const { data } = await server.call('issue.iteration_list_project', app);
  expect(data.iterations.map(({ state }) => state)).toEqual(['upcoming', 'current', 'closed']);
});
