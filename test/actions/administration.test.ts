import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const yes = { confirm: true };
const app = { project_id: 'demo/app' };
const sent = () => writes(gitlab).at(-1)?.body;

describe('application settings', () => {
  // What GitLab's model encrypts or generates, and the other credentials of its settings API.
  const SECRETS = `
    runners_registration_token health_check_access_token static_objects_external_storage_auth_token
    error_tracking_access_token asset_proxy_secret_key external_auth_client_key external_auth_client_key_pass
    lets_encrypt_private_key eks_secret_access_key eks_access_key_id akismet_api_key spam_check_api_key
    elasticsearch_aws_access_key elasticsearch_aws_secret_access_key elasticsearch_password recaptcha_private_key
    slack_app_secret slack_app_signing_secret slack_app_verification_token ci_jwt_signing_key ci_job_token_signing_key
    secret_detection_token_revocation_token secret_detection_service_auth_token cloud_license_auth_token
    external_pipeline_validation_service_token mailgun_signing_key database_grafana_api_key arkose_labs_client_xid
    arkose_labs_client_secret arkose_labs_private_api_key cube_api_key telesign_customer_xid telesign_api_key
    product_analytics_configurator_connection_string sentry_dsn sentry_clientside_dsn`.match(/\w+/g)!;
  const stored = {
    ...Object.fromEntries(SECRETS.map((name) => [name, 'hush'])),
    elasticsearch_url: ['https://elastic:hush@search.example.com'],
    ci_telemetry_otel_endpoint: 'https://otel:hush@otel.example.com',
    signup_enabled: true,
    disable_feed_token: true,
    users_api_limit_ssh_key: 120,
    max_attachment_size: 100,
  };
  beforeEach(() => gitlab.on('*', '/application/settings', { json: stored }));

  test.each([
    ['admin.settings_get', {}],
    ['admin.settings_get', { fields: ['*'] }],
    ['admin.settings_get', { fields: SECRETS }],
    ['admin.settings_get', { search: 'e' }],
    ['admin.settings_update', { settings: stored }],
  ])('%s shows no secret (%#)', async (id, params) => {
    const { text } = await server.call(id, params, id.endsWith('update') ? yes : {});
    expect(text).toContain('signup_enabled');
    expect(text).not.toContain('hush');
  });

  test('a search finds flags and limits whose names only look secret', async () => {
    expect((await server.call('admin.settings_get', { search: 'SSH key' })).data).toEqual({
      users_api_limit_ssh_key: 120,
    });
    expect((await server.call('admin.settings_get', { search: 'feed' })).data).toEqual({ disable_feed_token: true });
  });

  test.each([
    ['signup_enabled', true],
    ['signin_enabled', false],
    ['password_authentication_enabled_for_web', 'false'],
    ['require_two_factor_authentication', true],
    ['disabled_oauth_sign_in_sources', ['saml']],
    ['disable_personal_access_tokens', true],
    ['maintenance_mode', true],
    ['admin_mode', true],
    ['enabled_git_access_protocol', 'ssh'],
    ['restricted_visibility_levels', []],
    ['allow_local_requests_from_web_hooks_and_services', true],
    ['outbound_local_requests_whitelist', ['example.com']],
    ['delete_inactive_projects', true],
    ['external_pipeline_validation_service_url', 'https://hush.example.com'],
    ['slack_app_secret', 'hush'],
  ])('%s needs confirmation', async (name, value) => {
    const { text } = await server.call('admin.settings_update', { settings: { [name]: value } });
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining(`(${name})`), []]);
    expect(text).not.toContain('hush');
  });

  test('a harmless one needs none, and what GitLab dropped is told', async () => {
    const settings = { max_attachment_size: 50, max_atachment_size: 1 };
    const { text, data } = await server.call('admin.settings_update', { settings });
    expect([sent(), data.settings]).toEqual([settings, { max_attachment_size: 100 }]);
    expect(text).toContain('max_attachment_size has another value');
    expect(text).toMatch(/max_atachment_size.* is not in the reply.*Did you mean/);
  });

  test('sudo is no setting', async () => {
    const { text } = await server.call('admin.settings_update', { settings: { sudo: 'root' } }, yes);
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('not the name of a setting'), []]);
  });

  test("an audit event hides a secret setting's values", async () => {
    const details = [
      { change: 'slack_app_secret', from: 'hush', to: 'hush2' },
      { change: 'visibility', from: 'Private', to: 'Public' },
    ];
    gitlab.on('GET', '/audit_events', { json: details.map((each, id) => ({ id, details: each })) });
    const { text } = await server.call('audit_event.list_instance', { fields: ['*'] });
    expect(text).toContain('Public');
    expect(text).not.toContain('hush');
  });
});

