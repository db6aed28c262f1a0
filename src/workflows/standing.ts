// How an open merge request stands: what blocks it, and whose turn it is.
import { path } from '../core/action/index.js';
import type { Approvals, MergeRequest, Reviewer } from '../actions/entities/merge-request.js';
import type { PipelineSummary } from '../actions/entities/pipeline.js';
import { blockerOf, isUndecided } from '../actions/merge_request/blockers.js';
import type { Survey } from './survey.js';

export const STANDING_USES = ['merge_request.get', 'merge_request.reviewers', 'merge_request.approval_config'];

const FOR_THE_AUTHOR =
  /^(draft_status|conflict|need_rebase|commits_status|requested_changes|title_regex|jira_association_missing|security_policy_violations|policies_denied)$/;
const ONLY_NEEDS_TIME =
  /^(ci_still_running|merge_time|merge_request_blocked|blocked_status|status_checks_must_pass|external_status_checks)$/;
const HAS_REVIEWED = ['reviewed', 'requested_changes', 'approved'];

export interface Standing {
  /** Absent if it can be merged. */
  readonly blocker?: string;
  /** Usernames; empty if only time is needed. Absent if a failed read or an unfinished check leaves it open. */
  readonly waitsOn?: string[];
  /** Null if it has none; absent if that is not known. */
  readonly pipeline?: (PipelineSummary & { updated_at?: string }) | null;
  readonly hasChangesRequested: boolean;
}

export interface Reviews {
  /** Those who have neither reviewed nor approved. */
  readonly pending: Reviewer[];
  readonly hasChangesRequested: boolean;
}

export function referenceOf({ references, iid }: MergeRequest): string {
  return references?.full ?? `!${iid}`;
}

export async function readReviews(survey: Survey, listed: MergeRequest): Promise<Reviews | undefined> {
  if (!listed.reviewers?.length) return { pending: [], hasChangesRequested: false };
  const { project_id, iid } = listed;
  const { gitlab } = survey.call;
  const [reviewers, approvals] = await Promise.all([
    survey.attempt(`the reviewers of ${referenceOf(listed)}`, () =>
      gitlab.page<Reviewer>(path`/projects/${project_id}/merge_requests/${iid}/reviewers`, { per_page: 100 }),
    ),
    // An older GitLab leaves a reviewer who approves as unreviewed.
    survey.attempt(`the approvals of ${referenceOf(listed)}`, () =>
      gitlab.get<Approvals>(path`/projects/${project_id}/merge_requests/${iid}/approvals`),
    ),
  ]);
  if (!reviewers || !approvals) return undefined;
  const approvers = new Set(approvals.approved_by?.map(({ user }) => user?.id));
  const others = reviewers.filter(({ user }) => !approvers.has(user?.id));
  return {
    pending: others.filter(({ state = '' }) => !HAS_REVIEWED.includes(state)),
    hasChangesRequested: others.some(({ state }) => state === 'requested_changes'),
  };
}

export async function readStanding(survey: Survey, listed: MergeRequest): Promise<Standing> {
  const [read, reviews] = await Promise.all([
    // A list has no pipelines, and does not make GitLab run a merge check that is due.
    survey.attempt(referenceOf(listed), () =>
      survey.call.gitlab.get<MergeRequest>(path`/projects/${listed.project_id}/merge_requests/${listed.iid}`),
    ),
    readReviews(survey, listed),
  ]);
  const current = { ...listed, ...read };
  // An older GitLab has no word of its own for a conflict.
  if (current.detailed_merge_status === 'broken_status' && current.has_conflicts)
    current.detailed_merge_status = 'conflict';
  if (read && isUndecided(current))
    survey.call.suggest('GitLab is still checking a merge request. Call again in a few seconds for what blocks it.');
  return {
    blocker: blockerOf(current),
    waitsOn: whoseTurn(current, read && reviews),
    pipeline: read?.head_pipeline,
    hasChangesRequested: reviews?.hasChangesRequested ?? false,
  };
}

function whoseTurn(current: MergeRequest, reviews: Reviews | undefined): string[] | undefined {
  const status = current.detailed_merge_status ?? 'unchecked';
  const author = current.author?.username ? [current.author.username] : [];
  const needsWork = current.draft || current.has_conflicts || current.head_pipeline?.status === 'failed';
  if (needsWork || FOR_THE_AUTHOR.test(status) || reviews?.hasChangesRequested) return author;
  if (!reviews) return undefined;

  const pending = reviews.pending.flatMap(({ user }) => user?.username ?? []);
  if (status === 'discussions_not_resolved') return [...new Set([...author, ...pending])];
  if (pending.length > 0) return pending;
  if (isUndecided(current)) return undefined;
  if (ONLY_NEEDS_TIME.test(status)) return [];
  if (status !== 'mergeable') return author;
  if (current.merge_when_pipeline_succeeds) return [];
  const assignees = current.assignees?.flatMap(({ username }) => username ?? []) ?? [];
  return assignees.length > 0 ? assignees : author;
}
