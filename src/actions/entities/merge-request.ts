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
  id: number;
  iid: number;
  web_url?: string;
  source_project_id?: number | null;
  project_id: number;
  title?: string;
  state?: string;
  draft?: boolean;
  labels?: string[];
  author?: User | null;
  assignees?: User[];
  reviewers?: User[];
  source_branch?: string;
  description?: string | null;
  sha?: string | null;
  merge_commit_sha?: string | null;
  squash_commit_sha?: string | null;
  diff_refs?: { [Name in keyof DiffRefs]?: string | null } | null;
  changes_count?: string | null;
  detailed_merge_status?: string;
  has_conflicts?: boolean;
  merge_error?: string | null;
  merge_when_pipeline_succeeds?: boolean;
  squash?: boolean;
  squash_on_merge?: boolean;
  rebase_in_progress?: boolean;
  head_pipeline?: PipelineSummary | null;
  updated_at?: string;
  references?: { full?: string };
}

/** @route GET /projects/:id/merge_requests/:iid/reviewers */
export interface Reviewer {
  user?: User;
  state?: string;
  created_at?: string;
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
  author.username assignees.username reviewers.username milestone.title squash force_remove_source_branch
  created_at updated_at web_url`);

export const mergeRequestRowView = fields<MergeRequest>(`
  iid title state draft detailed_merge_status author.username reviewers.username source_branch target_branch
  updated_at`);