describe('credentials', () => {
  test.each([
    ['admin.application_create', { name: 'a', redirect_uri: 'https://example.com', scopes: 'api openid' }, 'secret'],
    ['admin.application_renew_secret', { id: 1 }, 'secret'],
    ['admin.cluster_agent_token_create', { ...app, agent_id: 1, name: 'a' }, 'token'],
    ['admin.error_tracking_create', app, 'sentry_dsn'],
  ])('%s asks first, and then shows it', async (id, params, field) => {
    gitlab.on('POST', '*', { status: 201, json: { id: 1, [field]: 'new-value' } });
    const { text } = await server.call(id, params);
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining("outside this server's limits"), []]);
    expect((await server.call(id, params, yes)).data[field]).toBe('new-value');
  });

  test('a DSN is shown only when asked for', async () => {
    const key = { id: 1, active: true, public_key: 'glet_hush', sentry_dsn: 'https://glet_hush@example.com/5' };
    gitlab.on('GET', '/projects/:id/error_tracking/client_keys', { json: [key] });
    expect((await server.call('admin.error_tracking_list', { ...app, fields: ['*'] })).text).not.toContain('hush');
    expect((await server.call('admin.error_tracking_list', { ...app, reveal: true })).text).toContain(key.sentry_dsn);
  });
});

describe('a success that would hide a failure', () => {
  test('error tracking settings that were not saved', async () => {
    gitlab.on('PATCH', '*', { json: { status: 'error', message: 'Api url is invalid' } });
    const result = await server.call('admin.error_tracking_update_settings', { ...app, active: true });
    expect(result).toMatchObject({ isError: true, text: expect.stringContaining('Api url is invalid') });
  });

  test.each([
    ['admin.terraform_state_delete', yes],
    ['admin.terraform_state_unlock', {}],
  ])('%s stops at a lock, and names its holder', async (id, options) => {
    const terraformState = {
      id: 'gid://gitlab/Terraform::State/1',
      locked_at: '2026-03-02T09:15:00Z',
      locked_by_user: { username: 'ada' },
    };
    gitlab.on('POST', /graphql/, { json: { data: { project: { terraformState } } } });
    const { isError, text } = await server.call(id, { ...app, name: 'prod' }, options);
    expect([isError, text, writes(gitlab).length]).toEqual([
      true,
      expect.stringContaining('lock that ada has held'),
      1,
    ]);
  });

  test('a finished migration is not marked canceled', async () => {
    gitlab.on('GET', '/bulk_imports/1', { json: { id: 1, status: 'finished' } });
    const { text } = await server.call('admin.bulk_import_cancel', { id: 1 }, yes);
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('has ended'), []]);
  });

  test('an import into a mistyped namespace is not sent', async () => {
    gitlab.on('GET', '/namespaces/*', { status: 404, json: { message: '404 Namespace Not Found' } });
    const source = { bitbucket_username: 'ada', bitbucket_app_password: 'hush', repo_path: 'a/b' };
    const { text } = await server.call('admin.import_bitbucket', { ...source, target_namespace: 'platfrom' });
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('404'), []]);
  });

  test.each([
    ['admin.bulk_import_wait', { id: 1 }, { status: 'finished', has_failures: true }, false, 'was not copied'],
    ['admin.bulk_import_wait', { id: 1 }, { status: 'timeout' }, true, 'some of it is missing'],
    ['dependency.export_wait', { export_id: 1 }, { status: 'failed', has_finished: false }, true, 'export failed'],
    ['dependency.export_wait', { export_id: 1 }, { has_finished: true }, false, 'dependency.export_save'],
  ])('%s says how it ended (%#)', async (id, params, json, fails, says) => {
    gitlab.on('GET', /^\/(bulk_imports|dependency_list_exports)\/1$/, { json });
    const { isError, text } = await server.call(id, params);
    expect([Boolean(isError), text]).toEqual([fails, expect.stringContaining(says)]);
  });
});

