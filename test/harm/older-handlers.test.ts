// Projects, groups, tags, users and templates on an older GitLab, or on the Community Edition.
import { useEdition } from '../support/editions.js';
import { useInProcess } from '../support/in-process.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const app = { project_id: 42 };
const hook = { ...app, hook_id: 1 };
const rule = { ...app, tag_name: 'v*' };
const sent = () => gitlab.requests.filter(({ path }) => path !== '/version');

beforeEach(() =>
  gitlab.on('*', /^\/(projects|groups|namespaces)/, ({ method }) => ({
    json: method === 'GET' ? [] : { id: 1, name: 'a' },
  })),
);

const LATER: [string, object, string][] = [
  ['template.lint_project', { ...app, ref: 'dev' }, '16.5'],
  ['project.fork', { ...app, branches: 'main' }, '16.6'],
  ['project.list', { order_by: 'star_count' }, '17.4'],
  ['project.list', { include_pending_delete: true }, '16.6'],
  ['project.upload_list', app, '17.2'],
  ['project.hook_test', { ...hook, event: 'push_events' }, '16.11'],
  ['project.hook_edit', { ...hook, branch_filter_strategy: 'regex' }, '17.2'],
  ['project.hook_edit', { ...hook, milestone_events: true }, '18.2'],
  ['project.update', { ...app, package_registry_access_level: 'private' }, '18.4'],
  ['project.update', { ...app, merge_trains_enabled: true }, 'Premium'],
  ['project.restore', app, 'Premium, or GitLab 18.0'],
  ['project.member_add', { ...app, user_id: 7, access_level: 'planner' }, '17.7'],
  ['project.member_add', { ...app, user_id: 7, access_level: 30, member_role_id: 1 }, 'Ultimate'],
  ['group.list', { visibility: 'public' }, '16.10'],
  ['group.update', { group_id: 5, default_branch: 'main' }, '16.11'],
  ['group.group_milestone_list', { group_id: 5, include_descendants: true }, '16.7'],
  ['tag.protect', { ...rule, allowed_to_create: [{ user_id: 7 }] }, 'Premium'],
  ['tag.protect', { ...rule, allowed_to_create: [{ access_level: 0 }] }, 'Premium'],
  ['tag.protect', { ...rule, allowed_to_create: [{ deploy_key_id: 3 }] }, '17.5'],
  ['user.namespace_list', { top_level_only: true }, '16.8'],
  ['user.event_list_project', { ...app, target_type: 'project' }, '18.6'],
];

describe('on the Community Edition 16.0', () => {
  const server = useEdition(gitlab, '16.0.0', { enterprise: false, yoloMode: true });

  test.each(LATER)('%s with %j says that it needs %s', async (id, params, need) => {
    expect([(await server.call(id, params)).text, sent()]).toEqual([
      expect.stringContaining(`needs GitLab ${need}`),
      [],
    ]);
  });

  test('a milestone filter that it ignores is applied here', async () => {
    const rows = [
      { iid: 1, title: 'Sprint 1', start_date: '2027-01-01', due_date: '2027-01-14' },
      { iid: 2, title: 'Sprint 2', start_date: '2027-01-15', due_date: null },
      { iid: 3, title: 'Backlog', start_date: null, due_date: null },
    ];
    gitlab.on('GET', '/groups/5/milestones', { json: rows });
    const iids = async (filter: object) =>
      (await server.call('group.group_milestone_list', { group_id: 5, ...filter })).data.milestones.map(
        ({ iid }) => iid,
      );
    expect([await iids({ search_title: 'sprint' }), await iids({ containing_date: '2027-02-01' })]).toEqual([
      [1, 2],
      [2],
    ]);
  });
});

describe('on the Community Edition 18.9', () => {
  const server = useEdition(gitlab, '18.9.0', { enterprise: false });

  test('a deploy key is not given a protected tag', async () => {
    const { text } = await server.call('tag.protect', { ...rule, allowed_to_create: [{ deploy_key_id: 3 }] });
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('Premium, or GitLab 18.10'), []]);
  });
});

describe.each([
  ['16.5.0-ee', 0],
  ['19.3.0-ee', 1],
])('on %s', (version, way) => {
  const server = useEdition(gitlab, version, { yoloMode: true });

  test.each([
    [
      'template.lint_project',
      { ...app, ref: 'dev', dry_run: true },
      [
        { dry_run: 'true', sha: 'dev', ref: 'dev' },
        { dry_run: 'true', content_ref: 'dev', dry_run_ref: 'dev' },
      ],
    ],
    [
      'project.milestone_list',
      { ...app, include_ancestors: true },
      [{ include_parent_milestones: 'true' }, { include_ancestors: 'true' }],
    ],
    [
      'project.member_add',
      { ...app, username: 'dev', access_level: 30 },
      [
        { user_id: 8, access_level: 30 },
        { username: 'dev', access_level: 30 },
      ],
    ],
    [
      'user.namespace_search',
      { query: 'acme/tools' },
      [{ search: 'tools' }, { search: 'acme/tools', full_path_search: 'true' }],
    ],
  ])('%s takes the way that it has', async (id, params, ways) => {
    gitlab.on('GET', '/users', { json: [{ id: 8, username: 'dev' }] });
    await server.call(id, params);
    const { body, query } = sent().at(-1)!;
    expect(body ?? query).toEqual(ways[way]);
  });

  if (way === 1) {
    test.each(LATER)('%s with %j is sent', async (id, params) => {
      await server.call(id, params);
      expect(sent()).not.toEqual([]);
    });
  }
});

describe('where to-dos have no action for a failed move', () => {
  const server = useInProcess(gitlab);

  test('a queued move is still followed to its end', async () => {
    gitlab.reset();
    gitlab.state.settings.transfer = 'queued';
    gitlab.on('GET', '/todos', { status: 400, json: { error: 'action does not have a valid value' } });
    const moving = server.call('project.transfer', { project_id: 1, namespace: 'platform' }, { confirm: true });
    expect((await server.fastForward(moving)).data.path_with_namespace).toBe('platform/app');
  });
});
