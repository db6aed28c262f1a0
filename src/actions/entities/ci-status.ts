// The statuses of jobs and pipelines.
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

/** Nothing more happens until a person acts. Any other status, an unknown one too, may still change. */
export const SETTLED = [...ENDED, 'manual'];
