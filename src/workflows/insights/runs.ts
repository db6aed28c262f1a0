import { path } from '../../core/action/index.js';
import type { Job } from '../../actions/entities/job.js';
import type { PipelineSummary } from '../../actions/entities/pipeline.js';
import { firstRows, type Survey } from '../survey.js';

const MAX_JOBS = 1000;

/** @route GET /projects/:id/pipelines */
export interface ListedPipeline extends PipelineSummary {
  sha?: string;
  created_at?: string;
}

/** @route GET /projects/:id/pipelines/:pipeline_id/jobs */
interface TimedJob extends Job {
  duration?: number | null;
  queued_duration?: number | null;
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

export async function readRun(survey: Survey, project: string, pipeline: ListedPipeline): Promise<PipelineRun> {
  const { call } = survey;
  const { id, sha, status } = pipeline;
  const [attempts, details] = await Promise.all([
    survey.attempt(`the jobs of pipeline ${id}`, async () => {
      const list = call.gitlab.all<TimedJob>(path`/projects/${project}/pipelines/${id}/jobs`, {
        include_retried: true,
      });
      const { rows, isCut } = await firstRows(list, MAX_JOBS);
      if (isCut) call.note(`Only ${MAX_JOBS} jobs of each pipeline were read.`);
      return attemptsOf(rows, sha);
    }),
    status === 'success'
      ? survey.attempt(`pipeline ${id}`, () =>
          call.gitlab.get<{ duration?: number | null }>(path`/projects/${project}/pipelines/${id}`),
        )
      : undefined,
  ]);
  return { id, hasFailed: status === 'failed', seconds: details?.duration, attempts };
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
