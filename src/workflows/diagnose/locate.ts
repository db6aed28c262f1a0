import {
  ActionError,
  type Call,
  type JsonObject,
  numberAt,
  parseWebUrl,
  path,
  quote,
  rowsIn,
  textAt,
} from '../../core/action/index.js';

export interface DiagnoseInput {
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
export async function locate(target: DiagnoseInput, call: Call): Promise<PipelineRef> {
  const { project_id: project, pipeline_id: id, ref, merge_request_iid: iid, job_id: job } = target;
  if (id) return { project, id };
  const found = (pipeline: unknown, otherwise: string): PipelineRef => {
    const address = pipelineRefOf(pipeline, project, call);
    if (address) return address;
    throw new ActionError('failed', `${otherwise} pipeline.list shows the project's pipelines.`);
  };
  if (job) {
    const { pipeline } = await call.gitlab.get(path`/projects/${project}/jobs/${job}`);
    return { ...found(pipeline, `GitLab names no pipeline for job ${job}.`), project };
  }
  if (iid) {
    // That of a merge request from a fork runs in the fork.
    const request = await call.gitlab.get(path`/projects/${project}/merge_requests/${iid}`);
    const head = found(request.head_pipeline, `Merge request !${iid} has no pipeline that you can see.`);
    return head.project === String(request.project_id) ? { ...head, project } : head;
  }
  // Not `pipelines/latest`: that has nothing when the branch is gone or its last commit ran no pipeline.
  const query = { ref, per_page: 1 };
  const [newest] = rowsIn(
    await call.gitlab.request({ method: 'GET', path: path`/projects/${project}/pipelines`, query }),
  );
  return { ...found(newest, `No pipeline has run for ${quote(ref)}.`), project };
}

/** Where a pipeline is that another object refers to. Older servers name its project only in the link. */
export function pipelineRefOf(pipeline: unknown, near: string, { settings }: Call): PipelineRef | undefined {
  const id = numberAt(pipeline, 'id');
  if (id === undefined) return undefined;
  const link = textAt(pipeline, 'web_url');
  const linked = (): string =>
    link?.startsWith(`${settings.gitlabUrl}/`) ? parseWebUrl(link, settings.gitlabUrl).path : near;
  return { id, project: String(numberAt(pipeline, 'project_id') ?? linked()) };
}

/** Through the catalogue, so that a hook which vetoes a project also sees those that we are led to. */
export function readPipeline({ project, id }: PipelineRef, call: Call): Promise<JsonObject> {
  return call.invoke('pipeline.get', { project_id: project, pipeline_id: id, fields: ['*'] });
}
