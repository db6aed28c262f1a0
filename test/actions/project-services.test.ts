// Integrations, mirrors, Pages, status checks, feature flags and protection rules. The replies follow GitLab's entities.
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';
import { unconfirmed } from '../support/unconfirmed.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const app = { project_id: 'demo/app' };
const APP = '/projects/demo%2Fapp';
const confirm = { confirm: true };
const bodies = () => writes(gitlab).map(({ body }) => body);

beforeEach(() => gitlab.on('GET', '/version', { json: { version: '19.3.0-ee', enterprise: true } }));

describe('integrations', () => {
  const properties = {
    jenkins_url: 'https://ci.example.com',
    project_name: 'app',
    enable_ssl_verification: true,
    username: '',
  };
  const jenkins = {
    slug: 'jenkins',
    active: true,
    inherited: false,
    push_events: true,
    tag_push_events: false,
    properties,
  };
  const stored = (changes = {}) => gitlab.on('*', /\/integrations\/jenkins$/, { json: { ...jenkins, ...changes } });
  const set = (config: object) => ({
    ...app,
    slug: 'Jenkins',
    config: { jenkins_url: properties.jenkins_url, ...config },
  });

  test('no secret is shown, with all fields either', async () => {
    const leaky = {
      webhook: 'https://chat.example.com/s3cret',
      api_key: 's3cret',
      google_iap_service_account_json: 's3cret',
      server: 'https://bot:s3cret@example.com',
      project_key: 'APP',
    };
    stored({ properties: leaky });
    const { text, data } = await server.call('project.integration_get', { ...app, slug: 'jenkins', fields: ['*'] });
    expect(text).not.toContain('s3cret');
    expect(data).toMatchObject({ events: ['push_events'], properties: { project_key: 'APP' } });
  });

  test('a change of events goes without a question, with the settings at the top level', async () => {
    stored({ tag_push_events: true });
    const { text } = await server.call('project.integration_set', set({ tag_push_events: true }));
    expect(bodies()).toEqual([{ jenkins_url: properties.jenkins_url, tag_push_events: true }]);
    expect(text).not.toMatch(/did not|does not/);
  });

  test.each([
    [{}, { jenkins_url: 'https://other.example.com/s3cret' }, /to "other.example.com", and erase any password/],
    [{}, { enable_ssl_verification: false }, /stop checking/],
    [{}, { confidential_note_events: true }, /confidential/],
    [{ active: false }, {}, /turn on an integration/],
    [{ inherited: true }, {}, /stop it from inheriting/],
    [{}, { use_inherited_settings: true }, /replace its settings/],
  ])('at %j, it asks before %j', async (state, config, danger) => {
    stored(state);
    const { asked } = await unconfirmed(server, 'project.integration_set', set(config));
    expect([asked, bodies()]).toEqual([expect.stringMatching(danger), []]);
    expect(asked).not.toContain('s3cret');
  });

  test("a group's settings reach its projects, so it always asks", async () => {
    stored();
    const { asked } = await unconfirmed(server, 'project.integration_set_group', { group_id: 'demo', slug: 'jenkins' });
    expect(asked).toContain('every subgroup and project');
  });

  test('one that inherits is told not to, or GitLab would ignore the change', async () => {
    stored({ inherited: true });
    await server.call('project.integration_set', set({}), confirm);
    expect(bodies()).toEqual([{ jenkins_url: properties.jenkins_url, use_inherited_settings: false }]);
  });

  test('a misspelt or unapplied setting is named', async () => {
    stored();
    const { text } = await server.call(
      'project.integration_set',
      set({ projectname: 'x', tag_push_events: true, password: 'p' }),
    );
    expect(text).toContain('did not apply tag_push_events.');
    expect(text).toContain('does not show projectname,');
  });

  test.each([{ active: false }, { sudo: 'root' }])('%j is refused', async (config) => {
    stored();
    const { isError } = await server.call('project.integration_set', set(config), confirm);
    expect([isError, bodies()]).toEqual([true, []]);
  });
});

