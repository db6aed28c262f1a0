// A write in the demo shows in later reads.
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab({ demo: true });
const server = useEmbedded(gitlab);

async function call(action: string, params: object = {}, project_id: string | null = 'platform/shop') {
  const { isError, text, data } = await server.call(
    action,
    { ...(project_id && { project_id }), ...params },
    { confirm: true },
  );
  if (isError) throw new Error(`${action}: ${text}`);
  return { ...data, text };
}
const textOf = async (action: string, params: object = {}) => (await call(action, params)).text;
const iids = async (action: string, params: object) => {
  const { issues, merge_requests } = await call(action, params);
  return (issues ?? merge_requests).map(({ iid }) => iid);
};
const mr = (merge_request_iid: number) => ({ merge_request_iid });
async function statusOf(iid: number) {
  for (;;) {
    const { detailed_merge_status } = await call('merge_request.get', mr(iid));
    if (detailed_merge_status !== 'ci_still_running') return detailed_merge_status;
  }
}

const ONE = { issue_iid: 1 };
const FILE = { branch: 'wish-list', commit_message: 'Change', file_path: 'NOTES.md' };

test.each<[string, object, string, object, string]>([
  ['issue.create', { title: 'Zebra', assignees: ['me'] }, 'user.todo_list', {}, 'Zebra'],
  ['issue.update', { ...ONE, state_event: 'close' }, 'issue.event_issue_state_list', ONE, 'closed'],
  ['issue.update', { ...ONE, add_labels: 'zebra' }, 'project.label_list', {}, 'zebra'],
  ['issue.update', { ...ONE, milestone: 'Shop 3.0' }, 'issue.get', ONE, 'Shop 3.0'],
  ['issue.update', { ...ONE, edits: [{ old_text: 'guest', new_text: 'zebra' }] }, 'issue.get', ONE, 'as a zebra'],
  ['issue.note_create', { ...ONE, body: 'Zebra' }, 'search.notes', { query: 'zebra' }, 'Zebra'],
  [
    'issue.note_update',
    { ...ONE, note_id: 3201, body: 'Signing in starts a new zebra.' },
    'issue.context',
    ONE,
    'zebra',
  ],
  ['issue.discussion_create', { ...ONE, body: 'Zebra' }, 'issue.discussion_list', ONE, 'Zebra'],
  ['issue.spent_time_add', { ...ONE, duration: '90m' }, 'issue.time_stats_get', ONE, '1h 30m'],
  ['issue.emoji_issue_create', { ...ONE, name: 'zebra' }, 'issue.emoji_issue_list', ONE, 'zebra'],
  [
    'issue.link_create',
    { ...ONE, target_project_id: 30, target_issue_iid: 9 },
    'issue.link_list',
    { issue_iid: 9 },
    'cart',
  ],
  ['issue.move', { ...ONE, to_project_id: 1 }, 'issue.list', { project_id: 1 }, 'cart'],
  ['merge_request.update', { ...mr(9), draft: false }, 'merge_request.get', mr(9), 'status: mergeable'],
  ['merge_request.update', { ...mr(9), reviewers: ['tester'] }, 'merge_request.reviewers', mr(9), 'tester'],
  ['merge_request.approve', mr(4), 'merge_request.get', mr(4), 'status: mergeable'],
  ['merge_request.rebase', mr(5), 'merge_request.get', mr(5), 'Rebase failed'],
  ['mr_review.request_changes', mr(4), 'merge_request.get', mr(4), 'requested_changes'],
  [
    'mr_review.suggestion_apply',
    { ...mr(8), all: true },
    'mr_review.raw_diffs',
    mr(8),
    'total;\n+  const discount = Math',
  ],
  ['project.label_update', { label_id: 'idea', new_name: 'zebra' }, 'issue.get', { issue_iid: 3 }, 'zebra'],
  ['project.milestone_create', { title: 'Zebra' }, 'project.milestone_get', { milestone: 'Zebra' }, 'active'],
  [
    'project.milestone_update',
    { milestone: 'Sprint 14', state_event: 'close' },
    'project.milestone_list',
    { state: 'closed' },
    'Sprint 14',
  ],
  ['project.member_add', { username: 'newcomer', access_level: 'developer' }, 'project.members', {}, 'newcomer'],
  [
    'project.member_edit',
    { user_id: 'tester', access_level: 'maintainer' },
    'project.member_get',
    { user_id: 6 },
    'role: maintainer',
  ],
  ['project.update', { description: 'The zebra shop' }, 'project.get', {}, 'zebra'],
  ['project.fork', {}, 'repository.tree', { project_id: 'demo/shop' }, 'README.md'],
  ['environment.create', { name: 'zebra' }, 'environment.get', { environment_id: 'zebra' }, 'available'],
  ['environment.stop', { environment_id: 'staging' }, 'environment.list', { states: 'stopped' }, 'staging'],
  ['job.play', { job_id: 520064 }, 'environment.get', { environment_id: 'production' }, 'ref: main'],
  ['job.retry', { job_id: 520073 }, 'job.list', { pipeline_id: 52007, include_retried: true }, 'jobs (5)'],
  ['pipeline.cancel', { project_id: 1, pipeline_id: 41558 }, 'job.get', { project_id: 1, job_id: 9002 }, 'canceled'],
  ['pipeline.create', { ref: 'main' }, 'pipeline.latest', {}, 'source: api'],
  ['branch.create', { branch_name: 'zebra', ref: 'v2.3.0' }, 'branch.get', { branch_name: 'zebra' }, 'Release 2.3.0'],
  ['branch.protect', { branch_name: 'cents' }, 'branch.get', { branch_name: 'cents' }, 'protected: true'],
  ['tag.create', { tag_name: 'v2.4.0', ref: 'main' }, 'repository.commit_refs', { sha: 'main' }, 'v2.4.0'],
  ['release.create', { tag_name: 'v2.4.0', ref: 'main' }, 'release.get_latest', {}, 'v2.4.0'],
  ['repository.file_create', { ...FILE, content: 'Zebra\n' }, 'mr_review.changes_get', mr(9), '+Zebra'],
  [
    'repository.file_delete',
    { ...FILE, file_path: 'CODEOWNERS' },
    'repository.commit_diff',
    { sha: 'wish-list' },
    '-* @maintainer',
  ],
  [
    'repository.commit_cherry_pick',
    { sha: 'keep-cart', branch: 'cents' },
    'search.code',
    { query: 'userId ??', ref: 'cents' },
    'cart.ts',
  ],
  [
    'repository.commit_revert',
    { sha: 'main', branch: 'main' },
    'repository.file_blame',
    { file_path: 'src/payments.ts' },
    'Revert',
  ],
  [
    'repository.commit_comment_create',
    { sha: 'main', note: 'Zebra' },
    'repository.commit_discussion_list',
    { commit_sha: 'main' },
    'Zebra',
  ],
  [
    'branch.update_protected',
    { branch_name: 'main', allow_force_push: true },
    'branch.get_protected',
    { branch_name: 'main' },
    'allow_force_push: true',
  ],
  ['ci_variable.create', { key: 'ZEBRA', value: '1' }, 'ci_variable.list', {}, 'ZEBRA'],
  [
    'wiki.update',
    { slug: 'Releasing', edits: [{ old_text: 'ten', new_text: 'zebra' }] },
    'wiki.get',
    { slug: 'Releasing' },
    'zebra',
  ],
])('%s %j shows in %s', async (write, params, read, where, words) => {
  expect(await textOf(read, where).catch(() => '')).not.toContain(words);
  await call(write, params);
  expect(await textOf(read, where)).toContain(words);
});

