/** Reading pipelines and jobs. */
import type { JobRecord, PipelineRecord, RunRecord } from '../ci-records.js';
import { is, type Matchers, namesIn, only, ordered, period, where } from '../filters.js';
import { idOf, resolve } from '../git.js';
import { MERGE_REQUEST, mergeRequestOf } from '../issuables.js';
import type { Json } from '../json.js';
import { byId, findUser, projectOf, showCommit, showUser, webUrl } from '../lookup.js';
import { page } from '../paging.js';
import type { Reply } from '../reply.js';
import { type RouteCall, flag, list, ok, refuse, route, text } from '../route.js';
import { advance, commitOf, isOver, latestJobs, statusOf } from '../runs.js';
import { SEEDED_AT } from '../state.js';
import { commitAt } from './history.js';

export const pipelineOf = (call: RouteCall, id: number | string | undefined = call.at.pipeline): PipelineRecord =>
  byId(projectOf(call).pipelines, id);
export const jobOf = (call: RouteCall): JobRecord => byId(projectOf(call).jobs, call.at.job);

/** Shows the pipeline or job, then moves it on to its next status, unless every read does that already. */
function poll<T extends RunRecord>(call: RouteCall, run: T, show: (call: RouteCall, run: T) => Json): Reply {
  const shown = show(call, run);
  if (!call.state.running.has(run)) advance(run);
  return ok(shown);
}

function showRun(call: RouteCall, run: RunRecord, ref: string): Json {
  const { id, created_at = SEEDED_AT, duration = 94, queued_duration } = run;
  const after = (seconds: number): string =>
    new Date(Math.min(Date.parse(created_at) + seconds * 1000, Date.now())).toISOString();
  const started_at = isOver(run) || statusOf(run) === 'running' ? after(queued_duration ?? 0) : null;
  const finished_at = isOver(run) ? after((queued_duration ?? 0) + duration) : null;
  return {
    ...{ id, status: statusOf(run), ref, tag: projectOf(call).tags.some(({ name }) => name === ref) },
    user: showUser(call, findUser(call.state, run.user_id)),
    ...{ created_at, started_at, finished_at, duration: finished_at ? duration : null, queued_duration },
  };
}

export const showPipeline = (call: RouteCall, pipeline: PipelineRecord): Json => ({
  ...showRun(call, pipeline, pipeline.ref),
  iid: projectOf(call).pipelines.indexOf(pipeline) + 1,
  project_id: projectOf(call).id,
  sha: idOf(commitOf(projectOf(call), pipeline)),
  name: pipeline.name,
  source: pipeline.source ?? 'push',
  yaml_errors: pipeline.yaml_errors ?? null,
  coverage: null,
  updated_at: pipeline.created_at ?? SEEDED_AT,
  web_url: webUrl(call, `pipelines/${pipeline.id}`),
});

export function showJob(call: RouteCall, job: JobRecord): Json {
  const pipeline = pipelineOf(call, job.pipeline_id);
  const [{ id, ref }, commit] = [pipeline, commitOf(projectOf(call), pipeline)];
  return {
    ...showRun(call, job, ref),
    // GitLab counts a running job's time so far.
    ...(job.plan && { duration: job.duration ?? null }),
    name: job.name,
    stage: job.stage,
    allow_failure: job.allow_failure ?? false,
    failure_reason: statusOf(job) === 'failed' ? (job.failure_reason ?? 'script_failure') : undefined,
    commit: showCommit(call, commit),
    pipeline: { id, project_id: projectOf(call).id, ref, sha: idOf(commit), status: statusOf(pipeline) },
    web_url: webUrl(call, `jobs/${job.id}`),
  };
}

function showDownstream(call: RouteCall, { downstream }: JobRecord): Json | null {
  if (!downstream) return null;
  const pipelines = call.state.projects.find(({ id }) => id === downstream.project_id)?.pipelines;
  const pipeline = pipelines?.find(({ id }) => id === downstream.id);
  if (pipeline?.timed && !pipeline.created_at) return null;
  return { ...downstream, ref: pipeline?.ref, status: pipeline?.statuses[0] };
}

const inScope = (call: RouteCall, job: JobRecord): boolean => list(call, 'scope')?.includes(statusOf(job)) ?? true;

