import { fields } from '../../core/action/index.js';
import type { PipelineSummary } from './pipeline.js';

/** @route GET /projects/:id/jobs/:job_id */
export interface Job {
  id: number;
  name?: string;
  status?: string;
  allow_failure?: boolean;
  failure_reason?: string | null;
  pipeline?: PipelineSummary;
}

/** @route GET /projects/:id/pipelines/:pipeline_id/bridges */
export interface TriggerJob extends Job {
  downstream_pipeline?: PipelineSummary | null;
}

export const jobView = fields<Job>(
  'id name stage status ref allow_failure failure_reason duration pipeline.id finished_at web_url',
);
