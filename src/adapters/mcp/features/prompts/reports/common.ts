// Sections that several reports have.
import type { JsonObject } from '../../../../../core/common/json.js';
import { type Given, PAGE, section, type Section } from '../report.js';
import { columns, only, rowsOf } from '../shapes.js';

export type Filters = (given: Given, lead: JsonObject) => JsonObject;

export const OPEN = { state: 'opened' };

const MR_COLUMNS =
  'iid references.full title state draft detailed_merge_status author.username reviewers.username target_branch updated_at';
const ISSUE_COLUMNS = 'iid references.full title state labels assignees.username milestone.title due_date updated_at';

/** The merges of the period. Before 19.3 GitLab cannot filter by the time of the merge, so that is done here. */
export function merges(action: string, filters: Filters, sumUp: (rows: JsonObject[]) => JsonObject = listOf): Section {
  return {
    title: 'Merged in the period',
    action,
    params: (given, lead) => ({
      ...filters(given, lead),
      state: 'merged',
      updated_after: given.since,
      fields: ['created_at', 'merged_at'],
    }),
    gathers: 'merge_requests',
    shape(data, _, { since = '' }) {
      const rows = rowsOf(data, 'merge_requests').filter(
        ({ merged_at }) => Date.parse(String(merged_at)) >= Date.parse(since),
      );
      return { merged: rows.length, ...sumUp(rows) };
    },
  };
}

function listOf(rows: JsonObject[]): JsonObject {
  return columns('merge_requests', 'iid references.full title author.username merged_at')({ merge_requests: rows });
}

export const inProject: Filters = ({ project_id }) => ({ project_id });
export const inGroup: Filters = ({ group_id }) => ({ group_id });

/** A section whose action takes the prompt's project. */
export function ofProject(title: string, action: string, filters?: Filters, shape?: Section['shape']): Section {
  return section(title, action, (given, lead) => ({ project_id: given.project_id, ...filters?.(given, lead) }), shape);
}

export function ofGroup(title: string, action: string, filters?: Filters, shape?: Section['shape']): Section {
  return section(title, action, (given, lead) => ({ group_id: given.group_id, ...filters?.(given, lead) }), shape);
}

export function paged(filters?: Filters): Filters {
  return (given, lead) => ({ ...filters?.(given, lead), ...PAGE });
}

export const mergeRequestRows = columns('merge_requests', MR_COLUMNS);
export const issueRows = columns('issues', ISSUE_COLUMNS);
export const memberRows = columns('members', 'username name state role expires_at');

export function mergeRequests(title: string, filters: Filters): Section {
  return ofProject(title, 'merge_request.list', paged(filters), mergeRequestRows);
}

export function issues(title: string, filters: Filters): Section {
  return ofProject(title, 'issue.list', paged(filters), issueRows);
}

export const project = ofProject(
  'The project',
  'project.get',
  undefined,
  only('id path_with_namespace default_branch'),
);

export function latestPipeline(title: string): Section {
  return ofProject(title, 'pipeline.latest', ({ branch }) => ({ ref: branch, or_earlier: true }));
}

export const dashboard = ofProject('Open merge requests', 'merge_request.dashboard');
