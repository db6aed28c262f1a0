import { discard } from '../collection.js';
import { between, branchTip, filesOf, idOf, parentsOf, resolve } from '../git.js';
import { change, COMMON_PARAMS, open } from '../issuable-changes.js';
import { filtered, inOrder, MERGE_REQUEST_FILTERS, paramsOf } from '../issuable-filters.js';
import { inBrief, listed, MERGE_REQUEST as AT, mergeRequestOf, showIssuable } from '../issuables.js';
import { projectOf, REACHES, showCommit } from '../lookup.js';
import { merge } from '../merging.js';
import { page } from '../paging.js';
import { addCommit, push } from '../push.js';
import type { CommitRecord, MergeRequestRecord } from '../records.js';
import { created, flag, given, NO_CONTENT, ok, refuse, route, type RouteCall, text } from '../route.js';
import type { ProjectRecord } from '../state.js';
import { mergeTrees } from '../trees.js';

const PLAIN = 'squash allow_collaboration discussion_locked';
const WRITE = `${COMMON_PARAMS} ${PLAIN} reviewer_ids remove_source_branch`;
const LIST = `${paramsOf(MERGE_REQUEST_FILTERS)} with_merge_status_recheck order_by sort page per_page`;
const MERGE = 'sha squash should_remove_source_branch merge_commit_message squash_commit_message';

/** Newest first. */
export const commitsOf = (project: ProjectRecord, { diff_refs: refs }: MergeRequestRecord): CommitRecord[] =>
  refs ? between(project, resolve(project, refs.base_sha), resolve(project, refs.head_sha)) : [];

const branchIn = (call: RouteCall, name: string): string =>
  projectOf(call).branches.find((each) => each === text(call, name)) ?? refuse(400, { [name]: ['does not exist'] });

/** The new head, or nothing at a conflict. */
function rebase(call: RouteCall, mr: MergeRequestRecord): CommitRecord | undefined {
  const project = projectOf(call);
  let head = branchTip(project, mr.target_branch);
  for (const commit of commitsOf(project, mr).reverse()) {
    const files = mergeTrees(filesOf(parentsOf(project, commit)[0]), filesOf(head), filesOf(commit));
    if (!head || !files) return undefined;
    head = Object.assign(addCommit(call, commit.title, [head], files), { body: commit.body, author: commit.author });
  }
  return head;
}

function behind(call: RouteCall, mr: MergeRequestRecord): number {
  const project = projectOf(call);
  return between(project, resolve(project, mr.sha), branchTip(project, mr.target_branch)).length;
}

export const mergeRequests = [
  ...REACHES.map(([at, projects]) =>
    route(`GET ${at}/merge_requests`, LIST, (call) => {
      const rows = filtered(call, listed(call, projects(call), 'mergeRequests'), MERGE_REQUEST_FILTERS);
      return page(call, inOrder(call, rows), inBrief);
    }),
  ),

  route(`GET ${AT}`, 'include_rebase_in_progress include_diverged_commits_count', (call) => {
    const mr = mergeRequestOf(call);
    return ok({
      ...(flag(call, 'include_rebase_in_progress') && { rebase_in_progress: false }),
      ...(flag(call, 'include_diverged_commits_count') && { diverged_commits_count: behind(call, mr) }),
      ...showIssuable(call, mr),
    });
  }),

  route(
    'POST /projects/:id/merge_requests',
    `title* source_branch* target_branch* target_project_id ${WRITE}`,
    (call) => {
      const project = projectOf(call);
      const [source_branch, target_branch] = [branchIn(call, 'source_branch'), branchIn(call, 'target_branch')];
      if (source_branch === target_branch) refuse(422, ["You can't use same project/branch for source and target"]);
      const twin = project.mergeRequests.find(
        (mr) => mr.state === 'opened' && mr.source_branch === source_branch && mr.target_branch === target_branch,
      );
      if (twin) refuse(409, [`Another open merge request already exists for this source branch: !${twin.iid}`]);
      const own = {
        ...{ source_branch, target_branch, sha: idOf(branchTip(project, source_branch) as CommitRecord) },
        ...{ reviewers: [], squash: false, force_remove_source_branch: flag(call, 'remove_source_branch') },
        ...{ detailed_merge_status: 'preparing', diff_refs: null, changes_count: null },
      };
      return created(showIssuable(call, open(call, project.mergeRequests, own, PLAIN)));
    },
  ),

  route(`PUT ${AT}`, `title state_event target_branch ${WRITE}`, (call) => {
    const mr = mergeRequestOf(call);
    const target = call.params.target_branch ? { target_branch: branchIn(call, 'target_branch'), diff_refs: null } : {};
    change(call, mr, PLAIN);
    Object.assign(mr, target);
    if ('remove_source_branch' in call.params) mr.force_remove_source_branch = flag(call, 'remove_source_branch');
    return ok(showIssuable(call, mergeRequestOf(call)));
  }),

  route(`DELETE ${AT}`, '', (call) => {
    discard(projectOf(call).mergeRequests, mergeRequestOf(call));
    delete projectOf(call).reviews[Number(call.at.iid)];
    return NO_CONTENT;
  }),

  route(`GET ${AT}/commits`, 'page per_page', (call) =>
    page(call, commitsOf(projectOf(call), mergeRequestOf(call)), (commit) => showCommit(call, commit)),
  ),

  route(`PUT ${AT}/merge`, `${MERGE} auto_merge merge_when_pipeline_succeeds`, (call) => {
    const mr = mergeRequestOf(call);
    const status = String(mr.detailed_merge_status);
    if ((text(call, 'sha') ?? mr.sha) !== mr.sha) refuse(409, `SHA does not match HEAD of source branch: ${mr.sha}`);
    const canWait =
      (flag(call, 'auto_merge') || flag(call, 'merge_when_pipeline_succeeds')) && !/not_open|conflict/.test(status);
    if (status !== 'mergeable' && !canWait) refuse(405, '405 Method Not Allowed');
    Object.assign(mr, given(call, 'squash should_remove_source_branch'));
    if (status !== 'mergeable') mr.merge_when_pipeline_succeeds = true;
    else merge(call, mr, { merge: text(call, 'merge_commit_message'), squash: text(call, 'squash_commit_message') });
    return ok(showIssuable(call, mr));
  }),

  route(`POST ${AT}/cancel_merge_when_pipeline_succeeds`, '', (call) => {
    const mr = mergeRequestOf(call);
    if (!mr.merge_when_pipeline_succeeds) {
      return created({ status: 'error', message: "Can't cancel the automatic merge", http_status: 406 });
    }
    mr.merge_when_pipeline_succeeds = false;
    return created({ status: 'success' });
  }),

  route(`PUT ${AT}/rebase`, 'skip_ci', (call) => {
    const mr = mergeRequestOf(call);
    if (mr.state !== 'opened') refuse(403, '403 Forbidden');
    if (behind(call, mr) > 0) {
      const head = rebase(call, mr);
      mr.merge_error = head ? null : 'Rebase failed: Rebase locally, resolve all conflicts, then push the branch.';
      if (head) push(call, mr.source_branch, head);
    }
    return { status: 202, json: { rebase_in_progress: true } };
  }),
];
