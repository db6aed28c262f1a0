// What jobs and pipelines have in common.
import { type Call, freeForm, numberAt, text, textAt } from '../../core/action/index.js';

export const CI_STATUSES = [
  'created',
  'waiting_for_resource',
  'preparing',
  'pending',
  'running',
  'success',
  'failed',
  'canceling',
  'canceled',
  'skipped',
  'manual',
  'scheduled',
] as const;

export const ENDED = ['success', 'failed', 'canceled', 'skipped'];

export const ciVariable = { key: text().required(), value: text().secret().keepingEmpty().required() };

export const ciInputs = freeForm('Values for the inputs that the CI file declares, by name');

/** GitLab answers a cancel with success in any state. */
export function noteCancel(body: unknown, _input: unknown, call: Call): unknown {
  const status = textAt(body, 'status') ?? 'unknown';
  if (status === 'canceled') return body;
  if (ENDED.includes(status)) call.note(`Nothing was canceled: it had ended as ${status}.`);
  else call.note(`The cancel is not complete: the status is still ${status}.`);
  return body;
}

/** For the `reshape` of a request that starts something. */
export function suggestWait(subject: 'job' | 'pipeline'): (body: unknown, input: unknown, call: Call) => unknown {
  return (body, _input, call) => {
    const id = numberAt(body, 'id');
    if (id) call.suggest(`To follow it: ${subject}.wait with ${subject}_id: ${id}.`);
    return body;
  };
}
