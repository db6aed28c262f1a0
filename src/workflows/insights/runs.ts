import { type Call, path } from '../../core/action/index.js';
import type { PipelineSummary } from '../../actions/entities/pipeline.js';
import { firstRows } from '../first-rows.js';
import type { Survey } from '../survey.js';
import type { PipelineDetails, TimedJob } from './details.js';

const MAX_JOBS = 1000;

/** @route GET /projects/:id/pipelines */
export interface ListedPipeline extends PipelineSummary {
  sha?: string;
  created_at?: string;
}

/** One try of a job. */
export interface JobAttempt {
  readonly name: string;
  readonly sha?: string;
  readonly status?: string;
  /** It is the last try, it failed, and it was not allowed to. */
  readonly failsPipeline: boolean;
  readonly seconds?: number | null;
  readonly queuedSeconds?: number | null;
}

export interface PipelineRun {
  readonly id: number;
  readonly hasFailed: boolean;
  /** Only of one that passed: a failure ends a pipeline early. */
  readonly seconds?: number | null;
  /** Absent if they could not be read. */
  readonly attempts?: JobAttempt[];
}

/** Asks REST for what `details` lacks. */
export async function readRun(
  survey: Survey,
  project: string,
  { id, sha, status }: ListedPipeline,
  details: Promise<ReadonlyMap<number, PipelineDetails>>,
): Promise<PipelineRun> {
  const { call } = survey;
  const found = (await details).get(id);
  // They were read at another moment than the list.
  const known = found?.status === status ? found : undefined;
  const at = path`/projects/${project}/pipelines/${id}`;
  const [jobs, timed] = await Promise.all([
    known?.jobs ?? survey.attempt(`the jobs of pipeline ${id}`, () => readJobs(call, project, id)),
    status === 'success'
      ? (known ?? survey.attempt(`pipeline ${id}`, () => call.gitlab.get<{ duration?: number | null }>(at)))
      : undefined,
  ]);
  return { id, hasFailed: status === 'failed', seconds: timed?.duration, attempts: jobs && attemptsOf(jobs, sha) };
}

async function readJobs(call: Call, project: string, pipeline: number): Promise<TimedJob[]> {
  const at = path`/projects/${project}/pipelines/${pipeline}/jobs`;
  const { rows, isCut } = await firstRows(call.gitlab.all<TimedJob>(at, { include_retried: true }), MAX_JOBS);
  if (isCut) call.note(`Only ${MAX_JOBS} jobs of each pipeline were read.`);
  return rows;
}

function attemptsOf(jobs: TimedJob[], sha: string | undefined): JobAttempt[] {
  // GitLab does not mark a retried job. The last try has the highest id.
  const lastTries = new Map(jobs.toSorted((a, b) => a.id - b.id).map(({ name, id }) => [name, id]));
  return jobs.map(({ id, name, status, allow_failure, duration, queued_duration }) => ({
    name: name ?? '',
    sha,
    status,
    failsPipeline: status === 'failed' && !allow_failure && lastTries.get(name) === id,
    seconds: duration,
    queuedSeconds: queued_duration,
  }));
}
