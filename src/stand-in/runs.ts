/** Starts pipelines and jobs. What a request has started moves on with every read, of anything, and so ends soon. */
import type { JobRecord, PipelineRecord, PlannedJob, RunRecord } from './ci-records.js';
import { commitNamed, filesOf } from './git.js';
import { projectOf } from './lookup.js';
import type { CommitRecord, FileTree } from './records.js';
import { now, type RouteCall } from './route.js';
import type { ProjectRecord, State } from './state.js';

export const statusOf = ({ statuses }: RunRecord): string => statuses[0] ?? '';
export const isOver = (run: RunRecord): boolean => ['success', 'failed', 'canceled'].includes(statusOf(run));
export const isActive = (run: RunRecord): boolean => ['created', 'pending', 'running'].includes(statusOf(run));

export const commitOf = (project: ProjectRecord, { commit, ref }: PipelineRecord): CommitRecord =>
  commitNamed(project, commit ?? ref);

export const latestJobs = ({ jobs }: ProjectRecord, { id }: PipelineRecord): JobRecord[] =>
  jobs.filter(({ pipeline_id, retried }) => pipeline_id === id && !retried);

export function advance(run: RunRecord): void {
  if (run.statuses.length > 1) run.statuses.shift();
}

export function advanceRuns({ running }: State): void {
  for (const run of running) {
    advance(run);
    if (run.statuses.length === 1) running.delete(run);
  }
}

export function begin({ state }: RouteCall, run: RunRecord, end: string): void {
  const before = ['skipped', 'manual'].includes(end)
    ? ['created', 'created', 'created']
    : ['pending', 'running', 'running'];
  run.statuses = [...before, end];
  state.running.add(run);
}

/** How the pipeline ends, by how its jobs do. */
export function outcomeOf(project: ProjectRecord, pipeline: PipelineRecord): string {
  const ends = latestJobs(project, pipeline).map((job) => !job.allow_failure && job.statuses.at(-1));
  return ['running', 'failed', 'canceled'].find((status) => ends.includes(status)) ?? 'success';
}

export const planOf = (project: ProjectRecord, pipeline: PipelineRecord): PlannedJob[] =>
  project.ci?.(filesOf(commitOf(project, pipeline)), pipeline.ref) ?? [];

const nextId = (runs: RunRecord[]): number => runs.reduce((last, { id }) => Math.max(last, id), 0) + 1;

export const nextJobId = ({ projects }: State): number => nextId(projects.flatMap(({ jobs }) => jobs));

export function startJob(call: RouteCall, pipeline: PipelineRecord, { status, ...plan }: PlannedJob): JobRecord {
  const origin = { pipeline_id: pipeline.id, created_at: now(), user_id: call.user.id };
  const job = { ...plan, ...origin, id: nextJobId(call.state), statuses: [] };
  projectOf(call).jobs.push(job);
  begin(call, job, status);
  return job;
}

/** Gives nothing if the commit has no jobs. */
export function startPipeline(
  call: RouteCall,
  about: Omit<PipelineRecord, 'id' | 'statuses'>,
): PipelineRecord | undefined {
  const project = projectOf(call);
  const all = call.state.projects.flatMap(({ pipelines }) => pipelines);
  const pipeline = { ...about, id: nextId(all), statuses: [], created_at: now(), user_id: call.user.id };
  const plan = planOf(project, pipeline);
  if (plan.length === 0) return undefined;
  project.pipelines.push(pipeline);
  for (const job of plan) startJob(call, pipeline, job);
  begin(call, pipeline, outcomeOf(project, pipeline));
  return pipeline;
}

/** The jobs of a `.gitlab-ci.yml` in its plainest form: each top-level key with a script. None runs, and each passes. */
export function jobsInConfig(files: FileTree): PlannedJob[] {
  const blocks = (files.get('.gitlab-ci.yml')?.bytes.toString() ?? '').split(/^(?=\S)/m);
  return blocks
    .filter((block) => /^\w/.test(block) && /^ +script:/m.test(block))
    .map((block) => ({ name: block.slice(0, block.indexOf(':')), stage: 'test', status: 'success' }));
}
