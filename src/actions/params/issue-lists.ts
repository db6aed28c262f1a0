// What the lists of issues have in common. The issue and group domains both list a group's.
import { choice, flag, inGroup, integer, list } from '../../core/action/index.js';
import { acrossProjects } from '../entities/project.js';
import { issueRowView } from '../entities/issue.js';
import { commonFilters, sameUserTwice, stateFilter } from './issuable.js';
import { direction } from './sorting.js';

export const issueType = choice(['issue', 'incident', 'test_case', 'task']);

export const scope = choice(['created_by_me', 'assigned_to_me', 'all']);

export const filters = { ...commonFilters, scope, confidential: flag(), iids: list(integer()) };

export const listParams = {
  state: stateFilter(),
  ...filters,
  issue_type: issueType,
  due_date: choice(['overdue', 'today', 'tomorrow', 'week', 'month', 'any', '0'], '0 for none'),
  order_by: choice([
    'created_at',
    'updated_at',
    'due_date',
    'priority',
    'popularity',
    'relative_position',
    'title',
    'label_priority',
    'milestone_due',
    'weight',
  ]).needing({ tier: 'Premium' }, ['weight']),
  sort: direction,
};

export const lists = { list: 'issues', atMostOne: sameUserTwice, show: acrossProjects(issueRowView) };

export const groupIssues = {
  ...lists,
  kind: 'read',
  description: 'List the issues of all projects in a group.',
  keywords: 'open bugs tickets organization',
  route: 'GET /groups/:group_id/issues',
  params: { ...inGroup, ...listParams },
} as const;
