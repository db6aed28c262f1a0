// Lists as a busy project has them: every row differs, so nothing is saved by naming a shared value once.
import { shaOf } from '../../src/stand-in/git.js';
import { useGitLab, useServer } from '../support/server.js';
import { tokens } from '../support/tokens.js';

const gitlab = useGitLab();
const server = useServer(gitlab);

const VERBS = ['Fix', 'Add', 'Remove', 'Speed up', 'Document'];
const TOPICS = [
  'retry logic in the uploader',
  'OAuth token refresh',
  'the flaky checkout test',
  'CSV export for invoices',
];
const PEOPLE = ['mgarcia', 'tnguyen', 'renovate-bot', 'akowalski'];
const SITE = 'https://gitlab.example.com';

const title = (n: number) => `${VERBS[n % 5]} ${TOPICS[n % 4]}`;
const branchName = (n: number) =>
  `${n % 3 ? 'feature' : 'fix'}/${4100 + n * 7}-${TOPICS[n % 4].split(' ').slice(-2).join('-')}`;
const time = (n: number) => new Date(Date.UTC(2026, 2, 28) - n * 97_654_321).toISOString();

function user(n: number) {
  const username = PEOPLE[n % 4];
  const links = { avatar_url: `${SITE}/uploads/-/system/user/avatar/${n}/avatar.png`, web_url: `${SITE}/${username}` };
  return { id: 900 + n, username, name: username, state: 'active', locked: false, ...links };
}

const branch = (n: number) => ({
  name: branchName(n),
  ...{ merged: n % 4 === 1, protected: n < 2, default: n === 0, can_push: n > 1 },
  ...{ developers_can_push: false, developers_can_merge: n === 1 },
  web_url: `${SITE}/demo/app/-/tree/${branchName(n)}`,
  commit: {
    ...{ id: shaOf(`${n}`), short_id: shaOf(`${n}`).slice(0, 8), parent_ids: [shaOf(`${n + 1}`)] },
    ...{ title: title(n), message: `${title(n)}\n\nCloses #${4100 + n}\n`, trailers: {} },
    ...{ author_name: user(n).name, author_email: `${user(n).username}@example.com`, authored_date: time(n) },
    ...{ committer_name: user(n).name, committed_date: time(n), created_at: time(n) },
    web_url: `${SITE}/demo/app/-/commit/${shaOf(`${n}`)}`,
  },
});

const mergeRequest = (n: number) => ({
  ...{ id: 28_841_000 + n, iid: 1480 - n, project_id: 1, source_project_id: 1, target_project_id: 1 },
  ...{ title: title(n), description: `## What\n\n${title(n)}.\n\n## Why\n\nSee #${4100 + n}.`.repeat(4) },
  ...{ state: ['opened', 'merged', 'opened', 'closed'][n % 4], draft: n % 5 === 0, work_in_progress: n % 5 === 0 },
  ...{ created_at: time(n + 3), updated_at: time(n), merged_at: n % 4 === 1 ? time(n) : null, closed_at: null },
  ...{ source_branch: branchName(n), target_branch: n % 6 ? 'main' : 'release/2.4', sha: shaOf(`${n}`) },
  ...{ author: user(n), assignee: user(n), assignees: [user(n)], reviewers: [user(n + 1), user(n + 2)] },
  labels: [['backend', 'type::bug'], ['frontend'], []][n % 3],
  milestone: n % 2 ? { id: 77, iid: 12, title: '2.5', description: 'The spring release', state: 'active' } : null,
  ...{ user_notes_count: n % 7, upvotes: n % 2, downvotes: 0, has_conflicts: n % 9 === 0, squash: true },
  ...{ merge_status: 'can_be_merged', detailed_merge_status: ['mergeable', 'not_open', 'ci_still_running'][n % 3] },
  references: { short: `!${1480 - n}`, relative: `!${1480 - n}`, full: `demo/app!${1480 - n}` },
  web_url: `${SITE}/demo/app/-/merge_requests/${1480 - n}`,
  time_stats: { time_estimate: 0, total_time_spent: 0, human_time_estimate: null, human_total_time_spent: null },
});

test.each([
  ['branch.list', 700, '/projects/:id/repository/branches', branch],
  ['merge_request.list', 1250, '/projects/:id/merge_requests', mergeRequest],
])('the text of %s for 20 rows costs at most %i tokens', async (id, budget, path, row) => {
  const headers = { 'x-page': '1', 'x-next-page': '2', 'x-total': '134', 'x-total-pages': '7' };
  gitlab.on('GET', path, { json: Array.from({ length: 20 }, (_, n) => row(n)), headers });
  const { text } = await server.call(id, { project_id: 'demo/app' });
  expect(text).toContain(title(19));
  expect(tokens(text)).toBeLessThanOrEqual(budget);
});
