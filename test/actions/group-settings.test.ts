// Boards, hooks, protections, sharing and the like. The replies follow GitLab's handlers and entities.
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const app = { project_id: 1 };
const team = { group_id: 20 };
const yes = { confirm: true };
const sent = () => writes(gitlab).map(({ body }) => body);
const reply = (method: string, json: unknown, status = 200) => gitlab.on(method, '*', { status, json });
const version = (number: string) => gitlab.on('GET', '/version', { json: { version: number, enterprise: true } });

/** The call asks in these words, and writes nothing. */
async function expectQuestion(id: string, params: object, words: string) {
  const { text } = await server.call(id, params, { answer: () => ({ action: 'decline' }) });
  expect(writes(gitlab)).toEqual([]);
  expect(text).toContain(words);
}

beforeEach(() => version('19.3.0-ee'));

describe('boards', () => {
  test('a column is made for the label of exactly that name', async () => {
    gitlab.on('GET', '/groups/20/labels', {
      json: [
        { id: 4, name: 'Not Doing' },
        { id: 5, name: 'Doing' },
      ],
    });
    reply('POST', { id: 9, position: 0, label: { id: 5, name: 'Doing' } }, 201);
    const { data } = await server.call('group.group_board_create_list', { ...team, board_id: 3, label_id: 'Doing' });
    expect(sent().map(({ label_id }: any) => Number(label_id))).toEqual([5]);
    expect(data).toEqual({ id: 9, position: 0, label: { name: 'Doing' } });
  });

  test('a 201 with an unsaved board is a failure', async () => {
    reply('POST', { id: null, name: 'x'.repeat(256), lists: [] }, 201);
    const { isError, text } = await server.call('project.board_create', { ...app, name: 'x'.repeat(256) });
    expect([isError, text]).toEqual([true, expect.stringContaining('did not create the board')]);
  });

  test('a scope that the licence drops is named', async () => {
    reply('PUT', { id: 3, name: 'Dev', lists: [] });
    const { text } = await server.call('project.board_update', { ...app, board_id: 3, labels: ['bug'] });
    expect(text).toMatch(/labels is not in the reply.*Premium/);
  });
});

describe('webhooks', () => {
  const hook = { id: 3, url: 'https://chat.example/T1/hush', custom_headers: [{ key: 'Authorization' }] };
  const one = { ...team, hook_id: 3 };

  test("a group's hook shows its headers' names, and not its URL's path", async () => {
    gitlab.on('GET', '/groups/20/hooks/3', { json: { ...hook, member_events: true } });
    const { data, text } = await server.call('group.hook_get', one);
    expect(data).toMatchObject({ events: ['member_events'], custom_header_keys: ['Authorization'] });
    expect(text).not.toContain('hush');
  });

  test("a new URL for a group's hook asks about what it erases", async () => {
    gitlab.on('GET', '/groups/20/hooks/3', { json: hook });
    await expectQuestion('group.hook_edit', { ...one, url: 'https://b.example' }, 'secret token, custom headers');
  });

  test('headers and URL variables are sent as GitLab takes them', async () => {
    reply('POST', hook, 201);
    const secrets = { url_variables: { path: 'hush' }, custom_headers: { Authorization: 'Bearer hush' } };
    await server.call('group.hook_add', { ...team, url: 'https://a.example/{path}', ...secrets }, yes);
    expect(sent()).toMatchObject([
      {
        url_variables: [{ key: 'path', value: 'hush' }],
        custom_headers: [{ key: 'Authorization', value: 'Bearer hush' }],
      },
    ]);
  });

  test('deliveries show no URL or header, whatever fields are asked for', async () => {
    const log = { id: 8, url: hook.url, request_headers: { Authorization: 'hush' }, response_status: '500' };
    gitlab.on('GET', '/groups/20/hooks/3/events', { json: [log] });
    const { data } = await server.call('group.hook_deliveries', { ...one, fields: ['*'], max_rows: 100 });
    expect(data.deliveries).toEqual([{ id: 8, response_status: '500' }]);
    expect(gitlab.requests.at(-1)?.query.per_page).toBe('20');
  });

  test.each([
    [200, false],
    [500, true],
  ])('a resent event that the receiver answers with %d', async (response_status, fails) => {
    reply('POST', { response_status }, 201);
    const { isError, text } = await server.call('group.hook_resend_event', { ...one, hook_log_id: 8 });
    expect([isError, text]).toEqual([fails, expect.stringContaining(`${response_status}`)]);
  });
});

