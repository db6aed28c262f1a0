import { filtered, involves, LIST_PARAMS, placed } from '../issuables.js';
import { findNamespace, fullPath, projectOf, projectPath } from '../lookup.js';
import { page } from '../paging.js';
import type { Reply } from '../reply.js';
import { type RouteCall, found, route, text } from '../route.js';
import type { ProjectRecord, UserRecord } from '../state.js';

const PARAMS = `${LIST_PARAMS} reviewer_id reviewer_username target_branch updated_after`;

function list(call: RouteCall, projects: ProjectRecord[], defaultScope = 'all'): Reply {
  const [branch, after] = [text(call, 'target_branch'), text(call, 'updated_after')];
  const rows = projects
    .flatMap((project) => placed(call, project, 'mergeRequests'))
    .filter((row) => involves(row.reviewers, text(call, 'reviewer_id') ?? text(call, 'reviewer_username')))
    .filter((row) => !branch || row.target_branch === branch)
    .filter((row) => !after || new Date(row.updated_at as string) >= new Date(after));
  // Only a single merge request comes with these.
  const details = { head_pipeline: undefined, diff_refs: undefined, changes_count: undefined };
  return page(call, filtered(call, rows, defaultScope), (row) => ({ ...row, ...details }));
}

export const mergeRequestLists = [
  route('GET /merge_requests', PARAMS, (call) => list(call, call.state.projects, 'created_by_me')),

  route('GET /projects/:id/merge_requests', PARAMS, (call) => list(call, [projectOf(call)])),

  route('GET /groups/:id/merge_requests', PARAMS, (call) => {
    const { state } = call;
    const group = fullPath(state, found(findNamespace(state, call.at.id), 'Group').id);
    const inside = state.projects.filter((project) => projectPath(state, project).startsWith(`${group}/`));
    return list(call, inside);
  }),

  route('GET /projects/:id/merge_requests/:iid/reviewers', 'page per_page', (call) => {
    const { mergeRequests, reviews } = projectOf(call);
    const { reviewers = [], created_at } = found(mergeRequests.find(({ iid }) => String(iid) === call.at.iid));
    const approvers = reviews[Number(call.at.iid)]?.approvers ?? [];
    const stateOf = ({ id }: UserRecord): string => (approvers.includes(id) ? 'approved' : 'unreviewed');
    return page(call, reviewers as UserRecord[], (user) => ({ user, state: stateOf(user), created_at }));
  }),
];
