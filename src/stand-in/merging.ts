/** Keeps a merge request in step with its branches, and merges it. */
import { logEvent, settleTodos, targeting } from './activity.js';
import { branchTip, filesOf, idOf, mergeBase } from './git.js';
import { changeState } from './issuable-changes.js';
import { projectOf, showUser } from './lookup.js';
import { addCommit, deleteBranch, push } from './push.js';
import type { CommitRecord, FileTree, IssuableRecord, MergeRequestRecord } from './records.js';
import { now, refuse, type RouteCall } from './route.js';
import { isActive, statusOf } from './runs.js';
import type { ProjectRecord } from './state.js';
import { isUnresolved, reviewFor, tiesOf } from './threads.js';
import { changesBetween, mergeTrees } from './trees.js';

const CLOSING = /\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?):? +#(\d+)/gi;

/** The issues that it closes, or that it mentions at all. */
export function issuesOf(
  project: ProjectRecord,
  mr: IssuableRecord,
  tie: 'closedBy' | 'mentionedBy',
): IssuableRecord[] {
  const matches = `${mr.title}\n${mr.description}`.matchAll(tie === 'closedBy' ? CLOSING : /\B#(\d+)/g);
  const iids = [...matches].map(([, iid]) => Number(iid));
  return project.issues.filter((issue) => iids.includes(issue.iid) || tiesOf(project, issue)[tie].includes(mr.iid));
}

export const mergedFiles = (project: ProjectRecord, target: CommitRecord, head: CommitRecord): FileTree | undefined =>
  mergeTrees(filesOf(mergeBase(project, target, head)), filesOf(target), filesOf(head));

export function takeDiff(
  project: ProjectRecord,
  mr: MergeRequestRecord,
  target: CommitRecord,
  head: CommitRecord,
): void {
  const base = mergeBase(project, target, head) ?? target;
  const review = reviewFor(project, mr);
  const diff_refs = { base_sha: idOf(base), start_sha: idOf(target), head_sha: idOf(head) };
  review.files = changesBetween(filesOf(base), filesOf(head));
  review.pushed_at = head.date ?? now();
  review.versions = [{ ...diff_refs, created_at: review.pushed_at, files: review.files }, ...(review.versions ?? [])];
  Object.assign(mr, { sha: idOf(head), diff_refs, changes_count: String(review.files.length) });
}

export function approvalsLeft(project: ProjectRecord, mr: IssuableRecord): number {
  const { rule, approvers } = reviewFor(project, mr);
  return rule ? Math.max(0, rule.required - approvers.filter((id) => rule.eligible.includes(id)).length) : 0;
}

/** Brings its diff, pipeline and status up to date. One whose branch has no files stays as it was stored. */
export function follow(call: RouteCall, mr: MergeRequestRecord): void {
  const project = projectOf(call);
  const [target, head] = [branchTip(project, mr.target_branch), branchTip(project, mr.source_branch)];
  if (mr.state !== 'opened') return void (mr.detailed_merge_status = 'not_open');
  if (!target || !head?.files) return;
  if (mr.diff_refs?.head_sha !== idOf(head)) takeDiff(project, mr, target, head);

  const review = reviewFor(project, mr);
  const pipeline = project.pipelines.findLast(({ ref }) => ref === mr.source_branch);
  const needsPipeline = project.settings.only_allow_merge_if_pipeline_succeeds === true;
  const needsThreads = project.settings.only_allow_merge_if_all_discussions_are_resolved === true;
  const blockers = {
    draft_status: mr.draft,
    commits_status: review.files.length === 0,
    conflict: !mergedFiles(project, target, head),
    requested_changes: Object.values(review.verdicts ?? {}).includes('requested_changes'),
    discussions_not_resolved: needsThreads && review.discussions.some(isUnresolved),
    ci_still_running: needsPipeline && pipeline && isActive(pipeline),
    ci_must_pass: needsPipeline && (!pipeline || statusOf(pipeline) !== 'success'),
    not_approved: approvalsLeft(project, mr) > 0,
  };
  Object.assign(mr, {
    head_pipeline: pipeline
      ? {
          id: pipeline.id,
          project_id: project.id,
          ref: pipeline.ref,
          status: statusOf(pipeline),
          updated_at: pipeline.created_at,
        }
      : null,
    has_conflicts: blockers.conflict,
    blocking_discussions_resolved: !blockers.discussions_not_resolved,
    detailed_merge_status: Object.entries(blockers).find(([, blocks]) => blocks)?.[0] ?? 'mergeable',
  });
  if (mr.merge_when_pipeline_succeeds && mr.detailed_merge_status === 'mergeable') merge(call, mr);
}

export function merge(
  call: RouteCall,
  mr: MergeRequestRecord,
  messages: { merge?: string; squash?: string } = {},
): void {
  const project = projectOf(call);
  const [target, head] = [branchTip(project, mr.target_branch), branchTip(project, mr.source_branch)];
  const files = target && head && mergedFiles(project, target, head);
  if (!files) refuse(422, 'Branch cannot be merged');
  const squashed = mr.squash ? addCommit(call, messages.squash ?? mr.title, [target], files) : undefined;
  const message = messages.merge ?? `Merge branch '${mr.source_branch}' into '${mr.target_branch}'\n\n${mr.title}`;
  const commit = addCommit(call, message, [target, squashed ?? head], files);

  changeState(call, mr, 'merged');
  Object.assign(mr, {
    ...{ merged_at: now(), merge_user: showUser(call), merge_when_pipeline_succeeds: false },
    ...{ merge_commit_sha: idOf(commit), squash_commit_sha: squashed ? idOf(squashed) : null },
    detailed_merge_status: 'not_open',
  });
  logEvent(call, 'accepted', targeting(mr));
  settleTodos(call, mr);
  push(call, mr.target_branch, commit);
  if (mr.should_remove_source_branch ?? mr.force_remove_source_branch) deleteBranch(call, mr.source_branch);
  if (mr.target_branch !== project.default_branch) return;
  for (const issue of issuesOf(project, mr, 'closedBy')) changeState(call, issue, 'closed');
}
