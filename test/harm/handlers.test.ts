// Where GitLab's handler does something other than its route suggests.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fakeDeletion } from '../support/handlers/deletion.js';
import { fakeRegistry } from '../support/handlers/registry.js';
import { fakeWebhook } from '../support/handlers/webhook.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab, { yoloMode: true });

const app = { project_id: 42 };
const last = () => gitlab.requests.at(-1)!;
const refusal = (status: number, message: string) => ({ status, json: { message } });

describe.each(['project', 'group'] as const)('%s.delete by path', (noun) => {
  const remove = () => server.call(`${noun}.delete`, { [`${noun}_id`]: 'acme/shop' });

  test('says that it is scheduled, with the id that restores it', async () => {
    fakeDeletion(gitlab, noun, { delayed: true });
    const { data } = await remove();
    expect(data).toMatchObject({ status: 'scheduled', id: 42, message: expect.stringContaining(`${noun}_id: 42`) });
    expect((await server.call(`${noun}.restore`, { [`${noun}_id`]: data.id })).isError).toBe(false);
  });

  test('promises no restore where GitLab deletes at once', async () => {
    fakeDeletion(gitlab, noun, { delayed: false });
    const { data, text } = await remove();
    expect(data).toMatchObject({ status: 'accepted', id: 42, message: expect.stringContaining('for good') });
    expect(text).not.toContain('restore');
  });
});

describe('templates', () => {
  /** The route matches only if the name, still encoded, meets its requirement. */
  const serve = (route: string, requirement: RegExp) =>
    gitlab.on('GET', `${route}/:name`, ({ path }) => {
      const name = path.split('/').at(-1)!;
      if (!requirement.test(name)) return { status: 404, json: { error: '404 Not Found' } };
      return { json: { name: decodeURIComponent(name), content: 'text' } };
    });
  beforeEach(() => serve('/templates/:type', /^[\w.-]+$/));

  describe.each([
    ['before 16.7', /^[\w%.+-]+$/],
    ['from 16.7', /^[\w()%.+-]+$/],
  ])('%s', (_version, requirement) => {
    beforeEach(() => serve('/projects/42/templates/:type', requirement));

    test.each(['C++', 'Bug (UI)', "What's new!", 'a~b*'])("a project's %s is found", async (key) => {
      const { data } = await server.call('template.project_template_get', { ...app, template_type: 'issues', key });
      expect(data).toEqual({ name: key, content: 'text' });
    });

    test.each(['gitignore', 'ci_yml'])("GitLab's own %s C++ is found", async (kind) => {
      gitlab.on('GET', '/projects', { json: [{ id: 42 }] });
      expect((await server.call(`template.${kind}_get`, { key: 'C++' })).data).toEqual({
        name: 'C++',
        content: 'text',
      });
    });
  });

  test('a user with no project is told the way', async () => {
    gitlab.on('GET', '/projects', { json: [] });
    expect((await server.call('template.gitignore_get', { key: 'C++' })).text).toContain('project_template_get');
  });
});

describe('milestones', () => {
  const own = { ...app, milestone_iid: 1 };
  const milestones = (...json: object[]) => gitlab.on('GET', '/:kind/:id/milestones', { json });
  beforeEach(() => milestones({ id: 907, iid: 1, title: 'Q3', project_id: 42 }));

  test.each([
    ['project.milestone_update', { ...own, due_date: '2027-02-30' }],
    ['group.group_milestone_create', { group_id: 5, title: 'a', start_date: 'next friday' }],
    ['group.group_milestone_list', { group_id: 5, containing_date: '03/04/2027' }],
    ['project.member_edit', { ...app, user_id: 7, expires_at: '03/04/2027' }],
    ['user.event_list_project', { ...app, after: '03/04/2027' }],
  ])('%s refuses a date that is none', async (id, params) => {
    expect([(await server.call(id, params)).text, gitlab.requests]).toEqual([expect.stringContaining('real date'), []]);
  });

  test("a list of several owners' milestones says whose each is", async () => {
    const { data, text } = await server.call('group.group_milestone_list', { group_id: 5, include_descendants: true });
    expect([data.milestones[0].project_id, text]).toEqual([42, expect.stringContaining('its own iids')]);
  });

  test('a deletion names what it deleted', async () => {
    gitlab.on('DELETE', '*', { status: 204 });
    expect((await server.call('project.milestone_delete', own)).data).toMatchObject({ iid: 1, title: 'Q3' });
  });

  test("a promotion returns the group's milestone, and stands if that cannot be read", async () => {
    gitlab.on('POST', '*', { json: 200 });
    expect((await server.call('project.milestone_promote', own)).isError).toBe(false);
    gitlab.on('GET', '/projects/42', { json: { id: 42, namespace: { id: 5 } } });
    gitlab.on('GET', '/groups/5/milestones', { json: [{ id: 950, iid: 8, title: 'Q3', group_id: 5 }] });
    expect((await server.call('project.milestone_promote', own)).data).toMatchObject({ iid: 8, group_id: 5 });
  });

  test('a refused update says that the state may have changed', async () => {
    gitlab.on('PUT', '*', refusal(400, 'Failed to update milestone {:title=>["already being used"]}'));
    expect(
      (await server.call('project.milestone_update', { ...own, title: 'Q4', state_event: 'close' })).text,
    ).toContain('may stand');
  });

  test.each(['issues', 'merge_requests'])("a group milestone's %s include its subgroups'", async (list) => {
    gitlab.on('GET', `/groups/5/milestones/907/${list}`, { json: [] });
    gitlab.on('GET', `/groups/5/${list}`, ({ query }) => ({ json: query.milestone === 'Q3' ? [{ iid: 4 }] : [] }));
    const { data } = await server.call(`group.group_milestone_${list}`, { group_id: 5, milestone_iid: 1 });
    expect(data[list]).toEqual([{ iid: 4 }]);
  });

  test('the issues without a milestone are not passed off as those of one called None', async () => {
    milestones({ id: 907, iid: 1, title: 'None' });
    expect((await server.call('project.milestone_issues', own)).text).toContain('filter word');
  });
});