test("editing a group's wiki page keeps its format and folder", async () => {
  gitlab.on('GET', '/groups/20/wikis/*', { json: { slug: 'a/b', title: 'b', format: 'org', content: 'old' } });
  reply('PUT', { slug: 'a/b', title: 'b', format: 'org' });
  await server.call('group.wiki_edit', { ...team, slug: 'a/b', content: 'new' });
  expect(sent()).toEqual([{ title: 'a/b', format: 'org', content: 'new' }]);
});

describe("a group's protected branches", () => {
  test("a rule that is looser than a project's usual one asks first", () =>
    expectQuestion(
      'group.protected_branch_protect',
      { ...team, name: 'main', allowed_to_push: [{ access_level: 30 }] },
      'let more people push and let more people merge on "main" in every project',
    ));

  test("a rule for maintainers asks too, since a project's may admit no one", () =>
    expectQuestion('group.protected_branch_protect', { ...team, name: 'main' }, 'even where it has a stricter rule'));

  test('a rule that admits no one is made at once', async () => {
    gitlab.on('GET', '/groups/20/protected_branches', { json: [] });
    reply('POST', { name: 'main' }, 201);
    await server.call('group.protected_branch_protect', {
      ...team,
      name: 'main',
      push_access_level: 0,
      merge_access_level: 0,
    });
    expect(sent()).toHaveLength(1);
  });

  test("a project's rule asks before it loosens the group's of the same name", () => {
    gitlab.on('GET', '/projects/1/protected_branches', {
      json: [{ name: 'main', inherited: true, push_access_levels: [{ access_level: 0 }] }],
    });
    return expectQuestion('branch.protect', { ...app, branch_name: 'main' }, 'let more people push');
  });

  test('a removed rule is not shown as if it stood', async () => {
    reply('DELETE', { id: 1, name: 'main', allow_force_push: false });
    const { data } = await server.call('group.protected_branch_unprotect', { ...team, branch: 'main' }, yes);
    expect(Object.keys(data)).toEqual(['status', 'message']);
  });
});

describe('protected environments', () => {
  const stored = {
    name: 'production',
    deploy_access_levels: [{ id: 1, access_level: 40, user_id: null, group_id: null }],
    approval_rules: [{ id: 2, access_level: null, user_id: null, group_id: 30, required_approvals: 2 }],
  };
  const production = { ...app, environment: 'production' };
  beforeEach(() => {
    gitlab.on('GET', '/projects/1/protected_environments/production', { json: stored });
    for (const method of ['POST', 'PUT']) reply(method, stored);
  });

  test('an approver whom GitLab leaves out is named', async () => {
    const approval_rules = [{ group_id: 30 }, { user_id: 8 }];
    const { text } = await server.call('environment.protected_protect', { ...app, name: 'production', approval_rules });
    expect(sent()).toEqual([{ name: 'production', approval_rules, deploy_access_levels: [{ access_level: 40 }] }]);
    expect(text).toContain('left out user_id 8 in approval_rules,');
  });

  test.each([
    [{ id: 2, required_approvals: 3 }, 3],
    [{ id: 2, group_id: 30 }, 2],
  ])('a change of a rule keeps what it does not name (%j)', async (change, required_approvals) => {
    await server.call('environment.protected_update', { ...production, approval_rules: [change] });
    expect(sent()).toEqual([{ approval_rules: [{ id: 2, group_id: 30, required_approvals }] }]);
  });

  test.each([
    [{ deploy_access_levels: [{ access_level: 'developer' }] }, 'more people deploy'],
    [{ deploy_access_levels: [{ user_id: 8 }] }, 'more people deploy'],
    [{ approval_rules: [{ id: 2, _destroy: true }] }, 'easier to approve'],
    [{ approval_rules: [{ id: 2, required_approvals: 1 }] }, 'easier to approve'],
    [{ approval_rules: [{ id: 2, group_inheritance_type: 1 }] }, 'easier to approve'],
  ])('%j asks first', (changes, words) =>
    expectQuestion('environment.protected_update', { ...production, ...changes }, words),
  );
});

describe('push rules', () => {
  test('a project without any says so', async () => {
    gitlab.on('GET', '/projects/1/push_rule', { text: 'null', headers: { 'content-type': 'application/json' } });
    expect((await server.call('project.push_rule_get', app)).data).toEqual({
      message: 'This project has no push rules.',
    });
  });

  test('only turning off a check that is on asks first', async () => {
    const rules = { id: 1, branch_name_regex: '^feat/', member_check: false };
    gitlab.on('GET', '/projects/1/push_rule', { json: rules });
    reply('PUT', rules);
    await expectQuestion(
      'project.push_rule_edit',
      { ...app, branch_name_regex: '', member_check: false },
      'stop checking branch_name_regex.',
    );
    await server.call('project.push_rule_edit', { ...app, member_check: false });
    expect(sent()).toEqual([{ member_check: false }]);
  });
});

