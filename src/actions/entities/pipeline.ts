import { fields } from '../../core/action/index.js';

/** A pipeline as another object refers to it. Older servers leave out `project_id`. */
export interface PipelineSummary {
  id: number;
  project_id?: number;
  status?: string;
  ref?: string;
  sha?: string;
  web_url?: string;
}

/** @route GET /projects/:id/pipelines/:pipeline_id */
export interface Pipeline extends PipelineSummary {
  source?: string;
  yaml_errors?: string | null;
}

export const pipelineView = fields<Pipeline>(
  'id project_id status ref sha source duration yaml_errors created_at finished_at web_url',
);

export const pipelineRow = fields<Pipeline>('id name status ref source created_at');
