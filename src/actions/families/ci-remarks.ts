// What a result adds after a job or a pipeline was started or cancelled.
import type { Call } from '../../core/action/index.js';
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