describe('in safe mode', () => {
  const safe = useEmbedded(gitlab, { safeMode: true });

  test.each([
    ['project.integration_set', { slug: 'slack', config: { webhook: 's3cret' } }],
    ['project.integration_set_jira', { url: 'https://jira.example.com', password: 's3cret' }],
    ['project.mirror_add', { url: 'https://bot:s3cret@example.com/a.git' }],
    ['project.pull_mirror_configure', { url: 'https://example.com/s3cret.git', auth_password: 's3cret' }],
    ['project.pages_domain_create', { domain: 'example.com', certificate: 'c', key: 's3cret' }],
    [
      'external_status_check.create_project',
      { name: 'QA', external_url: 'https://example.com/?a=s3cret', shared_secret: 's3cret' },
    ],
  ])('the preview of %s has no secret', async (id, params) => {
    const { data, text } = await safe.call(id, { ...app, ...params });
    expect(data.status).toBe('preview');
    expect(text).not.toContain('s3cret');
  });
});

test.each([
  ['project.mirror_add', { url: 'https://bot:s3cret@example.com/a.git' }, 'send the repository to "example.com"'],
  ['project.mirror_edit', { mirror_id: 1, keep_divergent_refs: false }, 'overwrite branches'],
  ['project.mirror_force_push', { mirror_id: 1 }, 'mirror_force_push'],
  ['project.pull_mirror_configure', { enabled: false }, 'stored credentials'],
  ['project.pull_mirror_configure', { mirror_overwrites_diverged_branches: true }, 'discard'],
  ['project.start_housekeeping', { task: 'prune' }, 'delete for good'],
])('%s asks before %j', async (id, params, danger) => {
  const { asked } = await unconfirmed(server, id, { ...app, ...params });
  expect([asked, bodies()]).toEqual([expect.stringContaining(danger), []]);
  expect(asked).not.toContain('s3cret');
});

test('a new push mirror that is off says so', async () => {
  gitlab.on('POST', '*', { status: 201, json: { id: 3, enabled: false } });
  const { text } = await server.call('project.mirror_add', { ...app, url: 'https://example.com/a.git' }, confirm);
  expect(text).toContain('pushes nothing until');
});

test("a Pages domain's verification code is in its own result, and in no list", async () => {
  const domain = { domain: 'docs.example.com', verification_code: 'c0de' };
  gitlab.on('GET', `${APP}/pages/domains`, { json: [domain] });
  gitlab.on('GET', `${APP}/pages/domains/docs.example.com`, { json: domain });
  expect((await server.call('project.pages_domain_list', { ...app, fields: ['*'] })).text).not.toContain('c0de');
  expect((await server.call('project.pages_domain_get', { ...app, domain: 'https://Docs.example.com/' })).data).toEqual(
    domain,
  );
});

describe('status checks', () => {
  const check = { id: 2, name: 'QA', external_url: 'https://qa.example.com/hook?auth=s3cret', protected_branches: [] };
  beforeEach(() => gitlab.on('GET', `${APP}/external_status_checks`, { json: [check] }));

  test("a URL's query is shown only on request", async () => {
    expect((await server.call('external_status_check.list_project', app)).text).not.toContain('s3cret');
    expect((await server.call('external_status_check.list_project', { ...app, reveal: true })).text).toContain(
      's3cret',
    );
  });

  test.each([
    [{ external_url: 'https://other.example.com' }, 'to "other.example.com"'],
    [{ protected_branch_ids: [5] }, 'lift the check from every branch but'],
  ])('an update asks before %j', async (change, danger) => {
    const { asked } = await unconfirmed(server, 'external_status_check.update_project', {
      ...app,
      check_id: 2,
      ...change,
    });
    expect([asked, bodies()]).toEqual([expect.stringContaining(danger), []]);
  });

  test('a 204 that deleted nothing is an error', async () => {
    gitlab.on('DELETE', '*', { status: 204 });
    const reply = await server.call('external_status_check.delete_project', { ...app, check_id: 2 }, confirm);
    expect(reply).toMatchObject({ isError: true, text: expect.stringContaining('still there') });
  });
});

