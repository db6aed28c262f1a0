// Labels, variables and protected branches: a write meets the object that was named, and exposes nothing unasked.
import { useEdition } from '../support/editions.js';
import { useEmbedded } from '../support/embedded.js';
import { fakeLabels } from '../support/handlers/labels.js';
import { fakeGroupVariables } from '../support/handlers/variables.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);
const confined = useEmbedded(gitlab, { allowedProjects: ['demo/app'] });

const app = { project_id: 1 };
const confirm = { confirm: true };

describe('labels', () => {
  let labels;
  const ids = () => labels.map(({ id }) => id);
  beforeEach(() => {
    labels = fakeLabels(gitlab, [
      { id: 1, name: 'shared', is_project_label: false },
      { id: 2, name: 'own', is_project_label: true },
      { id: 3, name: 'both', is_project_label: false },
      { id: 4, name: 'both', is_project_label: true },
      { id: 5, name: '2fa', is_project_label: true },
    ]);
  });

  test.each([
    ['delete', {}],
    ['update', { color: 'red' }],
    ['promote', {}],
  ])("project.label_%s leaves the group's label alone, with or without --allowed-projects", async (name, changes) => {
    for (const each of [server, confined]) {
      for (const label_id of ['shared', 1]) {
        const { text } = await each.call(`project.label_${name}`, { ...app, label_id, ...changes }, confirm);
        expect(text).toContain('is a label of the group');
      }
    }
    expect(writes(gitlab)).toEqual([]);
  });

  test("a project may set its own priority for the group's label", async () => {
    await server.call('project.label_update', { ...app, label_id: 'shared', priority: 1 });
    expect(writes(gitlab)).toMatchObject([{ body: { priority: 1 } }]);
  });

  test("a group's delete leaves its project's label alone", async () => {
    await server.call('group.group_label_delete', { group_id: 10, label_id: 'own' }, confirm);
    await server.call('group.group_label_delete', { group_id: 10, label_id: 'shared' }, confirm);
    expect(ids()).toEqual([2, 3, 4, 5]);
  });

  test("a name means the project's label of that name", async () => {
    expect((await server.call('project.label_get', { ...app, label_id: '2fa' })).data.id).toBe(5);
    for (const label_id of ['both', '2fa', '2nd'])
      await server.call('project.label_delete', { ...app, label_id }, confirm);
    expect(ids()).toEqual([1, 2, 3]);
  });

  test('a promotion needs confirmation', async () => {
    expect((await server.call('project.label_promote', { ...app, label_id: 'own' })).text).toContain('confirm=true');
    expect(writes(gitlab)).toEqual([]);
  });
});

describe('--allowed-projects', () => {
  const mr = { ...app, merge_request_iid: 1 };

  test.each([
    ['branch.update_protected', { ...app, branch_name: 'main', allowed_to_push: [{ group_id: 66 }] }],
    ['tag.protect', { ...app, tag_name: 'v*', allowed_to_create: [{ group_id: 66 }] }],
    ['issue.update', { ...app, issue_iid: 1, epic_id: 3 }],
    ['issue.link_delete', { ...app, issue_iid: 1, issue_link_id: 3 }],
    ['merge_request.rebase', mr],
    ['merge_request.merge', { ...mr, sha: 'a'.repeat(40), should_remove_source_branch: true }],
  ])('refuses %s where its effect is outside', async (id, params) => {
    gitlab.on('GET', /^\/(groups|projects)\/66$/, { json: { full_path: 'other', path_with_namespace: 'other/app' } });
    gitlab.on('GET', '*/merge_requests/1', { json: { iid: 1, state: 'opened', source_project_id: 66 } });
    gitlab.on('GET', '*/links/3', { json: { source_issue: { project_id: 1 }, target_issue: { project_id: 66 } } });
    expect((await confined.call(id, params, confirm)).text).toMatch(/--allowed-projects.* is outside/);
    expect(writes(gitlab)).toEqual([]);
  });
});

const db = { group_id: 10, key: 'DB' };
const inScopes = (...scopes: string[]) => scopes.map((environment_scope) => ({ key: 'DB', environment_scope }));

describe("a group's variables", () => {
  test.each([
    [{ environment_scope: 'prod' }, { licensed: false }, 'Premium'],
    [{ masked_and_hidden: true }, { hides: false }, 'did not hide'],
  ])('do not stay where GitLab drops %j', async (params, lack, cause) => {
    const stored = fakeGroupVariables(gitlab, [], lack);
    const { isError, text } = await server.call('ci_variable.group_create', { ...db, value: 'hunter22', ...params });
    expect([isError, text, stored]).toEqual([true, expect.stringContaining(cause), []]);

    const kept = fakeGroupVariables(gitlab, []);
    const { data } = await server.call('ci_variable.group_create', { ...db, value: 'hunter22', ...params });
    expect([data.warnings, kept.length]).toEqual([undefined, 1]);
  });

  test('are picked by scope', async () => {
    const stored = fakeGroupVariables(gitlab, inScopes('prod', 'test'));
    await server.call('ci_variable.group_delete', { ...db, environment_scope: 'test' }, confirm);
    expect(stored).toEqual(inScopes('prod'));
  });

  test.each(['masked', 'protected'])('lose %s only once confirmed', async (name) => {
    const [stored] = fakeGroupVariables(gitlab, [{ key: 'DB', [name]: true }]);
    const update = (options?) => server.call('ci_variable.group_update', { ...db, [name]: false }, options);
    expect([(await update()).text, stored[name]]).toEqual([expect.stringContaining('would expose'), true]);
    await update(confirm);
    expect([stored[name], (await update()).isError]).toEqual([false, false]);
  });
});

