import {
  ActionError,
  type Call,
  fields,
  fillPath,
  flag,
  inMergeRequest,
  type JsonObject,
  rest,
  text,
} from '../../core/action/index.js';
import { mergeRequest } from '../families/parents.js';
import type { MergeRequest } from '../entities/merge-request.js';
import type { ServiceReply } from '../entities/service-reply.js';
import { blockerOf } from './blockers.js';
import { expectedHead } from './head.js';
import { arrangeSquash } from './squash.js';

const show = fields(
  'iid title state sha merge_commit_sha squash_commit_sha merge_when_pipeline_succeeds merge_error web_url',
);

export default [
  rest({
    id: 'merge_request.merge',
    tool: 'gitlab_mr_merge',
    everyday: true,
    kind: 'destructive',
    description: 'Merge a merge request now, or with auto_merge once its checks pass.',
    keywords: 'accept land squash when pipeline succeeds pull request enable auto-merge complete finish ship automerge',
    usesWith: { should_remove_source_branch: 'branch.delete' },
    route: `PUT ${mergeRequest.path}/merge`,
    params: {
      ...inMergeRequest,
      sha: text('Merge only if this is still its head'),
      auto_merge: flag(),
      squash: flag(),
      should_remove_source_branch: flag(),
      merge_commit_message: text(),
      squash_commit_message: text(),
    },
    async prepare({ project_id, merge_request_iid, auto_merge, squash, ...input }, call) {
      const ids = { project_id, merge_request_iid };
      const sha = await expectedHead(call, { ...ids, sha: input.sha });
      if (squash !== undefined) await arrangeSquash(call, ids, squash);
      // Before 17.11, GitLab knows auto_merge only by this name.
      return { sha, merge_when_pipeline_succeeds: auto_merge };
    },
    explain: {
      401: (input) => `GitLab also answers so if you may not merge into the target branch.${squashLeft(input)}`,
      405: whyNot,
      409: (input) => squashLeft(input).trim(),
      422: whyNot,
    },
    reshape(body: MergeRequest | undefined, _input, call) {
      if (body && body.state !== 'merged') {
        call.note(
          `Not merged yet${body.merge_when_pipeline_succeeds ? ': it is set to merge once its checks pass' : ''}.`,
        );
        call.suggest('Follow it with merge_request.wait.');
      }
      return body;
    },
    show,
  }),
  rest({
    id: 'merge_request.cancel_auto_merge',
    tool: 'gitlab_mr_cancel_auto_merge',
    kind: 'write',
    description: "Cancel a merge request's auto-merge, so that it does not merge when its checks pass.",
    keywords: 'stop disable when pipeline succeeds',
    route: `POST ${mergeRequest.path}/cancel_merge_when_pipeline_succeeds`,
    params: inMergeRequest,
    reshape(body: ServiceReply | undefined) {
      // GitLab reports this failure inside a 201.
      if (body?.status !== 'error') return body;
      const reason = typeof body.message === 'string' ? body.message : 'no reason given';
      throw new ActionError(
        'gitlab',
        `GitLab did not cancel it: ${reason}. See with merge_request.get whether auto-merge is set.`,
      );
    },
    show,
  }),
  rest({
    id: 'merge_request.rebase',
    tool: 'gitlab_mr_rebase',
    kind: 'write',
    description: "Start a rebase of a merge request's source branch onto its target branch.",
    keywords: 'update branch behind catch up',
    route: `PUT ${mergeRequest.path}/rebase`,
    params: { ...inMergeRequest, skip_ci: flag() },
    reshape(body, _input, call) {
      call.note('The rebase is only queued, and can still fail.');
      call.suggest('Follow it with merge_request.wait.');
      return body;
    },
  }),
];

async function whyNot(input: JsonObject, call: Call): Promise<string | undefined> {
  const blocker = blockerOf(await call.gitlab.get<MergeRequest>(fillPath(mergeRequest.path, input)));
  return blocker && `It cannot be merged: ${blocker}.${squashLeft(input)}`;
}

/** The setting is changed before the merge, and outlasts one that fails. */
function squashLeft({ squash }: JsonObject): string {
  return squash === false ? ' While it is open, it stays set not to squash.' : '';
}
