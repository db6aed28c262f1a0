import { fields } from '../../core/action/index.js';
import type { PipelineSummary } from './pipeline.js';
import type { User } from './user.js';

export interface DiffRefs {
  base_sha: string;
  start_sha: string;
  head_sha: string;
}

/** @route GET /projects/:id/merge_requests/:iid */
export interface MergeRequest {
  iid?: number;
  web_url?: string;
  source_project_id?: number | null;
  project_id: number;
  state?: string;
  description?: string | null;
  sha?: string | null;
  diff_refs?: { [Name in keyof DiffRefs]?: string | null } | null;
  changes_count?: string | null;
  detailed_merge_status?: string;
  merge_error?: string | null;
  merge_when_pipeline_succeeds?: boolean;
  squash?: boolean;
  squash_on_merge?: boolean;
  rebase_in_progress?: boolean;
  head_pipeline?: PipelineSummary | null;
}

/** @route GET /projects/:id/merge_requests/:iid/approvals */
export interface Approvals {
  approved_by?: { user?: User }[];
  approvals_left?: number;
}

/** @route GET /projects/:id/merge_requests/:iid/versions */
export interface DiffVersion {
  created_at?: string;
}

export const mergeRequestView = fields<MergeRequest>(`
  id iid project_id title description state draft source_branch target_branch sha detailed_merge_status labels
  author.username assignees.username reviewers.username milestone.title created_at updated_at web_url`);

export const mergeRequestRowView = fields<MergeRequest>(
  'iid title state draft author.username source_branch target_branch',
);
