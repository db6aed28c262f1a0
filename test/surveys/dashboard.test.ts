import { useEmbedded } from '../support/embedded.js';
import { startInProcess } from '../support/in-process.js';
import { useGitLab } from '../support/server.js';
import { tokens } from '../support/tokens.js';
import { FORBIDDEN, framesOf, mergeRequest, person, shop, times, title } from './rows.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const dashboard = (params: object = { project_id: 'platform/shop' }) => server.call('merge_request.dashboard', params);

test('a group has its subgroups, longest idle first', async () => {
  const { data, frames } = await dashboard({ group_id: 'platform' });
  expect(data.merge_requests).toMatchObject([
    { reference: 'platform/tools/cli!1', blocked_by: 'it has unresolved threads', pipeline: 'none' },
    { reference: 'platform/shop!5', waits_on: ['demo'], idle_days: 16 },
    { reference: 'platform/shop!4', blocked_by: 'it needs approval', waits_on: ['demo'], pipeline: 'success' },
    { reference: 'platform/shop!3', waits_on: ['demo'], idle_days: 1, pipeline: 'failed' },
  ]);
  expect(frames).toEqual(framesOf('Listing the open merge requests', 4, 'merge requests'));
});

test('filters narrow it, and a place must be named', async () => {
  const { data } = await dashboard({ group_id: 'platform', reviewer_username: '@demo' });
  expect(data.merge_requests).toMatchObject([{ reference: 'platform/shop!4' }]);
  expect((await dashboard({})).text).toContain('Give project_id or group_id');
});

const [AUTHOR, REVIEWER, ASSIGNEE] = times(3, (n) => person(n).username);

test.each([
  ['mergeable', 'unreviewed', {}, [REVIEWER]],
  ['mergeable', 'approved', {}, [AUTHOR]],
  ['mergeable', 'approved', { assignees: [person(2)] }, [ASSIGNEE]],
  ['mergeable', 'approved', { merge_when_pipeline_succeeds: true }, []],
  // The Community Edition lets both of these merge.
  ['mergeable', 'requested_changes', { assignees: [person(2)] }, [AUTHOR]],
  ['mergeable', 'unreviewed', { head_pipeline: { id: 1, status: 'failed' } }, [AUTHOR]],
  ['not_approved', 'review_started', {}, [REVIEWER]],
  ['not_approved', 'reviewed', {}, [AUTHOR]],
  ['draft_status', 'unreviewed', {}, [AUTHOR]],
  ['broken_status', 'unreviewed', { has_conflicts: true }, [AUTHOR]],
  ['discussions_not_resolved', 'unreviewed', {}, [AUTHOR, REVIEWER]],
  ['ci_still_running', 'approved', {}, []],
  ['checking', 'approved', {}, undefined],
])('%s, with a reviewer who is %s and %j, waits on %j', async (detailed_merge_status, state, more, waits_on) => {
  shop(gitlab).mergeRequests = [mergeRequest(0, { detailed_merge_status, ...more })];
  gitlab.on('GET', '/projects/30/merge_requests/:iid/reviewers', { json: [{ user: person(1), state }] });
  expect((await dashboard()).data.merge_requests[0].waits_on).toEqual(waits_on);
});

test('a failed read leaves unknown, not a guess', async () => {
  gitlab.on('GET', '/projects/30/merge_requests/4', FORBIDDEN);
  const { text } = await dashboard();
  expect(text).toContain('platform/shop!4|reviewer|unknown|3|unknown|');
  expect(text).toContain('Could not read platform/shop!4');
});

test('a read that stalls is given up at the wait timeout', async () => {
  const slow = await startInProcess(gitlab);
  const hold = gitlab.hold('GET', '/projects/30/merge_requests/5');
  let onFrame;
  const othersRead = new Promise((resolve) => (onFrame = ({ progress }) => progress === 4 && resolve(0)));
  const result = slow.call('merge_request.dashboard', { project_id: 30 }, { onFrame });
  await Promise.all([hold.arrived, othersRead]);
  while (slow.clock.pauses > 0) slow.clock.tick();
  const { text } = await result;
  await hold.aborted;
  await slow.close();
  expect(text).toContain('platform/shop!3|demo|demo|1|failed');
  expect(text).toContain('Could not read platform/shop!5: GitLab did not answer in time');
});

test('40 cost at most 2,000 tokens, are read 16 at a time, and a cut is named', async () => {
  const statuses = ['mergeable', 'not_approved', 'conflict', 'draft_status', 'discussions_not_resolved', 'need_rebase'];
  shop(gitlab).mergeRequests = times(41, (n) => mergeRequest(n, { detailed_merge_status: statuses[n % 6] }));
  let [running, most] = [0, 0];
  gitlab.on('GET', '/projects/30/merge_requests/*', async (_request, usual) => {
    most = Math.max(most, ++running);
    await new Promise(setImmediate);
    return usual().finally(() => running--);
  });
  const { text, data } = await dashboard({ project_id: 30, limit: 40 });
  expect(data.merge_requests.map((row) => row.title)).toEqual(times(40, title).reverse());
  expect(text).toContain('these are the 40 most recently updated');
  expect(tokens(text)).toBeLessThanOrEqual(2000);
  expect(most).toBeLessThanOrEqual(16);
});

test('the dashboards of one batch have 48 reads under way among them', async () => {
  shop(gitlab).mergeRequests = times(20, (n) => mergeRequest(n));
  const reads = () => gitlab.requests.filter(({ path }) => path.includes('/merge_requests/'));
  const held = times(49, () => gitlab.hold('GET', '/projects/30/merge_requests/*'));
  const each = times(5, () => ({ project_id: 30 }));
  const call = server.call('batch.run', { action: 'merge_request.dashboard', each });
  await held[47].arrived;
  // Any further request that had set out would arrive before this one's answer.
  await server.call('project.get', { project_id: 30 });
  expect(reads()).toHaveLength(48);
  for (const { release } of held) release();
  expect((await call).data.succeeded).toBe(5);
});
