import { ActionError, type Call, parseWebUrl, path, quote } from '../../core/action/index.js';
import type { Pipeline, PipelineSummary } from '../../actions/entities/pipeline.js';
import {
  hasOutdatedPipeline,
  mergeRequestPipelineOf,
  OUTDATED_PIPELINE,
} from '../../actions/pipeline/head-pipeline.js';
import type { Job } from '../../actions/entities/job.js';
import type { MergeRequest } from '../../actions/entities/merge-request.js';

export interface PipelineTarget {
  project_id: string;
  pipeline_id?: number;
  ref?: string;
  merge_request_iid?: number;
  job_id?: number;
}

export interface PipelineRef {
  readonly project: string;
  readonly id: number;
}

/** The pipeline that the caller means. */
export async function locate(target: PipelineTarget, call: Call): Promise<PipelineRef> {
  const { project_id: project, pipeline_id: id, ref, merge_request_iid: iid, job_id: job } = target;
  if (id) return { project, id };
  const found = (pipeline: PipelineSummary | null | undefined, otherwise: string, projectId?: number): PipelineRef => {
    const address = pipelineRefOf(pipeline, { name: project, id: projectId }, call);
    if (address) return address;
    throw new ActionError('failed', `${otherwise} pipeline.list shows the project's pipelines.`);
  };
  if (job) {
    const { pipeline } = await call.gitlab.get<Job>(path`/projects/${project}/jobs/${job}`);
    return { ...found(pipeline, `GitLab names no pipeline for job ${job}.`), project };
  }
  if (iid) {
    // The pipeline of a merge request from a fork runs in the fork.
    const request = await call.gitlab.get<MergeRequest>(path`/projects/${project}/merge_requests/${iid}`);
    if (await hasOutdatedPipeline(call.gitlab, project, request)) call.note(OUTDATED_PIPELINE);
    return found(request.head_pipeline, `Merge request !${iid} has no pipeline that you can see.`, request.project_id);
  }
  // Not `pipelines/latest`: that has nothing when the branch is gone or its last commit ran no pipeline.
  const query = { ref, per_page: 1 };
  const [[ofRef], ofMergeRequest] = await Promise.all([
    call.gitlab.page<Pipeline>(path`/projects/${project}/pipelines`, query),
    mergeRequestPipelineOf(call, project, ref ?? ''),
  ]);
  const newest = (ofMergeRequest?.id ?? 0) > (ofRef?.id ?? 0) ? ofMergeRequest : ofRef;
  return { ...found(newest, `No pipeline has run for ${quote(ref)}.`), project };
}

/**
 * Where a pipeline is that an object of the project `near` refers to. If it is in that project, it keeps the caller's
 * name for it. Older servers name its project only in the link.
 */
export function pipelineRefOf(
  pipeline: PipelineSummary | null | undefined,
  near: { name: string; id?: number | null },
  { settings }: Call,
): PipelineRef | undefined {
  if (pipeline?.id === undefined) return undefined;
  const { id, web_url: link } = pipeline;
  const linked = (): string =>
    link?.startsWith(`${settings.gitlabUrl}/`) ? parseWebUrl(link, settings.gitlabUrl).path : near.name;
  const project = String(pipeline.project_id ?? linked());
  return { id, project: project === String(near.id) ? near.name : project };
}

/** A step, so that a hook which vetoes a project also sees the projects of downstream pipelines. */
export function readPipeline({ project, id }: PipelineRef, call: Call): Promise<Partial<Pipeline>> {
  return call.invoke('pipeline.get', { project_id: project, pipeline_id: id, fields: ['*'] });
}
