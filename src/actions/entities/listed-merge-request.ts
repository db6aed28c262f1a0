import type { User } from './user.js';

/** @route GET /projects/:id/merge_requests */
export interface ListedMergeRequest {
  id: number;
  iid: number;
  project_id: number;
  source_project_id?: number | null;
  title?: string;
  state?: string;
  draft?: boolean;
  labels?: string[];
  author?: User | null;
  assignees?: User[];
  reviewers?: User[];
  source_branch?: string;
  sha?: string | null;
  merge_commit_sha?: string | null;
  squash_commit_sha?: string | null;
  detailed_merge_status?: string;
  has_conflicts?: boolean;
  merge_when_pipeline_succeeds?: boolean;
  updated_at?: string;
  references?: { full?: string };
}

/** @route GET /projects/:id/merge_requests/:iid/reviewers */
export interface Reviewer {
  user?: User;
  state?: string;
  created_at?: string;
}