describe('what is sent and shown', () => {
  beforeEach(() => {
    for (const method of ['POST', 'PUT']) gitlab.on(method, '*', { status: 201, json: { id: 1, name: 'a' } });
  });

  test('a planned broadcast ends an hour after it starts', async () => {
    await server.call('admin.broadcast_message_create', { message: 'Down', starts_at: '2099-03-02T09:00' }, yes);
    expect(sent()).toMatchObject({ starts_at: '2099-03-02T09:00', ends_at: '2099-03-02T10:00:00.000Z' });
  });

  test('a migration gets its configuration and default destination', async () => {
    const configuration = { url: 'https://old.example.com', access_token: 'hush' };
    const entity = { source_type: 'group_entity', source_full_path: 'old/team' };
    await server.call('admin.bulk_import_start', { ...configuration, entities: [entity] }, yes);
    expect(sent()).toEqual({
      configuration,
      entities: [{ ...entity, destination_namespace: '', destination_slug: 'team' }],
    });
  });

  test('without a migration, the entities of all are listed', async () => {
    gitlab.on('GET', '/bulk_imports/entities', { json: [{ id: 4 }] });
    expect((await server.call('admin.bulk_import_entity_list', {})).data.entities).toEqual([{ id: 4 }]);
  });

  test('a feature flag asks only for the whole instance, and shows its gates', async () => {
    expect((await server.call('admin.feature_set', { name: 'x', value: false })).text).toContain('forget for whom');
    gitlab.on('POST', '/features/x', {
      status: 201,
      json: { name: 'x', gates: [{ key: 'actors', value: ['User:1'] }] },
    });
    const { data } = await server.call('admin.feature_set', { name: 'x', value: true, user: 'ada' });
    expect([sent(), data.gates]).toEqual([{ value: 'true', user: 'ada' }, { actors: ['User:1'] }]);
  });

  test('a custom attribute keeps its value, and a dot in its key', async () => {
    gitlab.on('GET', '/groups/platform/custom_attributes/*', { json: { key: 'cost.centre', value: '42' } });
    const params = { resource_type: 'group', resource_id: 'platform', key: 'cost.centre' };
    expect((await server.call('admin.custom_attr_get', params)).data.value).toBe('42');
    expect(gitlab.requests.at(-1)!.path).toMatch(/cost%2Ecentre$/);
  });

  test('a Geo site asks before it syncs less, and null syncs everything', async () => {
    expect((await server.call('geo.edit', { id: 2, selective_sync_shards: ['a'] })).text).toContain(
      'no longer selected',
    );
    await server.call('geo.edit', { id: 2, selective_sync_type: 'everything' });
    expect(writes(gitlab).map(({ body }) => body)).toEqual([{ selective_sync_type: null }]);
  });

  test('a Geo status shows only the failures that there are', async () => {
    const json = { geo_node_id: 2, uploads_failed_count: 3, lfs_objects_failed_count: 0, uploads_count: 9 };
    gitlab.on('GET', '/geo_sites/2/status', { json });
    const { data } = await server.call('geo.get_status', { id: 2 });
    expect(data).toEqual({ geo_node_id: 2, failures: { uploads_failed_count: 3 } });
  });

  test('a Service Ping report is searched by metric', async () => {
    gitlab.on('GET', '/usage_data/service_ping', { json: { counts: { issues: 5, boards: 1 } } });
    const { data } = await server.call('admin.usage_data_service_ping', { search: 'issues' });
    expect(data.metrics).toEqual([{ name: 'counts.issues', value: 5 }]);
  });

  test('no license is an answer', async () => {
    gitlab.on('GET', '/license', { text: 'null', headers: { 'content-type': 'application/json' } });
    expect((await server.call('admin.license_get', {})).data.message).toContain('no license');
  });

  test('the status tells a refused token', async () => {
    gitlab.on('GET', '/metadata', { json: { version: '18.9.0' } });
    expect((await server.call('server.status', {})).data).toMatchObject({
      status: 'healthy',
      gitlab_version: '18.9.0',
    });
    gitlab.on('GET', /^\/(user|metadata)$/, { status: 401, json: { message: '401 Unauthorized' } });
    const { data } = await server.call('server.status', {});
    expect(data).toMatchObject({ status: 'unhealthy', error: expect.stringContaining('401') });
  });
});