describe('on 16.0', () => {
  const old = useEdition(gitlab, '16.0.0-ee');

  test.each([
    [['prod', 'test'], { environment_scope: 'test' }],
    [['prod', 'test'], {}],
    [['prod'], { environment_scope: 'test' }],
  ])("no other scope's variable is met (%#)", async (scopes, params) => {
    fakeGroupVariables(gitlab, inScopes(...scopes), { filters: false });
    for (const [name, more] of [['get'], ['update', { value: 'x' }], ['delete']] as any) {
      const { text } = await old.call(`ci_variable.group_${name}`, { ...db, ...params, ...more }, confirm);
      expect(text).toContain('exists for "prod"');
    }
    expect(writes(gitlab)).toEqual([]);
  });

  test('the only variable with a key is deleted', async () => {
    const stored = fakeGroupVariables(gitlab, inScopes('prod'), { filters: false });
    await old.call('ci_variable.group_delete', { ...db, environment_scope: 'prod' }, confirm);
    expect(stored).toEqual([]);
  });

  test.each([
    ['ci_variable.create', { ...app, key: 'K', value: 'v', masked_and_hidden: true }, '17.4'],
    ['ci_variable.instance_update', { key: 'K', description: 'a' }, '16.8'],
    ['environment.create', { ...app, name: 'a', description: 'a' }, '17.5'],
    ['environment.deployment_merge_requests', { ...app, deployment_id: 1, order_by: 'merged_at' }, '17.2'],
    ['project.label_update', { ...app, label_id: 'a', archived: true }, '18.3'],
  ])('%s names the version that it needs', async (id, params, version) => {
    expect((await old.call(id, params)).text).toContain(`needs GitLab ${version}`);
  });
});

describe('on Community Edition', () => {
  const free = useEdition(gitlab, '18.0.0', { enterprise: false });

  test.each([
    ['branch.update_protected', { ...app, branch_name: 'main', allowed_to_push: [{ access_level: 30 }] }],
    ['branch.protect', { ...app, branch_name: 'main', code_owner_approval_required: true }],
    ['environment.deployment_approve_or_reject', { ...app, deployment_id: 1, status: 'approved' }],
    ['ci_variable.group_create', { ...db, value: 'v', environment_scope: 'prod' }],
  ])('%s names the tier that it needs', async (id, params) => {
    expect((await free.call(id, params)).text).toContain('needs GitLab Premium');
    expect(writes(gitlab)).toEqual([]);
  });
});

describe('a protected branch', () => {
  const maintainers = [{ id: 1, access_level: 40, user_id: null }];
  const rule = {
    name: 'release/*',
    allow_force_push: false,
    push_access_levels: maintainers,
    merge_access_levels: maintainers,
  };
  beforeEach(() => {
    gitlab.on('*', '*/protected_branches*', { json: rule });
    gitlab.on('GET', '*/protected_branches', { json: [rule] });
  });

  test.each([
    ['update_protected', { allow_force_push: true }, true],
    ['update_protected', { allowed_to_push: [{ access_level: 'developers' }] }, true],
    ['update_protected', { allowed_to_merge: [{ user_id: 7 }] }, true],
    ['update_protected', { code_owner_approval_required: false }, true],
    ['update_protected', { allow_force_push: false, allowed_to_push: [{ id: 1, access_level: 0 }] }, false],
    ['update_protected', { allowed_to_push: [{ access_level: 60 }, { id: 1, _destroy: true }] }, false],
    ['protect', { branch_name: '*', push_access_level: 30 }, true],
    ['protect', { branch_name: 'release/1', allow_force_push: true }, true],
    ['protect', { branch_name: 'release/1' }, false],
    ['protect', { branch_name: 'dev/*', push_access_level: 30 }, false],
  ])('%s with %j asks first: %s', async (name, params, asks) => {
    const { text } = await server.call(`branch.${name}`, { ...app, branch_name: 'release/*', ...params });
    expect([text.includes('confirm=true'), writes(gitlab).length]).toEqual([asks, asks ? 0 : 1]);
  });

  test('on a Free Enterprise Edition, a dropped switch names its tier', async () => {
    const params = { ...app, branch_name: 'release/*', code_owner_approval_required: true };
    expect((await server.call('branch.update_protected', params)).text).toMatch(/did not apply.*needs GitLab Premium/);
  });
});

describe('advice', () => {
  test('gives way to what the action knows', async () => {
    gitlab.on('PUT', '*', { status: 400, json: { message: '400 Bad request' } });
    const { text } = await server.call('environment.deployment_update', {
      ...app,
      deployment_id: 1,
      status: 'running',
    });
    expect(text).toContain('that status already');
    expect(text).not.toContain('Correct the parameters');
  });
});
