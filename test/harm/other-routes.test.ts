// A guard holds on every way to its effect, and keeps out of the way where nothing can be lost.
import { mr as seeded } from '../review/setup.js';
import { useEmbedded } from '../support/embedded.js';
import { fakeRepository } from '../support/handlers/repository.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const app = { project_id: 42 };
const mr = { ...app, merge_request_iid: 1 };
const issue = { ...app, issue_iid: 1 };
const onMain = { ...app, branch: 'main' };
const sha = 'a'.repeat(40);

beforeEach(() => {
  for (const method of ['POST', 'PUT']) gitlab.on(method, '*', { status: 201, json: { id: 1 } });
});

function haveDraft(note: string) {
  gitlab.on('GET', '*/draft_notes', {
    json: [
      { id: 4, note: 'Fine.' },
      { id: 5, note },
    ],
  });
  gitlab.on('GET', '*/draft_notes/5', { json: { id: 5, note } });
}

const publishing: [string, object][] = [
  ['mr_review.draft_note_publish', { ...mr, note_id: 5 }],
  ['mr_review.draft_note_publish_all', mr],
];

describe('an exclusion', () => {
  const routes: [string, string, object][] = [
    ['branch.delete', 'branch.delete_merged', app],
    ['project.delete', 'group.delete', { group_id: 5 }],
    ['project.delete', 'project.import_from_file', { path: 'app', content_base64: 'H4sA', overwrite: true }],
    ['pipeline.create', 'pipeline.schedule_run', { ...app, schedule_id: 1 }],
    ['job.erase', 'pipeline.delete', { ...app, pipeline_id: 1 }],
    ['ci_variable.get', 'ci_variable.list', { ...app, reveal: true }],
    ['repository.file_get', 'repository.file_blame', { ...app, file_path: 'a' }],
    ['repository.file_get', 'repository.raw_blob', { ...app, sha }],
    ['repository.file_get', 'repository.archive', app],
    ['repository.file_update', 'repository.commit_revert', { ...onMain, sha }],
    ['repository.file_update', 'repository.commit_cherry_pick', { ...onMain, sha }],
    ['repository.file_update', 'repository.update_submodule', { ...onMain, submodule: 'a', commit_sha: sha }],
    ['issue.note_create', 'issue.discussion_create', { ...issue, body: 'a' }],
    ['issue.note_create', 'issue.discussion_add_note', { ...issue, discussion_id: 'a1', body: 'a' }],
    ['mr_review.discussion_resolve', 'mr_review.draft_note_create', { ...mr, note: 'a', resolve_discussion: true }],
  ];
  const strict = useEmbedded(gitlab, { excludeTools: [...routes.map(([id]) => id), 'merge_request.approve'] });

  test.each(routes)('of %s covers %s', async (excluded, id, params) => {
    const { text } = await strict.call(id, params, { confirm: true });
    expect([text, gitlab.requests]).toEqual([expect.stringContaining(`${excluded} is excluded`), []]);
  });

  test.each(publishing)("covers a draft's quick actions in %s", async (id, params) => {
    haveDraft('Good.\n/approve');
    const { text } = await strict.call(id, params, { confirm: true });
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('merge_request.approve is excluded'), []]);
    haveDraft('/label ~bug');
    expect((await strict.call(id, params, { confirm: true })).isError).toBe(false);
  });
});

describe('with comments on merge requests excluded', () => {
  const strict = useEmbedded(gitlab, { excludeTools: ['mr_review.note_create'] });

  test.each([
    ...publishing,
    ['mr_review.discussion_create', { ...mr, body: 'a' }],
    ['mr_review.discussion_reply', { ...mr, discussion_id: 'a1', body: 'a' }],
  ])('%s is off', async (id, params) => {
    expect((await strict.call(id, params)).text).toContain('mr_review.note_create is excluded');
  });
});

describe.each(publishing)('%s', (id, params) => {
  test('asks before the quick actions of a draft run', async () => {
    haveDraft('Good.\n/merge');
    expect([(await server.call(id, params)).text, writes(gitlab)]).toEqual([
      expect.stringMatching(/\/merge.*confirm=true/),
      [],
    ]);
    expect((await server.call(id, params, { confirm: true })).isError).toBe(false);
  });

  test.each(['`/merge`', '```\n/merge\n```', '/usr/bin is missing'])('does not ask for %j', async (note) => {
    haveDraft(note);
    expect((await server.call(id, params)).isError).toBe(false);
  });
});

describe('confined to one project', () => {
  const confined = useEmbedded(gitlab, { allowedProjects: ['acme/shop'] });

  test.each(publishing)('%s runs no quick action', async (id, params) => {
    gitlab.on('GET', '/projects/42', { json: { id: 42, path_with_namespace: 'acme/shop' } });
    haveDraft('/copy_metadata other/app#1');
    const { text } = await confined.call(id, params, { confirm: true });
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('can reach other projects'), []]);
  });
});

