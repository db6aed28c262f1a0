// REST has this only as a quick action, or together with publishing all of the user's drafts.
import {
  ActionError,
  type Call,
  defineAction,
  fillPath,
  inMergeRequest,
  type JsonObject,
  requestFor,
} from '../../core/action/index.js';
import type { Reviewer } from '../entities/merge-request.js';
import { mergeRequest } from '../families/parents.js';
import { currentUser } from '../params/lookups.js';

export const REQUESTS_CHANGES = { version: '16.11' } as const;

const endpoint = { kind: 'write', route: `POST ${mergeRequest.path}/notes`, params: inMergeRequest } as const;
const COMMAND = { body: '/request_changes' };

export const requestChanges = defineAction({
  id: 'mr_review.request_changes',
  tool: 'gitlab_mr_request_changes',
  description:
    'Request changes on a merge request that you review. It withdraws your approval, and on Premium blocks the merge.',
  keywords: 'reject block needs work pull request',
  needs: REQUESTS_CHANGES,
  uses: ['merge_request.update'],
  ...endpoint,
  rest: { route: endpoint.route, fixed: COMMAND },
  async run(input, call) {
    await hasRequestedChanges(call, input);
    const { status } = await call.gitlab.request(requestFor(endpoint, input, COMMAND));
    // GitLab answers 202 also where the command failed.
    if (await hasRequestedChanges(call, input)) return { requested_changes: true };
    const why = status === 201 ? 'It kept the command as a comment.' : 'That takes the Developer role.';
    throw new ActionError('gitlab', `GitLab did not record the request for changes. ${why}`);
  },
});

/** Throws for a user who is not a reviewer, from whom GitLab takes no such request. */
export async function hasRequestedChanges(call: Call, input: JsonObject): Promise<boolean> {
  const address = fillPath(`${mergeRequest.path}/reviewers`, input);
  const [me, reviewers] = await Promise.all([currentUser(call), call.gitlab.page<Reviewer>(address)]);
  const reviewer = reviewers.find(({ user }) => user?.id === me.id);
  if (reviewer) return reviewer.state === 'requested_changes';
  throw new ActionError(
    'refused',
    'Only a reviewer can request changes, and you are not one. Add yourself to the reviewers with merge_request.update.',
  );
}
