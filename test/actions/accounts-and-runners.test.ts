import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const records: object[] = [];
const server = useEmbedded(gitlab, { hooks: [{ ended: (record) => void records.push(record) }] });

const yes = { confirm: true };
const app = { project_id: 1 };
const created = (json: unknown) => ({ status: 201, json });

describe('credentials', () => {
  const key = { title: 'laptop', key: 'ssh-ed25519 AAAAC3Nz' };
  const token = { name: 'ci', scopes: ['read_registry'] };

  test.each([
    ['access.deploy_token_create_project', { ...app, ...token }],
    ['access.deploy_key_add', { ...app, ...key }],
    ['access.deploy_key_enable', { ...app, deploy_key_id: 3 }],
    ['runner.register', { token: 'GR1348941' }],
    ['runner.reset_token', { runner_id: 3 }],
    ['runner.reset_project_reg_token', app],
    ['user.add_ssh_key', key],
    ['user.create', { email: 'a@example.com', name: 'A', username: 'a' }],
    ['user.create_runner', { ...app, runner_type: 'project' }],
    ['user.create_impersonation_token', { user_id: 5, ...token }],
    ['user.create_current_user_pat', { name: 'kubectl', scopes: ['k8s_proxy'] }],
    ['user.modify', { user_id: 5, password: 'hush-hush' }],
  ])('%s asks before it makes one', async (id, params) => {
    const { text } = await server.call(id, params);
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining("outside this server's limits"), []]);
  });

  test.each(['user.add_ssh_key', 'user.add_gpg_key'])('%s sends no private key', async (id) => {
    const params = { ...(id.includes('ssh') && key), key: '-----BEGIN OPENSSH PRIVATE KEY-----\nhush' };
    const { text } = await server.call(id, params, yes);
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('is a private key'), []]);
    expect(records.at(-1)).toMatchObject({ action: id });
    expect(JSON.stringify([text, records.at(-1)])).not.toContain('hush');
  });
});

describe('joining', () => {
  const requester = { id: 5, username: 'ada', access_level: 30 };
  const approve = () => server.call('access.approve_project', { ...app, user_id: 5 });

  test.each([
    ['nothing', null],
    ['the member that it did not save', requester],
  ])('an approval that GitLab answers with %s has failed', async (_what, reply) => {
    gitlab.on('PUT', '*/approve', created(reply));
    gitlab.on('GET', '/projects/1/members/5', { status: 404, json: { message: '404 Not found' } });
    expect(await approve()).toMatchObject({ isError: true, text: expect.stringContaining('did not approve') });
  });

  test('an approval stands if the member cannot be read back', async () => {
    gitlab.on('PUT', '*/approve', created(requester));
    gitlab.on('GET', '/projects/1/members/5', { status: 500, json: {} });
    expect((await approve()).data).toMatchObject(requester);
  });

  test('a refused invitation is an error, and a queued one says so', async () => {
    const invite = () =>
      server.call(
        'access.invite_project',
        { ...app, email: 'a@example.com; b@example.com', access_level: 'guest' },
        yes,
      );
    gitlab.on('POST', '*/invitations', created({ status: 'error', message: { 'b@example.com': 'Not allowed' } }));
    expect(await invite()).toMatchObject({ isError: true, text: expect.stringContaining('b@example.com') });
    expect(writes(gitlab)[0].body).toEqual({ email: 'a@example.com,b@example.com', access_level: 10 });

    gitlab.on('POST', '*/invitations', created({ status: 'success', queued_users: { ada: 'Request queued' } }));
    expect((await invite()).data.status).toBe('queued');
  });

  test('an invitation by email asks, since the address may be that of a member', async () => {
    const { text } = await server.call('access.invite_group', {
      group_id: 20,
      email: 'a@example.com',
      access_level: 10,
    });
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('in place of the role that a member has'), []]);
  });

  test("adding several users asks before it changes a member's role", async () => {
    gitlab.on('GET', '/users', ({ query }: any) => ({
      json: [{ id: query.username === 'ada' ? 5 : 6, username: query.username }],
    }));
    gitlab.on('GET', '/projects/1/members/6', { status: 404, json: {} });
    gitlab.on('GET', '/projects/1/members/5', { json: { id: 5, access_level: 40 } });
    const { text } = await server.call('project.member_add', { ...app, username: 'bob,ada', access_level: 10 });
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('is a member already'), []]);
  });

  test("an invitation asks before it changes a member's role", async () => {
    gitlab.on('GET', '/projects/1/members/5', { json: requester });
    const { text } = await server.call('access.invite_project', { ...app, user_id: 5, access_level: 10 });
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('is a member already'), []]);
  });
});

test("assigning a runner asks before it gets the project's secrets", async () => {
  const { text } = await server.call('runner.enable_project', { ...app, runner_id: 7 });
  expect([text, writes(gitlab)]).toEqual([expect.stringContaining('code and CI/CD variables'), []]);
});