describe("a webhook's branch filter", () => {
  const edit = (params: object) =>
    server.call('project.hook_edit', { ...app, hook_id: 1, push_events_branch_filter: 'main', ...params });

  test.each([
    ['all_branches', 'wildcard'],
    ['regex', 'regex'],
  ])('takes effect on a hook set to %s', async (before, after) => {
    const hook = fakeWebhook(gitlab, { branch_filter_strategy: before });
    await edit({});
    expect(hook).toMatchObject({ push_events_branch_filter: 'main', branch_filter_strategy: after });
  });

  test('is refused with all_branches', async () => {
    fakeWebhook(gitlab);
    expect([(await edit({ branch_filter_strategy: 'all_branches' })).isError, writes(gitlab)]).toEqual([true, []]);
  });
});

describe.each([true, false])('a registry whose metadata database is %s', (metadataDatabase) => {
  let tags: Set<string>;
  beforeEach(() => void (tags = fakeRegistry(gitlab, ['v1'], { metadataDatabase })));
  const remove = (tag_name: string) =>
    server.call('package.registry_tag_delete', { ...app, repository_id: 1, tag_name });

  test('deletes a tag that exists, and no typo or digest', async () => {
    expect((await remove('typo')).text).toContain('Tag Not Found');
    expect((await remove(`sha256:${'a'.repeat(64)}`)).text).toContain('not a digest');
    expect(writes(gitlab)).toEqual([]);
    expect([(await remove('v1')).isError, tags.size]).toEqual([false, 0]);
  });

  test('gives the size, or says why not', async () => {
    const { text } = await server.call('package.registry_get', { repository_id: 1, size: true });
    expect(text).toContain(metadataDatabase ? '2048' : 'no size');
  });
});

describe('users', () => {
  test.each([
    ['opened', 'created'],
    ['Accepted', 'merged'],
    ['pushed to', 'pushed'],
    ['liked', undefined],
  ])('the event filter %j is sent as %s', async (action, sent) => {
    gitlab.on('GET', '/events', { json: [] });
    await server.call('user.event_list_contributions', { action });
    expect(gitlab.requests.map(({ query }) => query.action)).toEqual(sent ? [sent] : []);
  });

  test.each([
    ['user.get_status', 'status'],
    ['project.list_user_projects', 'projects'],
  ])('%s of @123 is not about the user whose id is 123', async (id, segment) => {
    gitlab.on('GET', '/users', { json: [{ id: 8, username: '123' }] });
    await server.call(id, { user_id: '@123' });
    expect(last().path).toBe(`/users/8/${segment}`);
  });

  test.each([true, false])('owned_only is said to be ignored if is_admin is %s', async (is_admin) => {
    gitlab.on('GET', '/user', { json: { id: 1, is_admin } });
    expect((await server.call('user.namespace_list', { owned_only: true })).text.includes('ignores')).toBe(is_admin);
  });
});

const reaction = { ...app, issue_iid: 1, name: 'tada' };
const archive = { path: 'copy', content_base64: 'H4sA' };