test.each<[string, object, string, object, string]>([
  ['issue.delete', ONE, 'issue.link_list', { issue_iid: 2 }, 'cart'],
  ['issue.note_delete', { ...ONE, note_id: 3201 }, 'issue.note_list', ONE, 'session'],
  ['issue.note_create', { ...ONE, body: 'Yes.' }, 'user.todo_list', {}, 'launch'],
  ['project.label_delete', { label_id: 'idea' }, 'issue.get', { issue_iid: 3 }, 'idea'],
  ['project.milestone_delete', { milestone: 'Sprint 14' }, 'issue.get', ONE, 'milestone.title'],
  ['project.member_delete', { user_id: 'tester' }, 'project.members', {}, 'tester'],
  ['branch.delete_merged', {}, 'branch.list', {}, 'search-case'],
  ['branch.delete', { branch_name: 'cents' }, 'merge_request.list', { state: 'opened' }, 'cents'],
  ['tag.delete', { tag_name: 'v2.2.0' }, 'release.list', {}, 'v2.2.0'],
])('%s %j takes something out of %s', async (write, params, read, where, words) => {
  expect(await textOf(read, where)).toContain(words);
  await call(write, params);
  expect(await textOf(read, where)).not.toContain(words);
});

test('a flaky job passes when retried, and the merge then changes main and closes the issue', async () => {
  await expect(call('merge_request.merge', mr(3))).rejects.toThrow();
  await call('pipeline.retry', { pipeline_id: 52007 });
  expect(await statusOf(3)).toBe('mergeable');
  await call('merge_request.merge', { ...mr(3), squash: true, should_remove_source_branch: true });
  expect((await call('issue.get', ONE)).state).toBe('closed');
  expect(await textOf('repository.file_get', { file_path: 'src/cart.ts' })).toContain('session.userId ??');
  await expect(call('branch.get', { branch_name: 'keep-cart' })).rejects.toThrow('Branch Not Found');
  expect(await textOf('release.notes')).toContain('!3 Keep the cart');
});

