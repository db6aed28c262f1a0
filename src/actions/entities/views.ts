// The fields worth showing of the objects that several domains return.
import type { View } from '../../core/action/index.js';

export const fields = (names: string): View => names.trim().split(/\s+/);

export const projectView = fields(`
  id name path_with_namespace description visibility default_branch web_url namespace.id namespace.full_path
  archived marked_for_deletion_on last_activity_at`);

export const projectRowView = fields(`
  id path_with_namespace visibility default_branch archived last_activity_at statistics.storage_size`);

export const groupView = fields('id name full_path description visibility parent_id marked_for_deletion_on web_url');

export const groupRowView = fields('id name full_path visibility statistics.storage_size custom_attributes');

export const userRowView = fields('id username name state');

export const milestoneRowView = fields('id iid title state start_date due_date group_id');

export const issueView = fields(`
  id iid project_id title description state confidential labels author.username assignees.username milestone.title
  due_date created_at updated_at web_url`);

export const mergeRequestView = fields(`
  id iid project_id title description state draft source_branch target_branch sha detailed_merge_status labels
  author.username assignees.username reviewers.username milestone.title created_at updated_at web_url`);

export const releaseView = fields(`
  tag_name name description released_at author.username commit.short_id assets.links.id assets.links.name
  assets.links.url _links.self`);

export const pipelineView = fields(
  'id project_id status ref sha source duration yaml_errors created_at finished_at web_url',
);

export const jobView = fields(
  'id name stage status ref allow_failure failure_reason duration pipeline.id finished_at web_url',
);

export const issueRowView = fields('iid title state labels assignees.username updated_at');

export const mergeRequestRowView = fields('iid title state draft author.username source_branch target_branch');

/** A row of a list that spans projects. `references.full` reads `team/app#12`, which every action takes as a number. */
export const acrossProjects = (row: View): View => [...row, 'project_id', 'references.full'];
