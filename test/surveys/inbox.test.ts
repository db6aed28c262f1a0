import { shaOf } from '../../src/stand-in/git.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';
import { tokens } from '../support/tokens.js';
import { daysAgo, FORBIDDEN, framesOf, me, mergeRequest, person, shop, times, title } from './rows.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);
const confined = useEmbedded(gitlab, { allowedProjects: ['demo/app'] });

const day = (days: number) => daysAgo(days).slice(0, 10);
const inbox = (params = {}) => server.call('user.inbox', params);
const rows = ({ items }) => items.map(({ reference, why, since }) => [reference, why, since]);

test('it says what needs me, why, and since when', async () => {
  const { data, frames } = await inbox();
  expect(rows(data.reviews)).toEqual([['platform/shop!4', 'by reviewer', day(5)]]);
  expect(rows(data.merge_requests)).toEqual([['platform/shop!5', 'it conflicts with the target branch', day(16)]]);
  expect(rows(data.failed_pipelines)).toEqual([['platform/shop!3', 'pipeline 52007', day(1)]]);
  expect(rows(data.mentions)).toEqual([['platform/shop#1', expect.stringContaining('before the launch?'), day(1)]]);
  expect(rows(data.due_issues)).toEqual([
    ['platform/shop#1', 'overdue', day(2)],
    ['platform/shop#2', `due ${day(-3)}`, undefined],
  ]);
  expect([data.done, data.warnings]).toEqual([undefined, undefined]);
  expect(frames).toEqual(framesOf('Listing your merge requests, to-dos and issues', 3, 'details'));
});

test('no list waits for who I am', async () => {
  const held = [gitlab.hold('GET', '/user'), gitlab.hold('GET', '/merge_requests', { skip: 2 })];
  const call = inbox();
  await Promise.all(held.map(({ arrived }) => arrived));
  for (const { release } of held) release();
  expect((await call).data.reviews.count).toBe(1);
});

test('a GitLab without the scope reviews_for_me gives the same inbox', async () => {
  const usual = (await inbox()).data;
  const refusal = { status: 400, json: { error: 'scope does not have a valid value' } };
  gitlab.on('GET', '/merge_requests', ({ query }) => (query.scope === 'reviews_for_me' ? refusal : undefined));
  expect((await inbox()).data).toEqual(usual);
  expect(gitlab.requests.filter(({ query }) => query.reviewer_id)).toHaveLength(1);
});

test('a review is over once I have approved, even where GitLab still calls me unreviewed', async () => {
  gitlab.on('GET', '/projects/30/merge_requests/4/approvals', { json: { approved_by: [{ user: me }] } });
  expect((await inbox()).data.reviews).toEqual({ count: 0, items: [] });
});

test('a failed pipeline of my push counts without a merge request, until someone pushes again', async () => {
  const push_data = { ref: 'feature/login', commit_to: shaOf('feature/login') };
  gitlab.state.events = [{ project_id: 1, author_id: 1, action_name: 'pushed to', created_at: daysAgo(1), push_data }];
  expect((await inbox()).text).toContain('demo/app feature/login: pipeline 41559');
  push_data.commit_to = shaOf('an older commit');
  expect((await inbox()).text).not.toContain('41559');
});

test('since adds what I did, to the minute, and names the issue that a comment is on', async () => {
  expect((await inbox({ since: day(2) })).data.done.items).toEqual([
    { reference: 'platform/shop', title: 'keep-cart', why: 'pushed' },
    { reference: 'platform/shop!3', title: 'Keep the cart after sign-in', why: 'opened' },
    { reference: 'platform/shop#1', title: 'The cart is empty after signing in', why: 'commented' },
  ]);
  expect((await inbox({ since: daysAgo(1.99) })).data.done.count).toBe(1);
  for (const since of ['03/02/2026', '2026-02-30']) expect((await inbox({ since })).text).toContain('must be a date');
});

test('what could not be read is not reported as none', async () => {
  gitlab.on('GET', '/todos', FORBIDDEN);
  gitlab.on('GET', '/projects/30/merge_requests/3', FORBIDDEN);
  gitlab.on('GET', '/projects/30/merge_requests/4/reviewers', FORBIDDEN);
  const { text } = await inbox();
  expect(text).toMatch(/you may have reviewed it[^]*Failed pipelines: not known\n## Mentions: not known/);
  expect(text).toContain('Could not read your to-dos');
});

test('under --allowed-projects, nothing from elsewhere shows', async () => {
  const { text, isError } = await confined.call('user.inbox', { since: day(9) });
  expect([isError, text]).toEqual([false, expect.stringContaining('left out')]);
  expect(text).not.toMatch(/shop|cart|project 30/);
});

test('with every section overfull it costs at most 1,200 tokens, and says what it cut', async () => {
  const failed = { id: 7_100_000, status: 'failed', updated_at: daysAgo(1) };
  shop(gitlab).mergeRequests = [
    ...times(31, (n) => mergeRequest(n, { reviewers: [me] })),
    ...times(6, (n) => mergeRequest(40 + n, { author: me, detailed_merge_status: 'discussions_not_resolved' })),
    ...times(6, (n) => mergeRequest(50 + n, { author: me, head_pipeline: failed })),
  ];
  const issues = times(8, (n) => ({ ...mergeRequest(n), assignees: [me], due_date: day(n + 1) }));
  shop(gitlab).issues = issues;
  gitlab.state.todos = issues.map((issue, n) => ({
    ...gitlab.state.todos[0],
    author: person(n),
    target: { ...issue, references: { full: `platform/shop#${issue.iid}` } },
    body: '@demo could you look at this before Thursday? It holds up the release of the mobile app.',
  }));
  gitlab.state.events = times(20, (n) => ({ ...gitlab.state.events[1], target_iid: 1400 + n, target_title: title(n) }));
  const { text } = await inbox({ since: day(3) });
  expect(text.match(/^## .*: \d+ of \d+$/gm)).toHaveLength(6);
  expect(text).toContain('Only the first 30 of your reviews');
  expect(tokens(text)).toBeLessThanOrEqual(1200);
});