test("secret push protection is set in a group's projects, but for those named by path", async () => {
  reply('PUT', { secret_push_protection_enabled: true, errors: [] });
  const { data } = await server.call('group.security_settings_update', {
    ...team,
    secret_push_protection_enabled: true,
    projects_to_exclude: ['demo/app', 2],
  });
  expect([sent(), data.status]).toEqual([
    [{ secret_push_protection_enabled: true, projects_to_exclude: [1, 2] }],
    'scheduled',
  ]);
});

test.each([
  ['project.security_settings_update', { ...app, secret_push_protection_enabled: false }, 'hold secrets'],
  ['group.ldap_link_add', { ...team, provider: 'ldapmain', cn: 'dev', group_access: 30 }, 'remove the LDAP users'],
  ['group.saml_link_add', { ...team, saml_group_name: 'dev', access_level: 30 }, 'remove members'],
  ['group.ssh_cert_create', { ...team, title: 'CA', key: 'ssh-ed25519 AAAA' }, 'trust that key'],
  ['group.group_import_file', { name: 'A', path: 'a', content_base64: 'H4sA' }, 'may be public'],
])('%s asks first', expectQuestion);

test('sharing a group takes a path, and shows the new link alone', async () => {
  const link = { group_id: 22, group_full_path: 'archive', group_access_level: 30, expires_at: '2030-01-01' };
  reply('POST', { id: 20, runners_token: 'hush', shared_with_groups: [{ group_id: 5 }, link] }, 201);
  const share = { ...team, shared_group_id: 'archive', group_access: 'developer', expires_at: '2030-01-01' };
  const { data } = await server.call('group.share_with_group', share);
  expect(sent()).toEqual([{ group_id: 22, group_access: 30, expires_at: '2030-01-01' }]);
  expect(data).toEqual({ ...link, group_role: 'developer' });
});

test.each([
  [22, true],
  [5, false],
])('a 204 to ending a share is checked against the group (still shared with %d)', async (group_id, fails) => {
  gitlab.on('DELETE', '/groups/20/share/22', { status: 204 });
  gitlab.on('GET', '/groups/20', { json: { id: 20, shared_with_groups: [{ group_id }] } });
  const { isError, text } = await server.call('group.unshare_from_group', { ...team, shared_group_id: 22 }, yes);
  expect([isError, text.includes('still shared')]).toEqual([fails, fails]);
});

test('a group without LDAP links has an empty list, and a missing group is an error', async () => {
  gitlab.on('GET', '/groups/20/ldap_group_links', { status: 404, json: { message: 'No linked LDAP groups found' } });
  expect((await server.call('group.ldap_link_list', team)).data).toEqual({ links: [] });
  expect((await server.call('group.ldap_link_list', { group_id: 404 })).isError).toBe(true);
});

test("an epic's label history is read by the epic's id, not its number", async () => {
  gitlab.on('GET', '/groups/20/epics/3', { json: { id: 903, iid: 3 } });
  gitlab.on('GET', '/groups/20/epics/903/resource_label_events', { json: [{ id: 1, action: 'add' }] });
  const { data } = await server.call('group.event_epic_label_list', { ...team, epic_iid: 3 });
  expect(data.events).toEqual([{ id: 1, action: 'add' }]);
});

test('burndown events come in the order of time', async () => {
  const [early, late] = ['2026-03-01T09:00:00Z', '2026-03-05T09:00:00Z'].map((created_at) => ({ created_at }));
  gitlab.on('GET', '/projects/1/milestones', { json: [{ id: 907, iid: 3 }] });
  gitlab.on('GET', '/projects/1/milestones/907/burndown_events', { json: [late, early] });
  expect((await server.call('project.milestone_burndown', { ...app, milestone_iid: 3 })).data.events).toEqual([
    early,
    late,
  ]);
});

test("one relation's export status is a row, with its state in words", async () => {
  gitlab.on('GET', '/groups/20/export_relations/status', { json: { relation: 'labels', status: -1 } });
  const { data } = await server.call('group.group_relations_list_status', { ...team, relation: 'labels' });
  expect(data.relations).toEqual([{ relation: 'labels', status: 'failed' }]);
});

