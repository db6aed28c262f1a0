/** Pipelines that run by the clock, stage after stage, so that a person can watch one. Others move on with each read. */
import type { JobRecord, PipelineRecord, RunRecord } from './ci-records.js';
import { isActive, latestJobs, nextJobId, statusOf } from './runs.js';
import type { ProjectRecord, State } from './state.js';

const timeOf = (state: State): number => state.heldTime ?? Date.now();
const createdAt = ({ created_at = '' }: RunRecord): number => Date.parse(created_at);
const endOf = (run: RunRecord): number => createdAt(run) + (run.duration ?? 0) * 1000;
const blocks = (job: JobRecord): boolean => ['failed', 'canceled'].includes(statusOf(job)) && !job.allow_failure;

/** Brings the project's timed pipelines up to now. Each starts at the first request for its project's pipelines or jobs. */
export function advanceTimed(state: State, project: ProjectRecord): void {
  for (const pipeline of project.pipelines)
    if (pipeline.timed && pipeline.source !== 'parent_pipeline')
      advance(project, pipeline, timeOf(state), timeOf(state));
}

function advance(project: ProjectRecord, pipeline: PipelineRecord, start: number, now: number): void {
  pipeline.created_at ??= new Date(start).toISOString();
  const jobs = latestJobs(project, pipeline);
  const stages = new Set(project.jobs.filter((job) => job.pipeline_id === pipeline.id).map(({ stage }) => stage));
  const before: JobRecord[] = [];
  let readyAt = createdAt(pipeline);
  for (const stage of stages) {
    const own = jobs.filter((job) => job.stage === stage);
    for (const job of own) {
      if (['created', 'skipped'].includes(statusOf(job))) startIfDue(job, before, readyAt);
      if (job.downstream && statusOf(job) !== 'canceled' && job.created_at) follow(project, job, now);
      else if (statusOf(job) === 'running') run(job, now);
    }
    before.push(...own);
    readyAt = Math.max(readyAt, ...own.filter((job) => job.created_at).map(endOf));
  }
  const end = jobs.some(blocks)
    ? jobs.some((job) => blocks(job) && statusOf(job) === 'failed')
      ? 'failed'
      : 'canceled'
    : 'success';
  pipeline.statuses = [jobs.some(isActive) ? 'running' : end];
  pipeline.duration = (readyAt - createdAt(pipeline)) / 1000;
}

function startIfDue(job: JobRecord, before: JobRecord[], readyAt: number): void {
  if (before.some(isActive)) job.statuses = ['created'];
  else if (before.some(blocks)) job.statuses = ['skipped'];
  else if (job.plan?.status === 'manual') job.statuses = ['manual'];
  else
    Object.assign(job, {
      statuses: ['running'],
      created_at: new Date(Math.max(readyAt, createdAt(job) || 0)).toISOString(),
    });
}

function run(job: JobRecord, now: number): void {
  const { seconds = 0, status = 'success', ...results } = job.plan ?? {};
  job.duration = Math.min(seconds, (now - createdAt(job)) / 1000);
  if (job.duration === seconds) Object.assign(job, results, { statuses: [status] });
}

/** A trigger job with `strategy: depend`. */
function follow(project: ProjectRecord, job: JobRecord, now: number): void {
  const child = project.pipelines.find(({ id }) => id === job.downstream?.id) as PipelineRecord;
  advance(project, child, createdAt(job), now);
  Object.assign(job, { statuses: [...child.statuses], duration: child.duration });
}

/** Queues a manual job, or a finished one's next attempt. Either passes. */
export function startTimed(state: State, project: ProjectRecord, job: JobRecord): JobRecord {
  const fresh = {
    ...{ statuses: ['created'], created_at: new Date(timeOf(state)).toISOString(), duration: undefined },
    ...{ plan: { seconds: job.plan?.seconds ?? 0, status: 'success' }, log: undefined },
  };
  const started = statusOf(job) === 'manual' ? Object.assign(job, fresh) : { ...job, ...fresh, id: nextJobId(state) };
  if (started !== job) {
    job.retried = true;
    project.jobs.push(started);
  }
  advanceTimed(state, project);
  return started;
}
