// Replies have the fields of GitLab's entities (lib/api/entities), with the values that its services would store.
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const app = { project_id: 1 };
const issue = { ...app, issue_iid: 1 };
const mr = { ...app, merge_request_iid: 1 };
const user = (id: number) => ({ id, username: `u${id}` });
const level = (id: number, more: object) => ({ id, access_level: 40, user_id: null, group_id: null, ...more });

async function warningOf(id: string, params: object, reply: object) {
  for (const method of ['POST', 'PUT', 'PATCH']) gitlab.on(method, '*', { json: { id: 1, iid: 1, ...reply } });
  const { isError, text, data } = await server.call(id, params, { confirm: true });
  if (isError) throw new Error(text);
  return data.warnings?.find((warning) => warning.includes('did not apply'));
}

test.each([
  ['issue.update', { ...issue, assignee_ids: [7, 8] }, { assignees: [] }, /assignee_ids: \[7,8\].* assignees is \[\]/],
  ['issue.update', { ...issue, assignee_ids: [7, 8] }, { assignees: [user(7)] }, /is \[7\] .*Premium/],
  ['issue.update', { ...issue, assignee_ids: [] }, { assignees: [user(7)] }, /assignee_ids/],
  ['issue.create', { ...app, title: 'a', milestone_id: 9 }, { milestone: null }, /milestone_id: 9 .* not set/],
  ['issue.update', { ...issue, labels: ['a'] }, { labels: ['a', 'b'] }, /labels is \["a","b"\]/],
  ['issue.update', { ...issue, add_labels: ['p::1', 'p::2'] }, { labels: ['p::2'] }, /add_labels/],
  ['issue.update', { ...issue, remove_labels: ['locked'] }, { labels: ['locked'] }, /remove_labels/],
  ['issue.update', { ...issue, due_date: '2027-03-02' }, { due_date: '2027-03-01' }, /due_date is "2027-03-01"/],
  ['issue.update', { ...issue, confidential: true }, { confidential: false }, /confidential is false/],
  ['issue.update', { ...issue, weight: 3 }, {}, /weight is not in the reply.*Premium/],
  ['merge_request.update', { ...mr, reviewer_ids: [7] }, { reviewers: [] }, /reviewer_ids/],
  ['merge_request.update', { ...mr, state_event: 'reopen' }, { state: 'merged' }, /state is "merged"/],
  ['project.fork', { ...app, visibility: 'public' }, { visibility: 'private' }, /visibility is "private"/],
  ['ci_variable.update', { ...app, key: 'K', description: 'a' }, { key: 'K' }, /description is not in the reply/],
  [
    'tag.protect',
    { ...app, tag_name: 'v*', allowed_to_create: [{ user_id: 7 }] },
    { name: 'v*', create_access_levels: [level(1, {})] },
    /allowed_to_create.*"access_level":40/,
  ],
  [
    'branch.update_protected',
    { ...app, branch_name: 'main', allowed_to_push: [{ id: 1, _destroy: true }] },
    { name: 'main', push_access_levels: [level(1, {})] },
    /allowed_to_push/,
  ],
])('%s says what GitLab dropped (%#)', async (id, params, reply, warning) => {
  expect(await warningOf(id, params, reply)).toMatch(warning);
});

test.each([
  ['issue.update', { ...issue, title: ' Hi ', description: 'a\r\nb\n' }, { title: 'Hi', description: 'a\nb' }],
  ['issue.update', { ...issue, description: '', due_date: '' }, { description: null, due_date: null }],
  ['issue.update', { ...issue, labels: ['b, C', 'a'] }, { labels: ['a', 'b', 'c'] }],
  ['issue.update', { ...issue, assignee_ids: [0], milestone_id: 0 }, { assignees: [], milestone: null }],
  ['issue.update', { ...issue, discussion_locked: false }, { discussion_locked: null }],
  ['issue.update', { ...issue, state_event: 'close' }, { state: 'closed' }],
  [
    'issue.create',
    { ...app, title: 'a', created_at: '2027-03-02T23:30:00-05:00' },
    { created_at: '2027-03-03T04:30:00.000Z' },
  ],
  [
    'release.update',
    { ...app, tag_name: 'v1', released_at: '2027-03-02 10:00' },
    { released_at: '2027-03-02T10:00:00.000Z' },
  ],
  [
    'issue.link_create',
    { ...issue, target_project_id: 1, target_issue_iid: 2, link_type: 'is_blocked_by' },
    { link_type: 'blocks' },
  ],
  ['issue.emoji_issue_create', { ...issue, name: '+1' }, { name: 'thumbsup' }],
  [
    'merge_request.create',
    { ...app, source_branch: 'a', target_branch: 'b', title: 'a', reviewer_ids: [7], remove_source_branch: true },
    { reviewers: [user(9), user(7)], force_remove_source_branch: true, should_remove_source_branch: null },
  ],
  ['project.label_create', { ...app, name: 'a', color: 'red' }, { name: 'a', color: '#FF0000' }],
  ['pipeline.schedule_update', { ...app, schedule_id: 1, ref: 'main' }, { ref: 'refs/heads/main' }],
  ['project.update', { ...app, topics: ['Go', 'api'] }, { topics: ['api', 'go'] }],
  ['ci_variable.update', { ...app, key: 'K', value: 'hush' }, { key: 'K', value: null, hidden: true }],
  ['user.set_status', { emoji: '+1', clear_status_after: '1_day' }, { emoji: 'thumbsup' }],
  [
    'release.update',
    { ...app, tag_name: 'v1', milestones: ['M'] },
    { name: 'v1', milestones: [{ id: 3, title: 'M' }] },
  ],
  [
    'branch.protect',
    { ...app, branch_name: 'a', push_access_level: 'developers' },
    { name: 'a', push_access_levels: [level(1, { access_level: 30 })] },
  ],
  [
    'branch.update_protected',
    { ...app, branch_name: 'main', allowed_to_push: [{ user_id: 7 }, { id: 1, _destroy: true }] },
    { name: 'main', push_access_levels: [level(2, { user_id: 7 })] },
  ],
])("%s takes GitLab's own spelling for what was asked (%#)", async (id, params, reply) => {
  expect(await warningOf(id, params, reply)).toBeUndefined();
});

test('the warning repeats no free text', async () => {
  const warning = await warningOf('issue.update', { ...issue, description: 'hush' }, { description: 'quiet' });
  expect(warning).toContain('description has another text');
  expect(warning).not.toMatch(/hush|quiet/);
});
