/** Starting, retrying and stopping pipelines and jobs, by hand or by a schedule. */
import type { JobRecord, PipelineRecord, PlannedJob } from '../ci-records.js';
import { collection, discard } from '../collection.js';
import { idOf, resolve } from '../git.js';
import { MERGE_REQUEST, mergeRequestOf } from '../issuables.js';
import type { Json } from '../json.js';
import { byId, projectOf, rowsOf, showUser } from '../lookup.js';
import type { StoredRow } from '../records.js';
import { created, NO_CONTENT, ok, refuse, route, type RouteCall, text } from '../route.js';
import {
  begin,
  commitOf,
  isActive,
  isOver,
  latestJobs,
  outcomeOf,
  planOf,
  startJob,
  startPipeline,
  statusOf,
} from '../runs.js';
import { startTimed } from '../timed-runs.js';
import { jobOf, listPipelines, PIPELINE_LIST, pipelineOf, showJob, showPipeline } from './ci.js';
import { deploymentTo } from './environments.js';

const PIPELINE = '/projects/:id/pipelines/:pipeline';
const JOB = '/projects/:id/jobs/:job';
const SCHEDULES = '/projects/:id/pipeline_schedules';

function start(call: RouteCall, ref: string, more: Partial<PipelineRecord>): Json {
  const commit = resolve(projectOf(call), ref) ?? refuse(400, { base: ['Reference not found'] });
  const pipeline = startPipeline(call, { ref, commit: commit.name, ...more });
  return showPipeline(call, pipeline ?? refuse(400, { base: ['Missing CI config file'] }));
}

/** A job ends as its commit's files say, so a flaky one passes. Where they say nothing, only a failed script fails again. */
function retry(call: RouteCall, job: JobRecord): JobRecord {
  const [project, pipeline] = [projectOf(call), pipelineOf(call, job.pipeline_id)];
  if (job.plan) return startTimed(call.state, project, job);
  const planOfJob = (name: string): PlannedJob | undefined =>
    planOf(project, pipeline).find((each) => each.name === name);
  const failsAgain = statusOf(job) === 'failed' && !job.failure_reason;
  const usual = failsAgain ? { ...job, status: 'failed' } : { name: job.name, stage: job.stage, status: 'success' };
  const plan = planOfJob(job.name) ?? usual;
  job.retried = true;
  const again = startJob(call, pipeline, plan.status === 'manual' ? { ...plan, status: 'success' } : plan);
  for (const later of latestJobs(project, pipeline).filter((each) => statusOf(each) === 'skipped')) {
    begin(call, later, planOfJob(later.name)?.status ?? 'skipped');
  }
  begin(call, pipeline, outcomeOf(project, pipeline));
  return again;
}

function cancel(runs: (PipelineRecord | JobRecord)[]): void {
  for (const run of runs.filter(isActive)) run.statuses = ['canceled'];
}

const schedulesOf = (call: RouteCall): StoredRow[] => rowsOf(call.state, projectOf(call), 'pipeline_schedules');

export const ciControl = [
  route('POST /projects/:id/pipeline', 'ref* variables inputs', (call) => {
    const variables = (call.params.variables as Json[] | undefined)?.map((each) => ({
      variable_type: 'env_var',
      ...each,
    }));
    return created(start(call, text(call, 'ref') ?? '', { source: 'api', variables }));
  }),

  route(`POST ${MERGE_REQUEST}/pipelines`, '', (call) =>
    ok(start(call, mergeRequestOf(call).source_branch, { source: 'merge_request_event' })),
  ),

  route(`POST ${PIPELINE}/retry`, '', (call) => {
    const jobs = latestJobs(projectOf(call), pipelineOf(call));
    for (const job of jobs) if (['failed', 'canceled'].includes(statusOf(job))) retry(call, job);
    return created(showPipeline(call, pipelineOf(call)));
  }),

  route(`POST ${PIPELINE}/cancel`, '', (call) => {
    cancel([pipelineOf(call), ...latestJobs(projectOf(call), pipelineOf(call))]);
    return ok(showPipeline(call, pipelineOf(call)));
  }),

  route(`PUT ${PIPELINE}/metadata`, 'name*', (call) =>
    ok(showPipeline(call, Object.assign(pipelineOf(call), { name: text(call, 'name') }))),
  ),

  route(`DELETE ${PIPELINE}`, '', (call) => {
    const [project, pipeline] = [projectOf(call), pipelineOf(call)];
    discard(project.pipelines, pipeline);
    project.jobs = project.jobs.filter(({ pipeline_id }) => pipeline_id !== pipeline.id);
    return NO_CONTENT;
  }),

  route(`POST ${JOB}/retry`, '', (call) => {
    const job = jobOf(call);
    if (!isOver(job) || job.retried) refuse(403, '403 Forbidden - Job is not retryable');
    return created(showJob(call, retry(call, job)));
  }),

  route(`POST ${JOB}/cancel`, 'force', (call) => {
    const [job, pipeline] = [jobOf(call), pipelineOf(call, jobOf(call).pipeline_id)];
    cancel([job]);
    if (isActive(pipeline) && !pipeline.timed) begin(call, pipeline, outcomeOf(projectOf(call), pipeline));
    return created(showJob(call, job));
  }),

  route(`POST ${JOB}/play`, 'job_variables_attributes', (call) => {
    const [project, job] = [projectOf(call), jobOf(call)];
    if (statusOf(job) !== 'manual') refuse(400, '400 Bad request - Unplayable Job');
    if (job.plan) startTimed(call.state, project, job);
    else begin(call, job, 'success');
    if (job.environment) {
      const pipeline = pipelineOf(call, job.pipeline_id);
      rowsOf(call.state, project, 'deployments').push({
        ...{ id: ++call.state.lastId, ...deploymentTo(call, job.environment) },
        ...{ status: 'success', ref: pipeline.ref, sha: idOf(commitOf(project, pipeline)) },
        deployable: { id: job.id, name: job.name, pipeline: { id: pipeline.id } },
      });
    }
    return ok(showJob(call, job));
  }),

  ...collection({
    at: SCHEDULES,
    owner: projectOf,
    noun: 'Pipeline Schedule',
    filters: { scope: ({ active }, scope) => active === (scope === 'active') },
    create: 'description* ref* cron* cron_timezone active',
    update: 'description ref cron cron_timezone active',
    remove: '',
    defaults: (call) => ({ cron_timezone: 'UTC', active: true, owner: showUser(call) }),
    show(call, row) {
      const last = projectOf(call).pipelines.findLast(({ schedule_id }) => schedule_id === row.id);
      return { ...row, ...(call.at.key && { last_pipeline: last ? showPipeline(call, last) : null, variables: [] }) };
    },
  }),

  route(`GET ${SCHEDULES}/:key/pipelines`, PIPELINE_LIST, (call) => {
    const { id } = byId(schedulesOf(call), call.at.key);
    return listPipelines(call, ({ schedule_id }) => schedule_id === id);
  }),

  route(`POST ${SCHEDULES}/:key/play`, '', (call) => {
    const { id, ref } = byId(schedulesOf(call), call.at.key);
    start(call, String(ref), { source: 'schedule', schedule_id: id });
    return created({ message: '201 Created' });
  }),
];
