import type { Json } from '../json.js';
import type { JobRecord, PipelineRecord } from '../ci-records.js';
import { projectOf, shaOf, showCommit, showUser, webUrl } from '../lookup.js';
import { page } from '../paging.js';
import { type RouteCall, flag, found, ok, route } from '../route.js';
import { SEEDED_AT } from '../state.js';

export function byId<T extends { id: number }>(rows: T[], id: string | number | undefined): T {
  return found(rows.find((row) => String(row.id) === String(id)));
}

/** Shows the pipeline or job, then moves it on to its next status. */
function poll<T extends PipelineRecord | JobRecord>(
  call: RouteCall,
  subject: T,
  show: (call: RouteCall, subject: T) => Json,
): Json {
  const shown = show(call, subject);
  if (subject.statuses.length > 1) subject.statuses.shift();
  return shown;
}

function run(call: RouteCall, { id, statuses: [status = ''] }: PipelineRecord | JobRecord, ref: string): Json {
  const finished = ['success', 'failed', 'canceled'].includes(status);
  const started_at = finished || status === 'running' ? SEEDED_AT : null;
  const end = { finished_at: finished ? '2026-03-02T09:16:34.000Z' : null, duration: finished ? 94 : null };
  return { id, status, ref, tag: false, user: showUser(call), created_at: SEEDED_AT, started_at, ...end };
}

const showPipeline = (call: RouteCall, pipeline: PipelineRecord): Json => ({
  ...run(call, pipeline, pipeline.ref),
  iid: projectOf(call).pipelines.indexOf(pipeline) + 1,
  project_id: projectOf(call).id,
  sha: shaOf(pipeline.ref),
  source: pipeline.source ?? 'push',
  yaml_errors: pipeline.yaml_errors ?? null,
  coverage: null,
  updated_at: SEEDED_AT,
  web_url: webUrl(call, `pipelines/${pipeline.id}`),
});

function showJob(call: RouteCall, job: JobRecord): Json {
  const { id, ref, statuses } = byId(projectOf(call).pipelines, job.pipeline_id);
  return {
    ...run(call, job, ref),
    name: job.name,
    stage: job.stage,
    allow_failure: job.allow_failure ?? false,
    failure_reason: job.statuses[0] === 'failed' ? (job.failure_reason ?? 'script_failure') : undefined,
    commit: showCommit(call, ref),
    pipeline: { id, project_id: projectOf(call).id, ref, sha: shaOf(ref), status: statuses[0] },
    web_url: webUrl(call, `jobs/${job.id}`),
  };
}

function showDownstream(call: RouteCall, { downstream }: JobRecord): Json | null {
  if (!downstream) return null;
  const pipelines = call.state.projects.find(({ id }) => id === downstream.project_id)?.pipelines;
  const pipeline = pipelines?.find(({ id }) => id === downstream.id);
  return { ...downstream, ref: pipeline?.ref, status: pipeline?.statuses[0] };
}

/** The jobs and trigger jobs that a request asks for, newest first. */
export function jobsOf(call: RouteCall): JobRecord[] {
  const { id } = byId(projectOf(call).pipelines, call.at.pipeline);
  const inScope = ({ statuses }: JobRecord): boolean =>
    [call.params.scope ?? statuses].flat().includes(statuses[0] ?? '');
  const jobs = projectOf(call).jobs.filter((job) => job.pipeline_id === id && inScope(job));
  return jobs.filter(({ retried }) => !retried || flag(call, 'include_retried')).reverse();
}

export const ci = [
  route('GET /projects/:id/pipelines', 'ref status page per_page', (call) => {
    const { ref, status } = call.params;
    const listed = projectOf(call).pipelines.filter(({ source }) => source !== 'parent_pipeline');
    const wanted = listed.filter((each) => (!ref || each.ref === ref) && (!status || each.statuses[0] === status));
    return page(call, wanted.reverse(), (pipeline) => showPipeline(call, pipeline));
  }),

  route('GET /projects/:id/pipelines/:pipeline', '', (call) =>
    ok(poll(call, byId(projectOf(call).pipelines, call.at.pipeline), showPipeline)),
  ),

  route('GET /projects/:id/pipelines/:pipeline/jobs', 'scope include_retried page per_page', (call) => {
    const jobs = jobsOf(call).filter(({ downstream }) => downstream === undefined);
    return page(call, jobs, (job) => showJob(call, job));
  }),

  route('GET /projects/:id/pipelines/:pipeline/bridges', 'scope page per_page', (call) => {
    const triggers = jobsOf(call).filter(({ downstream }) => downstream !== undefined);
    return page(call, triggers, (job) => ({ ...showJob(call, job), downstream_pipeline: showDownstream(call, job) }));
  }),

  route('GET /projects/:id/jobs/:job', '', (call) => ok(poll(call, byId(projectOf(call).jobs, call.at.job), showJob))),
];
