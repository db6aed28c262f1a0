import type { MergeRequest } from '../entities/merge-request.js';

/** GitLab has not finished its check: reading the merge request again gives the answer. */
const UNDECIDED = new Set(['unchecked', 'checking', 'preparing', 'approvals_syncing']);

const REASONS = new Map(
  Object.entries({
    ci_must_pass: 'a pipeline must succeed first',
    ci_still_running: 'its pipeline is still running',
    status_checks_must_pass: 'external status checks must pass',
    not_approved: 'it needs approval',
    requested_changes: 'a reviewer has requested changes',
    discussions_not_resolved: 'it has unresolved threads',
    draft_status: 'it is a draft',
    conflict: 'it conflicts with the target branch',
    need_rebase: 'it must be rebased',
    commits_status: 'the source branch is missing or has no commits',
    locked_paths: 'it changes paths that someone else has locked',
    locked_lfs_files: 'it changes LFS files that someone else has locked',
    merge_request_blocked: 'another merge request must be merged first',
    merge_time: 'its earliest merge time has not come',
    title_regex: "its title does not match the project's pattern",
    jira_association_missing: 'its title or description must name a Jira issue',
    security_policy_violations: 'it violates a security policy',
    security_policy_pipeline_check: 'the pipelines that a security policy requires must succeed',
  }),
);

export function isUndecided(mergeRequest: MergeRequest): boolean {
  return UNDECIDED.has(mergeRequest.detailed_merge_status ?? 'unchecked');
}

/**
 * Completes "It cannot be merged: ...", or is `undefined` for a mergeable merge request.
 * GitLab names only the first check that fails, so another may follow once this one passes.
 */
export function blockerOf(mergeRequest: MergeRequest): string | undefined {
  const status = mergeRequest.detailed_merge_status ?? '';
  const state = mergeRequest.state ?? 'opened';
  if (state === 'locked') return 'it is being merged';
  if (state !== 'opened' || status === 'not_open') return state === 'merged' ? 'it is already merged' : 'it is closed';
  if (status === 'mergeable') return undefined;
  if (isUndecided(mergeRequest)) return 'GitLab is still checking it';
  const pipeline = status === 'ci_must_pass' && mergeRequest.head_pipeline?.status;
  return `${REASONS.get(status) ?? `GitLab reports ${status}`}${pipeline ? ` (the latest is ${pipeline})` : ''}`;
}
