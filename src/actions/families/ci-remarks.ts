// What a result adds after a job or a pipeline was started or cancelled.
import { type Call, hasStatus, path } from '../../core/action/index.js';
import type { Job } from '../entities/job.js';
import type { Pipeline } from '../entities/pipeline.js';
import { ENDED } from '../entities/ci-status.js';

/** GitLab answers a cancel with success in any state. */
export function noteCancel(body: Job | Pipeline | undefined, _input: unknown, call: Call): unknown {
  const status = body?.status ?? 'unknown';
  if (status === 'canceled') return body;
  if (ENDED.includes(status)) call.note(`Nothing was canceled: it had ended as ${status}.`);
  else call.note(`The cancel is not complete: the status is still ${status}.`);
  return body;
}

/** As `suggestWait`, for a job that may be a trigger job. GitLab reads one of those only in its pipeline's list. */
export async function suggestJobWait(
  job: Job | undefined,
  input: { project_id: string },
  call: Call,
): Promise<unknown> {
  if (!job?.id || !(await isTriggerJob(job, input.project_id, call))) return suggestWait('job')(job, input, call);
  const pipeline = job.pipeline ? ` with pipeline_id: ${job.pipeline.id}` : '';
  call.suggest(
    `It is a trigger job: job.list_bridges${pipeline} names the pipeline that it starts, for pipeline.wait.`,
  );
  return job;
}

/** A retried trigger job is shown like any job, less `runner_manager`. So is every job of an older GitLab. */
async function isTriggerJob(job: Job, project: string, call: Call): Promise<boolean> {
  if ('downstream_pipeline' in job) return true;
  if ('runner_manager' in job) return false;
  return call.gitlab.get<Job>(path`/projects/${project}/jobs/${job.id}`).then(
    () => false,
    (error: unknown) => hasStatus(error, 404),
  );
}

/** For the `reshape` of a request that starts something. */
export function suggestWait(
  subject: 'job' | 'pipeline',
): (body: Job | Pipeline | undefined, input: unknown, call: Call) => unknown {
  return (body, _input, call) => {
    const id = body?.id;
    if (id) call.suggest(`To follow it: ${subject}.wait with ${subject}_id: ${id}.`);
    return body;
  };
}
