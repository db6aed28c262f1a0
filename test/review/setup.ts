import type { StandIn } from '../../src/stand-in/index.js';
import { mergeRequest } from '../../src/stand-in/seeded-review.js';

export const mr = { project_id: 'platform/tools/cli', merge_request_iid: 1 };
export const MR = '/projects/:id/merge_requests/:iid';
export const refs = mergeRequest().diff_refs as any;
export const head_sha = refs.head_sha as string;

export const reviewIn = (gitlab: StandIn) => gitlab.state.projects[1].reviews[1];
export const mergeRequestIn = (gitlab: StandIn) => gitlab.state.projects[1].mergeRequests[0] as any;

/** The notes that the test has caused. */
export const notesIn = (gitlab: StandIn) =>
  reviewIn(gitlab)
    .discussions.slice(1)
    .map(({ notes }) => notes[0] as any);

export function push(gitlab: StandIn, sha = 'f'.repeat(40)) {
  Object.assign(mergeRequestIn(gitlab), { sha, diff_refs: { ...refs, head_sha: sha } });
  reviewIn(gitlab).pushed_at = new Date(Date.now() + 1000).toISOString();
  return sha;
}
