// Every action under --allowed-projects.
import { jest } from '@jest/globals';
import { actions } from '../support/actions.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';
import { argumentsFor } from './arguments.js';
import { expectOfEach, run } from './run.js';

jest.setTimeout(300_000);

const gitlab = useGitLab();
const server = useEmbedded(gitlab, { toolSurface: 'individual', allowedProjects: ['demo/app', 'platform'] });

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));

const NEVER_OFFERED = anyOf(
  /^project_alias\.|^project\.create_for_user$/,
  /^snippet\.(explore|get|create|update|delete|content|file_content|download)$/,
  /^access\.deploy_(token_list_all|key_(list_all|list_user_project|add_instance))$/,
  /^runner\.(?!(list_group|list_project|enable_project|disable_project)$)/,
  /^member_role\.\w+_instance$/,
  /^achievement\.(revoke|user_\w+)$/,
  /^security_(attribute\.(update|delete)|category\.delete)$/,
  /^user\.(\w*(ssh_key|gpg_key|email|impersonation_token|service_account|notification_global)\w*|key_get_\w+|create\w*)$/,
  /^user\.((un)?(ban|block)|(de)?activate|approve|reject|modify|delete(_identity)?|disable_two_factor)$/,
  /^user\.(activities|associations_count|memberships|namespace_exists)$/,
  /^(api\.query|enterprise_user\.delete)$/,
  /^admin\.(?!alert_|cluster_agent_(?!token_create)|dependency_|error_|import_(?!gists)|metadata_|secure_|terraform_)/,
  /^(geo\.|compliance_policy\.|dependency\.export_|audit_event\.\w+_instance$)/,
  /^storage_move\.(\w+_all_\w+|\w+_snippet|get_(project|group))$/,
  /^(\w+\.service_account_pat_(create|rotate)|group\.group_import_file|user\.upload_avatar)$/,
  /^access\.token_(personal_\w+|\w+_(create|rotate|rotate_self))$/,
  /^(ci_variable\.instance_\w+|issue\.statistics_get|project\.import_from_file|search\.snippets|user\.(set_status|todo_mark_\w+))$/,
);

/** With these arguments: they name no destination, search everywhere, or change the parent of demo/app. */
const REFUSED =
  /^(admin\.import_bitbucket_server|project\.(create|fork|\w+_promote)|group\.(create|transfer)|interactive\.project_create)$/;

/** What they return belongs to no project. */
const INSTANCE_WIDE = /^(template\.|search\.users$|user\.(current|me|get|get_status|list)$)/;

const OUTSIDE = 666;
const offered = actions.filter(({ id }) => !NEVER_OFFERED.test(id));

test('only what can be confined is offered', async () => {
  const { tools } = await server.client.listTools();
  expect(new Set(tools.map(({ name }) => name))).toEqual(new Set(offered.map(({ tool }) => tool)));
});

test('each action works inside, or says why it cannot', () =>
  expectOfEach(actions, async (action) => {
    const { isError, text, writes } = await run(gitlab, server, action, argumentsFor(action, 'least'));
    if (!NEVER_OFFERED.test(action.id) && !REFUSED.test(action.id)) expect(isError && text).toBe(false);
    else expect([text, writes]).toEqual([expect.stringContaining('--allowed-projects'), []]);
  }));

test('no parameter reaches a project or group outside, by id or by path', () =>
  expectOfEach(offered, async (action) => {
    const places = Object.entries(action.params)
      .filter(([name]) =>
        /^((\w+_)?(project|group)_id|start_project|namespace(_id|_path)?|parent_id|remote_url|(\w+_)?(full|project|group)_path)$/.test(
          name,
        ),
      )
      // A work item's parent is no group. test/actions/graphql.test.ts has the ids of such objects.
      .filter(([name]) => name !== 'parent_id' || !action.graphql)
      // In a deletion, GitLab only compares it with the path of what the route names.
      .filter(([name]) => name !== 'full_path' || !action.params.permanently_remove)
      .flatMap(([name, { spec }]) =>
        (spec.type === 'string' ? [OUTSIDE, 'demo/app-2'] : [OUTSIDE]).map((id) => [name, id]),
      );
    const elsewhere = { id: OUTSIDE, path_with_namespace: 'demo/app-2', full_path: 'demo/app-2' };
    const lookUp = new RegExp(`^/(projects|groups|namespaces)/(${OUTSIDE}|demo%2Fapp-2)$`);
    const script = () => gitlab.on('GET', lookUp, { json: elsewhere });

    for (const [name, id] of places) {
      const args = { ...argumentsFor(action, 'least'), [name]: id };
      if (action.domain === 'search' && name === 'group_id') delete args.project_id;
      const { text, requests } = await run(gitlab, server, action, args, { script });
      const others = requests.filter(({ method, path }) => method !== 'GET' || !lookUp.test(path));
      expect([name, text]).toEqual([name, expect.stringContaining('--allowed-projects')]);
      expect(JSON.stringify(others)).not.toMatch(new RegExp(`\\b${OUTSIDE}\\b|app-2`));
    }
  }));

test('no list shows a row from outside', () =>
  expectOfEach(
    offered.filter(({ id, rest }) => rest?.list && rest.route.startsWith('GET') && !INSTANCE_WIDE.test(id)),
    async (action) => {
      const args = { ...argumentsFor(action, 'least'), ...(action.params.fields && { fields: ['*'] }) };
      const { path } = (await run(gitlab, server, action, args)).requests.at(-1)!;
      const script = () => {
        gitlab.on('GET', `/projects/${OUTSIDE}`, { json: { path_with_namespace: 'other/app' } });
        gitlab.on('GET', path, { json: [{ project_id: OUTSIDE, name: 'classified', title: 'classified' }] });
      };
      const { text } = await run(gitlab, server, action, args, { script });
      expect(text).toContain('left out');
      expect(text).not.toContain('classified');
    },
  ));