describe('runners', () => {
  beforeEach(() =>
    gitlab.on('*', '/runners/3', { json: { id: 3, tag_list: ['docker', 'arm'], access_level: 'ref_protected' } }),
  );

  test('adding and removing tags keeps the others', async () => {
    await server.call('runner.update', { runner_id: 3, add_tags: ['gpu'], remove_tags: ['arm'] });
    expect(writes(gitlab)[0].body).toEqual({ tag_list: ['docker', 'gpu'] });
  });

  test('opening a protected runner needs confirmation', async () => {
    const { text } = await server.call('runner.update', { runner_id: 3, access_level: 'not_protected' });
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('unprotected branches'), []]);
  });

  test("a runner's token is in no URL, and is not sent back", async () => {
    gitlab.on('DELETE', '/runners', { status: 204 });
    gitlab.on('POST', '/runners/verify', { json: { id: 3, token: 'glrt-hush', token_expires_at: null } });
    const { text } = await server.call('runner.verify', { token: 'glrt-hush', fields: ['*'] });
    await server.call('runner.delete_by_token', { token: 'glrt-hush' }, yes);
    expect(text).not.toContain('hush');
    expect(writes(gitlab).map(({ query, body }) => [query, body])).toEqual(Array(2).fill([{}, { token: 'glrt-hush' }]));
  });

  test("the job router is asked for with the runner's token in a header", async () => {
    gitlab.on('GET', '/runners/router/discovery', { json: { server_url: 'wss://kas.example.com' } });
    const { data } = await server.call('runner.router_discovery', { token: 'glrt-hush' });
    const { url, headers } = gitlab.requests.at(-1)!;
    expect([data.server_url, headers['runner-token']]).toEqual(['wss://kas.example.com', 'glrt-hush']);
    expect(url).not.toContain('hush');
  });

  test('a new runner gets the id of its project, and is never made for everyone by mistake', async () => {
    gitlab.on('POST', '/user/runners', created({ id: 4, token: 'glrt-new', token_expires_at: null }));
    const create = (runner_type) => server.call('user.create_runner', { runner_type, project_id: 'demo/app' }, yes);
    expect((await create('shared')).text).toContain('instance_type takes neither');
    expect((await create('project')).data).toMatchObject({ id: 4, token: 'glrt-new' });
    expect(writes(gitlab).map(({ body }) => body)).toEqual([{ runner_type: 'project_type', project_id: 1 }]);
  });

  test('a reset says so where registration tokens are off', async () => {
    gitlab.on('POST', '*/reset_registration_token', created({ token: null }));
    expect((await server.call('runner.reset_project_reg_token', app, yes)).text).toContain('turned off');
  });
});

describe('accounts', () => {
  test.each(['user.ban', 'user.deactivate', 'user.delete'])('%s does not lock the server out', async (id) => {
    const { text } = await server.call(id, { user_id: 'me' }, yes);
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('locked out'), []]);
  });

  test('an unblocking that GitLab answers with false has failed', async () => {
    gitlab.on('POST', '/users/55/unblock', created(false));
    expect((await server.call('user.unblock', { user_id: 55 })).isError).toBe(true);
    gitlab.on('POST', '/users/55/unblock', created(true));
    expect((await server.call('user.unblock', { user_id: 55 })).data.status).toBe('success');
  });

  test('a deletion is only queued', async () => {
    gitlab.on('DELETE', '/users/55', { status: 204 });
    expect((await server.call('user.delete', { user_id: 55 }, yes)).data.status).toBe('queued');
  });

  test('a new user without a password gets a link', async () => {
    gitlab.on('POST', '/users', created({ id: 55 }));
    const user = { email: 'a@example.com', name: 'A', username: 'a' };
    await server.call('user.create', user, yes);
    await server.call('user.create', { ...user, password: 'hush-hush' }, yes);
    expect(writes(gitlab).map(({ body }: any) => body.reset_password)).toEqual([true, undefined]);
  });

  test('events at another level than custom get a warning', async () => {
    const update = () => server.call('user.notification_project_update', { ...app, failed_pipeline: true });
    gitlab.on('PUT', '*/notification_settings', { json: { level: 'global' } });
    expect((await update()).text).toContain('only once level is custom');
    gitlab.on('PUT', '*/notification_settings', { json: { level: 'custom', events: { failed_pipeline: true } } });
    expect((await update()).text).not.toContain('only once');
  });

  test('a full path is looked for in its parent', async () => {
    gitlab.on('GET', '/groups/acme', { json: { id: 12 } });
    gitlab.on('GET', '/namespaces/web/exists', ({ query }) => ({ json: { exists: query.parent_id === '12' } }));
    expect((await server.call('user.namespace_exists', { id: 'acme/web' })).data.exists).toBe(true);
  });

  test.each([
    ['a+/'.repeat(14) + 'b', `SHA256:${'a+/'.repeat(14)}b`],
    [`MD5:${'9f:'.repeat(15)}9f`, `${'9f:'.repeat(15)}9f`],
  ])('the fingerprint %s is sent as GitLab takes it', async (fingerprint, sent) => {
    await server.call('user.key_get_by_fingerprint', { fingerprint });
    expect(gitlab.requests.at(-1)!.query).toEqual({ fingerprint: sent });
  });

  test('a custom role lists the permissions that it has, and a dropped one gets a warning', async () => {
    const role = { id: 2, name: 'Auditor', base_access_level: 10, read_code: true, remove_group: false };
    gitlab.on('POST', '/member_roles', created(role));
    const params = { name: 'Auditor', base_access_level: 'guest', read_code: true, admin_runners: true };
    const { data, text } = await server.call('member_role.create_instance', params);
    expect(data.permissions).toEqual(['read_code']);
    expect(text).toContain('admin_runners is not in the reply');
  });
});