/** The jobs and trigger jobs that a request asks for, newest first. */
export function jobsOf(call: RouteCall): JobRecord[] {
  const { id } = pipelineOf(call);
  const jobs = projectOf(call).jobs.filter((job) => job.pipeline_id === id && inScope(call, job));
  return jobs.filter(({ retried }) => !retried || flag(call, 'include_retried')).reverse();
}

const FILTERS: Matchers<Json> = {
  ...Object.fromEntries(['ref', 'status', 'sha', 'source', 'name'].map((field) => [field, is(field)])),
  scope: ({ status, tag, finished_at }, scope) =>
    ({ finished: Boolean(finished_at), branches: !tag, tags: Boolean(tag) })[scope] ?? status === scope,
  username: ({ user }, name) => (user as Json).username === name,
  yaml_errors: only(({ yaml_errors }) => yaml_errors !== null),
  ...period('created'),
  ...period('updated'),
};

export const PIPELINE_LIST = `${namesIn(FILTERS)} order_by sort page per_page`;

export function listPipelines(call: RouteCall, wanted: (pipeline: PipelineRecord) => boolean = () => true): Reply {
  const all = projectOf(call).pipelines.filter(wanted);
  const own = all.filter(({ source }) => source !== 'parent_pipeline' || call.params.source === source);
  const rows = where(
    call,
    own.map((pipeline) => showPipeline(call, pipeline)),
    FILTERS,
  );
  return page(call, ordered(call, rows, 'id status ref updated_at user_id'));
}

/** Of the ref's newest commit. */
export function latestPipeline(call: RouteCall, ref = projectOf(call).default_branch): PipelineRecord | undefined {
  const project = projectOf(call);
  const own = project.pipelines.filter((each) => each.ref === ref && each.source !== 'parent_pipeline');
  return own.findLast((each) => commitOf(project, each).name === resolve(project, ref)?.name);
}

export const ci = [
  route('GET /projects/:id/pipelines', PIPELINE_LIST, (call) => listPipelines(call)),

  route(`GET ${MERGE_REQUEST}/pipelines`, 'page per_page', (call) => {
    const { source_branch } = mergeRequestOf(call);
    return listPipelines(call, ({ ref }) => ref === source_branch);
  }),

  route('GET /projects/:id/pipelines/latest', 'ref', (call) =>
    ok(showPipeline(call, latestPipeline(call, text(call, 'ref')) ?? refuse(403, '403 Forbidden'))),
  ),

  route('GET /projects/:id/pipelines/:pipeline', '', (call) => poll(call, pipelineOf(call), showPipeline)),

  route('GET /projects/:id/pipelines/:pipeline/variables', '', (call) => ok(pipelineOf(call).variables ?? [])),

  route('GET /projects/:id/pipelines/:pipeline/jobs', 'scope include_retried page per_page', (call) => {
    const jobs = jobsOf(call).filter(({ downstream }) => downstream === undefined);
    return page(call, jobs, (job) => showJob(call, job));
  }),

  route('GET /projects/:id/pipelines/:pipeline/bridges', 'scope include_retried page per_page', (call) => {
    const triggers = jobsOf(call).filter(({ downstream }) => downstream !== undefined);
    return page(call, triggers, (job) => ({ ...showJob(call, job), downstream_pipeline: showDownstream(call, job) }));
  }),

  route('GET /projects/:id/jobs', 'scope ref page per_page', (call) => {
    const jobs = projectOf(call).jobs.filter((job) => job.downstream === undefined && inScope(call, job));
    const rows = where(call, jobs.reverse(), { ref: (job, ref) => pipelineOf(call, job.pipeline_id).ref === ref });
    return page(call, rows, (job) => showJob(call, job));
  }),

  route('GET /projects/:id/jobs/:job', '', (call) => poll(call, jobOf(call), showJob)),

  route('GET /projects/:id/repository/commits/:sha/statuses', 'ref stage name all page per_page', (call) => {
    const [project, { name }] = [projectOf(call), commitAt(call)];
    const pipelines = project.pipelines.filter((each) => commitOf(project, each).name === name);
    const jobs = pipelines.slice(flag(call, 'all') ? 0 : -1).flatMap((pipeline) => latestJobs(project, pipeline));
    const rows = jobs.map((job) => showJob(call, job));
    return page(call, where(call, rows, { ref: is('ref'), stage: is('stage'), name: is('name') }));
  }),
];