test('an import into a private group needs no question', async () => {
  gitlab.on('GET', '/groups/corp', { json: { id: 20, full_path: 'corp', visibility: 'private' } });
  reply('POST', { message: '202 Accepted' }, 202);
  const { data } = await server.call('group.group_import_file', {
    name: 'A',
    path: 'a',
    parent_id: 'corp',
    content_base64: 'H4sA',
  });
  expect(data).toMatchObject({ status: 'scheduled', full_path: 'corp/a' });
});

test('an avatar that the reply lacks is not called stored', async () => {
  const logo = { ...team, filename: 'logo.png', content_base64: 'aGk=' };
  reply('PUT', { id: 20, avatar_url: null });
  expect((await server.call('group.upload_avatar', logo)).text).toContain('does not confirm');
});

describe('service accounts', () => {
  const bot = { ...team, service_account_id: 57 };

  describe('under --allowed-projects', () => {
    const confined = useEmbedded(gitlab, { allowedProjects: ['demo'] });

    test('one is not deleted with what it wrote elsewhere', async () => {
      const { text } = await confined.call(
        'group.service_account_delete',
        { ...bot, group_id: 'demo', hard_delete: true },
        yes,
      );
      expect([text, sent()]).toEqual([expect.stringContaining('wrote anywhere'), []]);
    });
  });

  test('one is found in the list, as GitLab has no route for it', async () => {
    gitlab.on('GET', '/groups/20/service_accounts', { json: [{ id: 58 }, { id: 57, username: 'ci' }] });
    expect((await server.call('group.service_account_get', bot)).data).toEqual({ id: 57, username: 'ci' });
    expect((await server.call('group.service_account_get', { ...bot, service_account_id: 1 })).text).toContain(
      'no service account',
    );
  });

  test("a rotated token keeps the old one's lifetime, and is shown", async () => {
    const old = { id: 6, created_at: '2026-01-01T00:00:00Z', expires_at: '2026-01-31' };
    gitlab.on('GET', '/groups/20/service_accounts/57/personal_access_tokens', { json: [{ id: 5 }, old] });
    reply('POST', { id: 7, token: 'glpat-the-new-one' });
    const { data } = await server.call('group.service_account_pat_rotate', { ...bot, token_id: 6 }, yes);
    expect(sent()).toEqual([{ expires_at: new Date(Date.now() + 30 * 86_400_000).toISOString().slice(0, 10) }]);
    expect(data.token).toBe('glpat-the-new-one');
  });
});

describe('on GitLab 17.9', () => {
  const older = useEmbedded(gitlab);

  test('secret push protection goes by its old name', async () => {
    version('17.9.0-ee');
    reply('PUT', { project_id: 1, pre_receive_secret_detection_enabled: true });
    const { data } = await older.call('project.security_settings_update', {
      ...app,
      secret_push_protection_enabled: true,
    });
    expect(sent()).toEqual([{ pre_receive_secret_detection_enabled: true }]);
    expect(data).toEqual({ project_id: 1, secret_push_protection_enabled: true });
  });
});

describe('in safe mode, with one name of an action excluded', () => {
  const guarded = useEmbedded(gitlab, { safeMode: true, excludeTools: ['group.share_with_group'] });

  test('its other name is off too', async () => {
    const { text } = await guarded.call('group.group_member_share', { ...team, share_group_id: 22, group_access: 30 });
    expect(text).toMatch(/exclu/i);
  });

  test.each([
    ['group.hook_set_custom_header', { ...team, hook_id: 3, key: 'Authorization', value: 'hush' }],
    [
      'group.hook_add',
      { ...team, url: 'https://a.example', custom_headers: { A: 'hush' }, url_variables: { b: 'hush' } },
    ],
  ])('the preview of %s repeats no secret', async (id, params) => {
    const { text } = await guarded.call(id, params, yes);
    expect(text).toMatch(/safe mode/i);
    expect(text).not.toContain('hush');
  });
});

describe('two actions that do the work of each other', () => {
  const excluding = useEmbedded(gitlab, { toolSurface: 'meta', excludeTools: ['group.unshare_from_group'] });

  test('go off together, and leave the others on', async () => {
    const { tools } = await excluding.client.listTools();
    const offered = JSON.stringify(tools.find(({ name }) => name === 'gitlab_group'));
    expect([offered.includes('group_member_unshare'), offered.includes('group_member_share')]).toEqual([false, true]);
  });
});
