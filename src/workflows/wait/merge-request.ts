import { applyView, choice, defineAction, fieldsParam, inMergeRequest, path } from '../../core/action/index.js';
import type { MergeRequest } from '../../actions/entities/merge-request.js';
import { SETTLED } from '../../actions/entities/ci-status.js';
import { hasOutdatedPipeline } from '../../actions/pipeline/head-pipeline.js';
import { paceParams, waitFor } from './waiting.js';
import { blockerOf, isUndecided } from '../../actions/merge_request/blockers.js';

type Goal = 'mergeable' | 'merged' | 'rebased';

/** `waiting` needs only time; `blocked` needs a person. */
type MergeWaitState = { outcome: Goal; reason?: undefined } | { outcome: 'waiting' | 'blocked'; reason: string };

const view = [
  'iid',
  'title',
  'state',
  'detailed_merge_status',
  'sha',
  'merge_commit_sha',
  'head_pipeline.id',
  'head_pipeline.status',
  'web_url',
];

const waitForMergeRequest = defineAction({
  id: 'merge_request.wait',
  tool: 'gitlab_mr_wait',
  kind: 'read',
  description:
    'Wait until a merge request is mergeable, merged or rebased, with progress. If it is blocked, says by what.',
  keywords: 'watch poll until ready lands finished notify know',
  uses: ['merge_request.get'],
  params: {
    ...inMergeRequest,
    until: choice(['mergeable', 'merged', 'rebased'], 'By default mergeable'),
    ...paceParams,
    ...fieldsParam,
  },
  async run(input, call) {
    const { project_id, merge_request_iid, until = 'mergeable' } = input;
    const address = path`/projects/${project_id}/merge_requests/${merge_request_iid}`;
    const { state, facts } = await waitFor<MergeRequest>(
      {
        actionId: 'merge_request.wait',
        name: `merge request !${merge_request_iid}`,
        async read(gitlab) {
          const read = await gitlab.get<MergeRequest>(address, { include_rebase_in_progress: true });
          // An earlier commit's pipeline says nothing of this one. While one runs, it makes no difference.
          const hasSettled = read.state !== 'merged' && SETTLED.includes(read.head_pipeline?.status ?? '');
          return hasSettled && (await hasOutdatedPipeline(gitlab, project_id, read))
            ? { ...read, head_pipeline: null }
            : read;
        },
        isSettled: (read) => judge(read, until).outcome !== 'waiting',
        standing: (read) => `is not ${until} yet: ${judge(read, until).reason}`,
      },
      input,
      call,
    );
    if (!state) return { outcome: 'waiting', ...facts };
    if (state.head_pipeline?.status === 'failed') {
      call.suggest(
        `Its pipeline failed. To see why, call pipeline.diagnose with ${JSON.stringify({ project_id, merge_request_iid })}.`,
      );
    }
    return { ...judge(state, until), merge_request: applyView(state, view, input, call), ...facts };
  },
});

export default [waitForMergeRequest];

function judge(mergeRequest: MergeRequest, goal: Goal): MergeWaitState {
  const { state, rebase_in_progress: isRebasing, detailed_merge_status: status } = mergeRequest;
  const blocker = blockerOf(mergeRequest);
  const failure = mergeRequest.merge_error;
  if (state === 'merged') return { outcome: 'merged' };
  if (state === 'closed') return { outcome: 'blocked', reason: 'it is closed' };
  if (isRebasing === true) return { outcome: 'waiting', reason: 'it is being rebased' };

  if (goal === 'rebased') {
    if (failure) return { outcome: 'blocked', reason: failure };
    const isBehind = status === 'need_rebase' || status === 'conflict';
    return isBehind ? { outcome: 'blocked', reason: `${blocker}, and no rebase is under way` } : { outcome: 'rebased' };
  }
  if (blocker !== undefined) return { outcome: needsOnlyTime(mergeRequest) ? 'waiting' : 'blocked', reason: blocker };
  if (goal === 'mergeable') return { outcome: 'mergeable' };
  // GitLab turns auto-merge off when its attempt fails; while it is on, an error is an older one.
  if (failure && mergeRequest.merge_when_pipeline_succeeds !== true) return { outcome: 'blocked', reason: failure };
  return { outcome: 'waiting', reason: 'it is mergeable, and nobody has merged it' };
}

function needsOnlyTime(mergeRequest: MergeRequest): boolean {
  const { state, detailed_merge_status: status } = mergeRequest;
  // Just after a push there is no pipeline yet.
  const awaitsPipeline = status === 'ci_must_pass' && !SETTLED.includes(mergeRequest.head_pipeline?.status ?? '');
  const isHeldByManualJob = mergeRequest.head_pipeline?.status === 'manual';
  return (
    state === 'locked' ||
    isUndecided(mergeRequest) ||
    awaitsPipeline ||
    (status === 'ci_still_running' && !isHeldByManualJob)
  );
}
