// Which pipeline speaks for a merge request or a branch now.
import { type Call, type GitLabApi, GitLabError, path, quote } from '../../core/action/index.js';
import type { Commit } from '../entities/commit.js';
import type { MergeRequest } from '../entities/merge-request.js';
import type { PipelineSummary } from '../entities/pipeline.js';

/** One branch is seldom the source of more merge requests at a time. */
const MAX_MERGE_REQUESTS = 3;

export const OUTDATED_PIPELINE = 'Its head_pipeline is that of an earlier commit: the present one has none yet.';

/** After a push, `head_pipeline` stays the old commit's until GitLab has made a new one. */
export async function hasOutdatedPipeline(
  gitlab: GitLabApi,
  project: string,
  { sha: head, head_pipeline: pipeline }: MergeRequest,
): Promise<boolean> {
  if (!head || !pipeline?.sha || pipeline.sha === head) return false;
  // These two run on a commit that GitLab made. A push takes a merge request off its train.
  const kind = /^refs\/merge-requests\/\d+\/(merge|train)$/.exec(pipeline.ref ?? '')?.[1];
  if (kind !== 'merge') return kind === undefined;
  try {
    const merged = await gitlab.get<Commit>(path`/projects/${project}/repository/commits/${pipeline.sha}`);
    return merged.parent_ids?.includes(head) === false;
  } catch (error) {
    if (!(error instanceof GitLabError)) throw error;
    return false;
  }
}

/**
 * The newest head pipeline of a branch's merge requests. GitLab files those under another ref than the branch.
 * With `ofHead`, only one that ran for the branch's present commit counts.
 */
export async function mergeRequestPipelineOf(
  call: Call,
  project: string,
  branch: string,
  { ofHead = false } = {},
): Promise<PipelineSummary | undefined> {
  const route = path`/projects/${project}/merge_requests`;
  try {
    const rows = await call.gitlab.page<MergeRequest>(route, {
      source_branch: branch,
      state: ofHead ? 'opened' : undefined,
    });
    // A fork's branch of the same name is another branch.
    const own = rows.filter((row) => (row.source_project_id ?? row.project_id) === row.project_id);
    const read = await Promise.all(
      own
        .slice(0, MAX_MERGE_REQUESTS)
        .map(({ iid }) => call.gitlab.get<MergeRequest>(path`/projects/${project}/merge_requests/${String(iid)}`)),
    );
    const pipelines: PipelineSummary[] = [];
    for (const request of read) {
      const isOutdated = ofHead && (await hasOutdatedPipeline(call.gitlab, project, request));
      if (request.head_pipeline && !isOutdated) pipelines.push(request.head_pipeline);
    }
    return pipelines.sort((a, b) => b.id - a.id)[0];
  } catch (error) {
    if (!(error instanceof GitLabError)) throw error;
    call.note(`The merge requests of ${quote(branch)} could not be read, and may have a newer pipeline.`);
    return undefined;
  }
}