describe('where a look-up finds nothing', () => {
  beforeEach(() => gitlab.on('GET', '*', { status: 404 }));

  test('a project is made public once confirmed', async () => {
    const params = { ...app, visibility: 'public' };
    expect((await server.call('project.update', params)).text).toContain('confirm=true');
    expect((await server.call('project.update', params, { confirm: true })).isError).toBe(false);
  });

  test("a group's label is refused as such", async () => {
    gitlab.on('GET', '*/labels/bug', { json: { id: 3, name: 'bug', is_project_label: false } });
    const { text } = await server.call('project.label_delete', { ...app, label_id: 'bug' }, { confirm: true });
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('a label of the group'), []]);
  });

  test('a merge without squashing has no stray warning', async () => {
    gitlab.on('GET', '*/merge_requests/1', { json: { state: 'opened', squash: true } });
    gitlab.on('PUT', '*', { json: { iid: 1, state: 'merged', squash: false } });
    const { data } = await server.call('merge_request.merge', { ...mr, squash: false }, { confirm: true });
    expect(data).toEqual({ iid: 1, state: 'merged' });
  });

  test.each([
    ['project.hook_edit', { hook_id: 1 }],
    ['pipeline.trigger_run', { ref: 'main' }],
  ])('an error of %s does not repeat its token', async (id, params) => {
    gitlab.on('*', '*', { status: 404 });
    const { isError, text } = await server.call(id, { ...app, ...params, token: 'hunter%2F22' });
    expect([isError, text]).toEqual([true, expect.not.stringContaining('hunter')]);
  });
});

describe('a batch', () => {
  const batch = (action: string, params: object) => server.call('batch.run', { action, each: [{ ...app, ...params }] });

  test('names what it asks about, as the item would', async () => {
    const { text } = await batch('project.export_schedule', { upload_url: 'https://s3.example/b' });
    expect([text, writes(gitlab)]).toEqual([expect.stringMatching(/to "s3.example".*confirm=true/), []]);
  });

  test('returns the token that an item exists to create', async () => {
    gitlab.on('POST', '*/triggers', { status: 201, json: { id: 3, token: 'glptt-0123456789abcdef0123' } });
    const { data } = await batch('pipeline.trigger_create', { description: 'Deploy' });
    expect(data.results).toMatchObject([{ token: 'glptt-0123456789abcdef0123' }]);
  });

  test("shows a variable's value only to an item that asks", async () => {
    gitlab.on('GET', '*/variables/KEY', { json: { key: 'KEY', value: 'hunter22' } });
    expect((await batch('ci_variable.get', { key: 'KEY', reveal: true })).text).toContain('hunter22');
    expect(JSON.stringify((await batch('ci_variable.get', { key: 'KEY' })).result)).not.toContain('hunter22');
  });
});

describe.each([
  ['release.update', { ...app, tag_name: 'v1' }],
  ['project.milestone_update', { ...app, milestone_iid: 1 }],
  ['group.group_milestone_update', { group_id: 5, milestone_iid: 1 }],
])('%s', (id, params) => {
  const description = Array.from({ length: 100 }, (_, index) => `- Fixed the fault number ${index}\n`).join('');

  test('asks before much of the description is lost, and not for an edit', async () => {
    gitlab.on('GET', '*/releases/v1', { json: { description } });
    gitlab.on('GET', '*/milestones', { json: [{ id: 907, iid: 1, description }] });
    const { text } = await server.call(id, { ...params, description: '- One more' });
    expect([text, writes(gitlab)]).toEqual([expect.stringMatching(/shrink the .*confirm=true/), []]);
    expect((await server.call(id, { ...params, description: `${description}- One more` })).isError).toBe(false);
  });
});

describe('a mark for hidden or cut text', () => {
  const [before, line] = ['Hide secrets.\n', "const MASK = '[REDACTED]';\n"];

  test('is on a comment that a review shortens, so that it is not written back', async () => {
    const notes = [{ id: 7, body: 'Too long. '.repeat(100), resolvable: true }];
    gitlab.on('GET', '*/discussions', { json: [{ id: 'a1', notes }] });
    const { data } = await server.call('merge_request.review_context', seeded);
    const { body } = data.threads[0].notes[0];
    expect((await server.call('mr_review.note_update', { ...seeded, note_id: 7, body })).text).toContain(
      'confirm=true',
    );
  });

  test('can be quoted in a new comment, with a warning', async () => {
    const { isError, text } = await server.call('issue.note_create', { ...issue, body: 'The log: KEY=[REDACTED]' });
    expect([isError, text]).toEqual([false, expect.stringContaining('sent as it is')]);
  });

  test.each([
    ['repository.file_update', { ...onMain, file_path: 'a.ts', commit_message: 'Edit' }, 'content'],
    ['wiki.update', { ...app, slug: 'home' }, 'content'],
    ['issue.update', issue, 'description'],
  ])('that is really stored can stay in %s, and a new one is asked about', async (id, params, name) => {
    const stored = before + line;
    fakeRepository(gitlab, { 'a.ts': stored });
    for (const path of ['*/wikis/home', '*/issues/1']) gitlab.on('GET', path, { json: { [name]: stored } });
    const write = (text: string) => server.call(id, { ...params, [name]: text });
    expect((await write(`${before}token = [REDACTED]\n`)).text).toContain('confirm=true');
    const { isError, text } = await write(`${stored}More.\n`);
    expect([isError, text]).toEqual([false, expect.not.stringContaining('sent as it is')]);
  });
});