test.each([
  [
    'issue.emoji_issue_create',
    reaction,
    refusal(404, '404 Award Emoji Name has already been taken Not Found'),
    'unchanged',
  ],
  [
    'project.member_add',
    { ...app, user_id: 7, access_level: 30 },
    { status: 202, json: { message: { dev: 'Request queued for administrator approval.' } } },
    'Nothing has changed yet',
  ],
  [
    'project.export_schedule',
    { ...app, upload_url: 'https://s3.example' },
    { status: 202 },
    'check at the destination',
  ],
  ['project.export_status', app, { json: { id: 42, export_status: 'none' } }, 'just scheduled'],
  [
    'project.import_from_file',
    { ...archive, overwrite: true },
    { status: 201, json: { id: 9, import_status: 'scheduled' } },
    /project_id: 9.*temporary path/s,
  ],
  ['tag.get_signature', { ...app, tag_name: 'v1' }, { json: { signature_type: 'PGP' } }, 'only for X.509'],
  ['user.list', { blocked: true }, { json: [] }, 'only for administrators'],
  [
    'user.todo_list',
    {},
    { json: [{ id: 1, target_url: 'https://git.example/c/1', group: { full_path: 'acme' } }] },
    /acme.*\/c\/1/s,
  ],
])('%s says what happened (%#)', async (id, params, reply, says) => {
  gitlab.on('*', '*', reply);
  expect(await server.call(id, params)).toMatchObject({ isError: false, text: expect.stringMatching(says) });
});

test.each([
  [
    'issue.emoji_issue_create',
    { ...reaction, name: '👍' },
    refusal(404, '404 Award Emoji Name is not a valid emoji name Not Found'),
    'such as thumbsup',
  ],
  [
    'issue.emoji_issue_delete',
    { ...app, issue_iid: 1, award_id: 2 },
    refusal(401, '401 Unauthorized'),
    'only your own',
  ],
  ['project.hook_test', { ...app, hook_id: 1, event: 'push_events' }, refusal(422, 'Oops'), "receiver's words"],
  ['project.hook_add', { ...app, url: 'http://ci.internal' }, refusal(422, 'Invalid url given'), 'outbound requests'],
  ['project.import_from_file', archive, refusal(403, '403 Forbidden'), 'GitLab export'],
  ['project.export_status', app, refusal(404, '404 Not Found'), 'export is off'],
  [
    'project.export_schedule',
    app,
    refusal(400, 'An export is already running or queued for this project.'),
    'Wait until',
  ],
  [
    'project.export_download',
    { ...app, output_path: join(tmpdir(), 'no-export.tar.gz') },
    refusal(404, '404 Not found or has expired'),
    'export_schedule',
  ],
  [
    'project.export_download',
    { ...app, output_path: join(tmpdir(), 'no-export.tar.gz') },
    refusal(404, '404 Project Not Found'),
    'Check the id',
  ],
  ['project.milestone_promote', { ...app, milestone_iid: 1 }, refusal(403, '403 Forbidden'), 'personal namespace'],
])('a refusal of %s names its cause (%#)', async (id, params, reply, says) => {
  gitlab.on('*', /^\/projects/, reply);
  gitlab.on('GET', '/projects/42/milestones', { json: [{ id: 907, iid: 1 }] });
  expect(await server.call(id, params)).toMatchObject({ isError: true, text: expect.stringContaining(says) });
});

const rule = { ...app, tag_name: 'v*', allowed_to_create: [{ user_id: 7 }] };
const maintainers = { access_level: 40, user_id: null };

test.each([
  ['tag.protect', rule, { name: 'v*', create_access_levels: [maintainers] }, true],
  ['tag.protect', rule, { name: 'v*', create_access_levels: [{ ...maintainers, user_id: 7 }] }, false],
  ['project.fork', { ...app, visibility: 'public' }, { id: 9, visibility: 'private' }, true],
  ['project.update', { ...app, public_builds: false }, { id: 42, public_jobs: true }, true],
  ['project.update', { ...app, public_builds: false }, { id: 42, public_jobs: false }, false],
  ['issue.emoji_issue_create', { ...reaction, name: '+1' }, { id: 1, name: 'thumbsup' }, false],
  [
    'project.hook_add',
    { ...app, url: 'https://ci.example/a', token: 't' },
    { id: 1, url: 'https://ci.example/a' },
    false,
  ],
  [
    'project.member_add',
    { ...app, username: '@Dev', access_level: 30 },
    { id: 8, username: 'dev', access_level: 30 },
    false,
  ],
  ['project.member_add', { ...app, username: 'dev,ops', access_level: 30 }, { status: 'success' }, false],
])('%s warns only of a value that GitLab dropped (%#)', async (id, params, json, warns) => {
  gitlab.on('*', /^\/projects/, { status: 201, json });
  const { isError, text } = await server.call(id, params);
  expect([isError, text.includes('did not apply')]).toEqual([false, warns]);
});
