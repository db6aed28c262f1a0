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