test('a real failure fails again when retried', async () => {
  await call('pipeline.retry', { pipeline_id: 52013 });
  const { iid } = await call('merge_request.create', { source_branch: 'free-shipping', title: 'Ship for free' });
  expect(await statusOf(iid)).toBe('ci_must_pass');
});

test('the conflict is where the server finds it, and a rebase catches up with main', async () => {
  expect(await textOf('merge_request.conflicts', mr(5))).toContain('src/tax.ts');
  await call('merge_request.merge', mr(10));
  const behind = async () =>
    (await call('merge_request.get', { ...mr(8), include_diverged_commits_count: true })).diverged_commits_count;
  expect(await behind()).toBe(2);
  await call('merge_request.rebase', mr(8));
  expect(await behind()).toBe(0);
});

test('a new group and project can be worked in', async () => {
  const group = await call('group.create', { name: 'Mobile', path: 'mobile' }, null);
  await call('project.create', { name: 'ios', namespace_id: group.id, initialize_with_readme: true }, null);
  const edits = [{ file_path: 'README.md', old_text: 'ios', new_text: 'iOS' }];
  const change = { branch: 'name', start_branch: 'main', commit_message: 'Spell it right', edits, merge_request: {} };
  await call('repository.edit', change, 'mobile/ios');
  await call('merge_request.merge', mr(1), 'mobile/ios');
  expect((await call('repository.file_get', { file_path: 'README.md' }, 'mobile/ios')).content).toContain('# iOS');
});

test.each<[string, object, number[]]>([
  ['issue.list', { assignee_username: 'backend-dev', state: 'opened', not: { labels: 'status::blocked' } }, [114]],
  ['issue.list', { search: 'safari blank', labels: 'bug', not: { author_username: 'support' } }, [88]],
  ['issue.list', { iteration_title: 'Sprint 14', assignee_id: 'None' }, [118]],
  ['issue.list', { due_date: 'overdue' }, [1]],
  ['issue.list', { labels: 'idea', sort: 'asc', per_page: 2, page: 3 }, [7, 8]],
  ['merge_request.list', { state: 'opened', approved_by_usernames: ['reviewer'] }, [10]],
  ['merge_request.list', { draft: true }, [9]],
  ['merge_request.list', { reviewer_username: 'demo' }, [4]],
  ['merge_request.list', { state: 'merged', labels: 'bug', order_by: 'updated_at' }, [6, 2]],
])('%s %j filters', async (action, params, expected) => expect(await iids(action, params)).toEqual(expected));
