import { fields } from '../../core/action/index.js';

/** @route GET /projects/:id/repository/commits/:sha */
export interface Commit {
  id: string;
  parent_ids?: string[];
}

/** @route GET /projects/:id/repository/files/:file_path/blame */
export interface BlameRange {
  commit?: { message?: string };
  lines?: string[];
}

/** @route POST /projects/:id/repository/commits/:sha/comments */
export interface CommitComment {
  path?: string | null;
}

export const commitRow = fields<Commit>('short_id title author_name committed_date');

export const commitView = fields<Commit>('id short_id title author_name committed_date web_url');
