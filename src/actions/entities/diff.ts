import { fields } from '../../core/action/index.js';

/** @route GET /projects/:id/merge_requests/:iid/diffs */
export interface FileDiff {
  old_path?: string;
  new_path?: string;
  diff?: string | null;
  a_mode?: string | null;
  b_mode?: string | null;
  new_file?: boolean;
  renamed_file?: boolean;
  deleted_file?: boolean;
  generated_file?: boolean | null;
  collapsed?: boolean;
  too_large?: boolean;
}

/** @route GET /projects/:id/merge_requests/:iid/changes */
export interface ExpandedDiffs {
  changes?: FileDiff[];
}

/** @route GET /projects/:id/repository/compare */
export interface RefComparison {
  diffs?: FileDiff[];
  compare_timeout?: boolean;
}

export const diffView = fields<FileDiff>('old_path new_path new_file renamed_file deleted_file diff');
