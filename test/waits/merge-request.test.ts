import { useInProcess } from '../support/in-process.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const server = useInProcess(gitlab);

const is = (detailed_merge_status, more = {}) => ({ iid: 3, state: 'opened', detailed_merge_status, ...more });
const pipeline = (status) => ({ head_pipeline: { id: 9, status } });

function wait(until, states) {
  states.forEach((json, index) =>
    gitlab.on('GET', '/projects/1/merge_requests/3', { json }, { times: index < states.length - 1 ? 1 : Infinity }),
  );
  return server.fastForward(server.call('merge_request.wait', { project_id: 1, merge_request_iid: '!3', until }));
}

it.each([
  [
    undefined,
    [is('checking'), is('ci_must_pass'), is('ci_still_running', pipeline('running')), is('mergeable')],
    'mergeable',
    undefined,
  ],
  ['mergeable', [is('unchecked'), is('not_approved')], 'blocked', 'it needs approval'],
  ['mergeable', [is('ci_still_running', pipeline('manual'))], 'blocked', expect.stringContaining('pipeline')],
  ['mergeable', [is('a_new_check')], 'blocked', 'GitLab reports a_new_check'],
  [
    'merged',
    [is('mergeable'), is('not_open', { state: 'locked' }), is('not_open', { state: 'merged' })],
    'merged',
    undefined,
  ],
  ['merged', [is('mergeable'), is('not_open', { state: 'closed' })], 'blocked', 'it is closed'],
  ['rebased', [is('need_rebase', { rebase_in_progress: true }), is('checking')], 'rebased', undefined],
  [
    'rebased',
    [is('conflict', { rebase_in_progress: true }), is('conflict', { merge_error: 'Rebase failed' })],
    'blocked',
    'Rebase failed',
  ],
  ['rebased', [is('need_rebase')], 'blocked', 'it must be rebased, and no rebase is under way'],
])('until %s, case %#', async (until, states, outcome, reason) => {
  const { data, frames } = await wait(until, states);
  expect([data.outcome, data.reason, data.timed_out]).toEqual([outcome, reason, false]);
  expect(frames).toEqual(
    states.map((_state, n) => ({
      progress: n + 1,
      message: `Polling merge request !3 (attempt ${n + 1}, status check)...`,
    })),
  );
  expect(gitlab.requests[0].query).toEqual({ include_rebase_in_progress: 'true' });
});

it('points to the diagnosis when a failed pipeline blocks it', async () => {
  const { data } = await wait('merged', [is('ci_must_pass', pipeline('failed'))]);
  expect([data.outcome, data.next_steps]).toEqual(['blocked', [expect.stringContaining('pipeline.diagnose')]]);
});

it('says what it still waits for when the time is up', async () => {
  const { data, text } = await wait('merged', [is('mergeable')]);
  expect(data).toMatchObject({ outcome: 'waiting', timed_out: true, waited_for: '50s' });
  expect(text).toContain(
    'merge request !3 is not merged yet: it is mergeable, and nobody has merged it. Call merge_request.wait again',
  );
});
