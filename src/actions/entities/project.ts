import { fields, type View } from '../../core/action/index.js';

/** @route GET /projects/:id */
export interface Project {
  id: number;
  path?: string;
  path_with_namespace?: string;
  default_branch?: string | null;
  namespace?: { id: number; full_path?: string };
  visibility?: string;
  issues_access_level?: string;
  repository_access_level?: string;
  squash_option?: string;
  forks_count?: number;
  forked_from_project?: { id: number } | null;
  import_status?: string;
  marked_for_deletion_on?: string | null;
}

export const projectView = fields<Project>(`
  id name path_with_namespace description visibility default_branch web_url namespace.id namespace.full_path
  archived marked_for_deletion_on last_activity_at`);

export const projectRowView = fields<Project>(`
  id path_with_namespace visibility default_branch archived last_activity_at statistics.storage_size`);

/** A row of a list that spans projects. `references.full` reads `team/app#12`, which every action takes as a number. */
export const acrossProjects = (row: View): View => [...row, 'project_id', 'references.full'];