describe('feature flags', () => {
  const scopes = [{ environment_scope: 'production' }];
  const parameters = { groupId: 'shop', rollout: '50', stickiness: 'userId' };
  const flag = { name: 'cart', active: true, strategies: [{ id: 4, name: 'flexibleRollout', parameters, scopes }] };
  const one = { ...app, name: 'cart' };
  beforeEach(() => gitlab.on('*', /feature_flags(\/cart)?$/, { json: flag }));

  test('a new strategy gets all its parameters, as text', async () => {
    const strategies = [
      { name: 'flexibleRollout', parameters: { rollout: 10 }, scopes },
      { name: 'userWithId', parameters: { userIds: [1, 'ana'] }, scopes },
    ];
    await server.call('feature_flags.feature_flag_create', { ...one, strategies });
    expect((bodies()[0] as any).strategies.map((each) => each.parameters)).toEqual([
      { groupId: 'default', stickiness: 'default', rollout: '10' },
      { userIds: '1,ana' },
    ]);
  });

  test('a change of one parameter keeps the others', async () => {
    await server.call('feature_flags.feature_flag_update', {
      ...one,
      strategies: [{ id: 4, parameters: { rollout: 10 } }],
    });
    expect(bodies()).toEqual([{ strategies: [{ id: 4, parameters: { ...parameters, rollout: '10' } }] }]);
  });

  test('a rollout without its id is not added beside the one that it was meant to lower', async () => {
    const lower = { name: 'flexibleRollout', parameters: { rollout: 10 } };
    const { text } = await server.call('feature_flags.feature_flag_update', {
      ...one,
      strategies: [{ ...lower, scopes }],
    });
    expect([text, bodies()]).toEqual([expect.stringContaining('give its id: 4'), []]);
    const elsewhere = [{ ...lower, scopes: [{ environment_scope: 'staging' }] }];
    expect((await server.call('feature_flags.feature_flag_update', { ...one, strategies: elsewhere })).text).toContain(
      'still apply',
    );
  });

  test('one that is on for nobody says so', async () => {
    gitlab.on('POST', '*', { status: 201, json: { ...flag, strategies: [] } });
    expect((await server.call('feature_flags.feature_flag_create', one)).text).toContain('on for nobody');
  });

  test('a user list loses nobody unasked', async () => {
    gitlab.on('*', `${APP}/feature_flags_user_lists/1`, { json: { id: 9, iid: 1, user_xids: 'ana,7' } });
    const update = (user_xids: unknown) =>
      unconfirmed(server, 'feature_flags.ff_user_list_update', { ...app, user_list_iid: 1, user_xids });
    expect((await update(['ben'])).asked).toContain('take "ana", "7" off');
    await update(['ana, ben', 7, 'ana']);
    expect(bodies()).toEqual([{ user_xids: 'ana,ben,7' }]);
  });
});

describe('protection rules', () => {
  const rule = { id: 2, minimum_access_level_for_push: 'owner', minimum_access_level_for_delete: 'owner' };
  const one = { ...app, rule_id: 2 };
  beforeEach(() => {
    gitlab.on('GET', /\/rules$/, { json: [{ ...rule, package_name_pattern: '@acme/*' }] });
    gitlab.on('PATCH', '*', { json: { ...rule, minimum_access_level_for_push: null } });
  });

  test.each([
    [{ minimum_access_level_for_push: 'maintainer' }, 'more people push'],
    [{ minimum_access_level_for_delete: 'none' }, 'more people delete'],
    [{ package_name_pattern: '@acme/ui' }, 'only "@acme/*" matches'],
    [{ minimum_access_level_for_push: 'admin', package_name_pattern: '@acme/*' }, undefined],
  ])('%j asks about %s', async (change, danger) => {
    const { asked } = await unconfirmed(server, 'package.protection_rule_update', { ...one, ...change });
    expect([asked, bodies().length]).toEqual(danger ? [expect.stringContaining(danger), 0] : ['', 1]);
  });

  test.each([
    ['package.protection_rule_update', null],
    ['package.registry_rule_update', ''],
  ])('%s unsets a role with %j', async (id, unset) => {
    const { text } = await server.call(id, { ...one, minimum_access_level_for_push: 'none' }, confirm);
    expect(bodies()).toEqual([{ minimum_access_level_for_push: unset }]);
    expect(text).not.toContain('did not apply');
  });
});

test("a model's file is found with or without a folder", async () => {
  gitlab.on('GET', /ml_models/, { text: '{}' });
  for (const path of [undefined, '/onnx/v2/'])
    await server.call('model_registry.download', { ...app, model_version_id: 3, path, filename: 'a.json' });
  const paths = gitlab.requests.map(({ path }) => path.split('ml_models')[1]).filter(Boolean);
  expect(paths).toEqual(['/3/files/a.json', '/3/files/onnx/v2/a.json']);
});
