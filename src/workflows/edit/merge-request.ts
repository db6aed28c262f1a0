// The merge request for an edit's branch.
import {
  ahead,
  type Call,
  commaList,
  type InputOf,
  path,
  quote,
  refuseIfTooLong,
  text,
  unlessMissing,
} from '../../core/action/index.js';
import type { Project } from '../../actions/entities/project.js';
import { newMergeRequestParams } from '../../actions/merge_request/merge-requests.js';
import { refusal } from '../../actions/edit/replace.js';

export const mergeRequestParams = {
  title: text("Default: the commit message's first line"),
  // The step keeps quick actions as text. To run them would need a question after the commit.
  description: text(),
  target_branch: text('Default: start_branch, or the default branch'),
  labels: commaList(),
  ...newMergeRequestParams,
};

interface OpenMergeRequest {
  readonly iid?: number;
  readonly web_url?: string;
  readonly target_branch?: string;
  readonly source_project_id?: number;
  readonly target_project_id?: number;
}

export interface MergeRequestPlan {
  /** Set if the branch is to be made. */
  readonly start_branch?: string;
  readonly target_branch: string;
  readonly open?: OpenMergeRequest;
}

export async function planMergeRequest(
  call: Call,
  { project_id, branch, start_branch: given }: { project_id: string; branch: string; start_branch?: string },
  wanted: InputOf<typeof mergeRequestParams>,
): Promise<MergeRequestPlan> {
  refuseIfTooLong(wanted.description ?? '', 'merge_request.description');
  const named = wanted.target_branch ?? (given === branch ? undefined : given);
  const project = named === undefined ? ahead(call.gitlab.get<Project>(path`/projects/${project_id}`)) : undefined;
  const usualTarget = async (): Promise<string | undefined> => named ?? (await project)?.default_branch ?? undefined;
  const query = { state: 'opened', source_branch: branch, target_branch: wanted.target_branch, per_page: 100 };
  const [isSettled, rows] = await Promise.all([
    given ?? unlessMissing(call.gitlab.get(path`/projects/${project_id}/repository/branches/${branch}`)),
    call.gitlab.page<OpenMergeRequest>(path`/projects/${project_id}/merge_requests`, query),
  ]);

  // A merge request for a branch that is not there yet can only mean a new one, from the branch that it is to go into.
  const start_branch = isSettled ? given : await usualTarget();
  if (!isSettled && start_branch)
    call.note(`The branch ${quote(branch)} is new, and starts from ${quote(start_branch)}.`);
  // A fork may have a branch of the same name.
  const open = rows.find((row) => row.target_branch && row.source_project_id === row.target_project_id);
  const target_branch = open?.target_branch ?? (await usualTarget());
  if (!target_branch || target_branch === branch)
    throw refusal(`A merge request needs a target other than ${quote(branch)}. Name a new branch, with start_branch.`);
  return { start_branch, target_branch, open };
}
