// What makes private things public, or cannot be undone, waits for a yes. What does not, does not ask.
import { text as textOf } from 'node:stream/consumers';
import { GitLab } from 'nestjs-gitlab-mcp';
import { fakeWebhook } from '../support/handlers/webhook.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const app = { project_id: 42 };
const hook = { ...app, hook_id: 1 };
const archive = { path: 'copy', content_base64: 'H4sA' };

beforeEach(() => {
  for (const method of ['POST', 'PUT']) gitlab.on(method, '*', { status: 201, json: { id: 42 } });
  gitlab.on('GET', '/projects/42', { json: { id: 42, namespace: { id: 5 } } });
  gitlab.on('GET', '/projects/42/milestones', { json: [{ id: 907, iid: 3, title: 'Q3' }] });
});

async function expectQuestion(id: string, params: object, danger: string) {
  const { isError, text } = await server.call(id, params);
  expect([isError, text, writes(gitlab)]).toEqual([true, expect.stringContaining(danger), []]);
  expect(text).toContain('confirm=true');
  expect([(await server.call(id, params, { confirm: true })).isError, writes(gitlab).length]).toEqual([false, 1]);
}

async function expectNoQuestion(id: string, params: object) {
  expect([(await server.call(id, params)).isError, writes(gitlab).length]).toEqual([false, 1]);
}

describe.each(['project', 'group'])('%s.update', (noun) => {
  const is = (visibility?: string) => gitlab.on('GET', `/${noun}s/42`, { json: { id: 42, visibility } });
  const to = (visibility: string) => ({ [`${noun}_id`]: 42, visibility });

  test.each([
    ['private', 'public'],
    ['private', 'internal'],
    ['internal', 'public'],
    [undefined, 'internal'],
  ])('from %s to %s asks', (now, next) => (is(now), expectQuestion(`${noun}.update`, to(next), `${noun} ${next}`)));

  test.each([
    ['public', 'public'],
    ['public', 'internal'],
    ['public', 'private'],
  ])('from %s to %s does not', (now, next) => (is(now), expectNoQuestion(`${noun}.update`, to(next))));

  test('changes nothing if the present visibility cannot be read', async () => {
    gitlab.on('GET', `/${noun}s/42`, { status: 403 });
    expect([(await server.call(`${noun}.update`, to('public'))).isError, writes(gitlab)]).toEqual([true, []]);
  });

  test('reads nothing for a change that opens nothing', async () => {
    await server.call(`${noun}.update`, { ...to('private'), description: 'x' });
    expect(gitlab.requests.map(({ method }) => method)).toEqual(['PUT']);
  });
});

describe("a project's features", () => {
  test.each([
    [{ visibility: 'public', issues_access_level: 'private' }, { issues_enabled: true }, 'issues to everyone'],
    [{ visibility: 'public', wiki_access_level: 'disabled' }, { wiki_enabled: true }, 'wiki to everyone'],
    [{ visibility: 'internal', snippets_access_level: 'private' }, { snippets_access_level: 'enabled' }, 'signed-in'],
    [{ visibility: 'private', pages_access_level: 'enabled' }, { pages_access_level: 'public' }, 'site to everyone'],
    [{ visibility: 'private' }, { package_registry_access_level: 'public' }, 'packages to everyone'],
    [{ visibility: 'public', public_jobs: false }, { public_builds: true }, 'job logs'],
  ])('%j with %j asks', (json, change, danger) => {
    gitlab.on('GET', '/projects/42', { json });
    return expectQuestion('project.update', { ...app, ...change }, danger);
  });

  test.each([
    [{ visibility: 'private', issues_access_level: 'disabled' }, { issues_enabled: true }],
    [{ visibility: 'public', issues_access_level: 'enabled' }, { issues_enabled: true }],
    [{ visibility: 'public', pages_access_level: 'enabled' }, { pages_access_level: 'public' }],
    [
      { visibility: 'public', wiki_access_level: 'private' },
      { wiki_enabled: true, visibility: 'private' },
    ],
    [{ visibility: 'public', public_jobs: true }, { public_builds: true }],
  ])('%j with %j does not', (json, change) => {
    gitlab.on('GET', '/projects/42', { json });
    return expectNoQuestion('project.update', { ...app, ...change });
  });
});

test.each([
  ['project.export_schedule', { ...app, upload_url: 'https://me:pw@s3.example/b?sig=1' }, 'to "s3.example".'],
  ['group.transfer_project', { ...app, group_id: 5 }, 'destructive'],
  ['project.create', { name: 'a', visibility: 'public', import_url: 'https://git.example/a' }, 'repository public'],
  ['project.import_from_file', { ...archive, visibility: 'internal' }, 'project internal'],
  ['project.milestone_promote', { ...app, milestone_iid: 3 }, 'destructive'],
  ['project.hook_add', { ...app, url: 'https://ci.example\\@other.example/x' }, 'to "other.example"'],
  ['project.hook_test', { ...hook, event: 'note_events' }, 'may be confidential'],
  ['user.todo_mark_all_done', {}, 'destructive'],
  ['issue.emoji_issue_note_create', { ...app, issue_iid: 1, note_id: 2, name: ':microphone:' }, 'status page'],
])('%s asks', expectQuestion);

test.each([
  ['project.export_schedule', app],
  ['project.create', { name: 'a', visibility: 'public' }],
  ['project.fork', { ...app, visibility: 'public' }],
  ['project.import_from_file', archive],
  ['project.hook_test', { ...hook, event: 'push_events' }],
])('%s does not ask', expectNoQuestion);

test('an imported repository is private unless the caller says otherwise', async () => {
  await server.call('project.create', { name: 'a', import_url: 'https://git.example/a' });
  expect(writes(gitlab)[0].body).toMatchObject({ visibility: 'private' });
});

describe('an imported archive', () => {
  let form = '';
  // The stand-in keeps no form's fields.
  async function request({ upload }) {
    form = upload ? await textOf(upload.open()) : form;
    return { status: 201, headers: {}, body: { id: 9 } };
  }
  const reading = useEmbedded(gitlab, { providers: [{ provide: GitLab, useValue: { request } }], yoloMode: true });

  test.each([undefined, 'public'])('does not bring its own visibility, given %s', async (visibility) => {
    await reading.call('project.import_from_file', { ...archive, visibility });
    expect(form).toContain(`name="override_params[visibility]"\r\n\r\n${visibility ?? 'private'}\r\n`);
  });
});

describe('project.hook_edit', () => {
  const url = 'https://other.example/v2';
  test.each([
    [{ token_present: true, custom_headers: [{ key: 'A' }] }, { url }, "erase the hook's secret token, custom headers"],
    [{ token_present: undefined }, { url }, "erase the hook's secret token"],
    [{ token_present: true, url_variables: [{ key: 'a' }] }, { url, token: 'new' }, "erase the hook's URL variables"],
    [{}, { url }, 'events to "other.example".'],
    [{}, { confidential_issues_events: true }, 'confidential issues or comments to "ci.example"'],
    [{}, { enable_ssl_verification: false }, 'certificate'],
  ])('of %j with %j asks', (stored, change, danger) => {
    fakeWebhook(gitlab, stored);
    return expectQuestion('project.hook_edit', { ...hook, ...change }, danger);
  });

  test('with the values that it has does not', () => {
    const same = { url, confidential_issues_events: true, enable_ssl_verification: false };
    fakeWebhook(gitlab, { ...same, token_present: true });
    return expectNoQuestion('project.hook_edit', { ...hook, ...same, job_events: true });
  });
});
