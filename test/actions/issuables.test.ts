import { useGitLab, useServer, writes } from '../support/server.js';
import { MR, mr } from '../review/setup.js';

const gitlab = useGitLab();
const server = useServer(gitlab, { args: ['--exclude-tools=merge_request.update'] });
const issue = { project_id: 1, issue_iid: 3 };
const last = () => gitlab.requests.at(-1)!;

test.each(['close', 'reopen'])('issue.%s is an update of the state', async (state_event) => {
  gitlab.on('PUT', '/projects/1/issues/3', { json: { iid: 3 } });
  await server.call(`issue.${state_event}`, issue);
  expect(last().body).toEqual({ state_event });
});

test('an alias is off with its action', async () => {
  expect((await server.call('merge_request.close', mr)).text).toContain('merge_request.update is excluded');
  expect(writes(gitlab)).toEqual([]);
});

test('an update clears what is empty, and refuses to change nothing', async () => {
  gitlab.on('PUT', '/projects/1/issues/3', { json: { iid: 3, description: 'Long' } });
  const { data } = await server.call('issue.update', {
    ...issue,
    labels: [],
    assignee_ids: [],
    due_date: '',
    title: '',
  });
  expect([last().body, data]).toEqual([{ labels: '', assignee_ids: [], due_date: '' }, { iid: 3 }]);
  expect((await server.call('issue.update', issue)).text).toContain('Give one of title');
});

test("filters take people's spellings, and another person's work is not hidden by the default scope", async () => {
  gitlab.on('GET', '/merge_requests', { json: [] });
  await server.call('merge_request.list_global', {
    state: 'Open',
    reviewer_username: '@demo',
    draft: false,
    not_labels: ['a', 'b'],
  });
  expect(gitlab.requests.findLast(({ path }) => path === '/merge_requests')!.query).toEqual({
    state: 'opened',
    reviewer_username: 'demo',
    wip: 'no',
    'not[labels]': 'a,b',
    scope: 'all',
  });
  expect((await server.call('merge_request.list_global', { author_id: 1, author_username: 'a' })).text).toContain(
    'author_id and author_username',
  );
});

test('an issue moves to a project given by its path', async () => {
  gitlab.on('POST', '/projects/1/issues/3/move', { status: 201, json: { iid: 1 } });
  await server.call('issue.move', { ...issue, to_project_id: 'platform/tools/cli' });
  expect(last().body).toEqual({ to_project_id: 2 });
});

test('a merge that is only scheduled says so', async () => {
  gitlab.on('PUT', `${MR}/merge`, { json: { iid: 1, state: 'opened', merge_when_pipeline_succeeds: true } });
  const { text } = await server.call('merge_request.merge', { ...mr, auto_merge: true }, { confirm: true });
  expect(last().body).toEqual({ auto_merge: true, merge_when_pipeline_succeeds: true });
  expect(text).toContain('Not merged yet');
});

test('a refused merge says what blocks it', async () => {
  gitlab.on('PUT', `${MR}/merge`, { status: 405, json: { message: '405 Method Not Allowed' } });
  expect((await server.call('merge_request.merge', mr, { confirm: true })).text).toContain('it has unresolved threads');
});

test('a failure inside a 201 is an error', async () => {
  gitlab.on('POST', `${MR}/cancel_merge_when_pipeline_succeeds`, {
    status: 201,
    json: { status: 'error', message: 'No' },
  });
  expect((await server.call('merge_request.cancel_auto_merge', mr)).isError).toBe(true);
});

test('a raw diff comes whole, in parts', async () => {
  const whole = '+ü🎉 line\n'.repeat(6000);
  gitlab.on('GET', `${MR}/raw_diffs`, { text: whole });
  let read = '';
  for (let more = true; more;) {
    const { data } = await server.call('mr_review.raw_diffs', { ...mr, offset: read.length });
    expect(data.warnings).toBeUndefined();
    read += data.raw_diff;
    more = data.has_more;
  }
  expect(read).toBe(whole);
});

test('a merge that GitLab refuses says what blocks it, and does not guess that the project has moved', async () => {
  const mergeRequest = { iid: 9, state: 'opened', sha: 'a'.repeat(40), detailed_merge_status: 'draft_status' };
  gitlab.on('GET', '/projects/1/merge_requests/9', { json: mergeRequest });
  gitlab.on('PUT', '*/merge', { status: 405, json: { message: '405 Method Not Allowed' } });
  const params = { project_id: 1, merge_request_iid: 9, sha: mergeRequest.sha };
  const { text } = await server.call('merge_request.merge', params, { confirm: true });
  expect([text, text.includes('renamed')]).toEqual([expect.stringMatching(/405.*draft/i), false]);
});
