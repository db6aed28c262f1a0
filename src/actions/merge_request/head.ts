// The commit that an approval or a merge is meant for.
import {
  ActionError,
  type Call,
  fillPath,
  formatDuration,
  type inMergeRequest,
  type InputOf,
  poll,
  storedAt,
} from '../../core/action/index.js';
import type { MergeRequest } from '../entities/merge-request.js';
import { mergeRequest } from '../families/parents.js';
import { isUndecided } from './blockers.js';

type AtHead = InputOf<typeof inMergeRequest> & { sha?: string };

const SHORT_ID = /^[\da-f]{4,39}$/;
const WAIT_MS = 30_000;

/** GitLab compares `sha` with the head's full SHA. Any other goes as it is, for GitLab to refuse. */
export async function expectedHead(call: Call, input: AtHead): Promise<string | undefined> {
  const sha = input.sha?.trim().toLowerCase();
  if (!sha || !SHORT_ID.test(sha)) return sha;
  const head = (await storedAt<MergeRequest>(call, fillPath(mergeRequest.path, input)))?.sha;
  return head?.startsWith(sha) ? head : sha;
}

function isTakingInPush(state: MergeRequest): boolean {
  return (state.state ?? 'opened') === 'opened' && state.detailed_merge_status !== undefined && isUndecided(state);
}

/** GitLab resets an approval that comes while it takes in a push. Waits for that, and gives the `sha` to approve. */
export async function headToApprove(call: Call, input: AtHead): Promise<string | undefined> {
  const path = fillPath(mergeRequest.path, input);
  const first = await storedAt<MergeRequest>(call, path);
  const sha = await expectedHead(call, input);
  if (!first || !isTakingInPush(first)) return sha;

  const {
    state = first,
    settled,
    elapsedMs,
  } = await poll(call, {
    timeoutMs: WAIT_MS,
    delayBefore: (attempt) => Math.min(250 * 2 ** attempt, 3000),
    message: () => 'Waiting for GitLab to take in the latest push',
    read: (gitlab) => gitlab.get<MergeRequest>(path),
    isSettled: (read) => !isTakingInPush(read),
  });
  // GitLab can leave a merge request unchecked for good, and that must not bar every approval.
  if (!settled && state.detailed_merge_status === 'unchecked' && !call.windingDown) {
    call.note('GitLab has not checked the latest push, and may reset this approval when it does.');
  } else if (!settled) {
    throw new ActionError(
      'failed',
      `Not approved: after ${formatDuration(elapsedMs)} the merge request is still ${state.detailed_merge_status}, and GitLab may reset an approval that comes now. Call again later.`,
    );
  }
  // A push that came during the wait is not what the caller has seen.
  return sha ?? first.sha ?? undefined;
}
