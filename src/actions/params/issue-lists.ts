// What the lists of issues have in common. The issue and group domains both list a group's.
import { choice, flag, inGroup, integer, list, object, text } from '../../core/action/index.js';
import { acrossProjects } from '../entities/project.js';
import { issueRowView } from '../entities/issue.js';
import { checkFilterNames } from './empty-lists.js';
import { commonExclusions, commonFilters, rivalFilters, stateFilter } from './issuable.js';
import { userFor } from './lookups.js';
import { PREMIUM } from './needs.js';
import { direction } from './sorting.js';

export const issueType = choice(['issue', 'incident', 'test_case', 'task']);

export const issueScope = choice(['created_by_me', 'assigned_to_me', 'all']);

const iteration = {
  iteration_id: text('An id; Current, None or Any').needing(PREMIUM),
  iteration_title: text().needing(PREMIUM),
};

export const issueFilters = {
  ...commonFilters,
  milestone_id: choice(['Upcoming', 'Started', 'None', 'Any']),
  ...iteration,
  epic_id: text('An id; None or Any').needing(PREMIUM),
  weight: text('A number; None or Any').takingId().needing(PREMIUM),
  health_status: choice(['on_track', 'needs_attention', 'at_risk', 'none', 'any']).needing({ tier: 'Ultimate' }),
  scope: issueScope,
  confidential: flag(),
  iids: list(integer()),
  not: object(
    { ...commonExclusions, ...iteration, weight: integer().needing(PREMIUM), iids: list(integer()) },
    'Leave out what matches',
  ),
};

export const rivalIssueFilters = [...rivalFilters, ['milestone', 'milestone_id'], ['iteration_id', 'iteration_title']];

export const issueListParams = {
  state: stateFilter(),
  ...issueFilters,
  issue_type: issueType,
  closed_by: userFor('closed_by_id'),
  closed_by_id: integer().needing({ version: '17.6' }),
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

export const inArchivedToo = { non_archived: flag('false: also those of archived projects') };

export const issueListing = {
  list: 'issues',
  whenEmpty: checkFilterNames,
  atMostOne: rivalIssueFilters,
  show: acrossProjects(issueRowView),
};

export const groupIssues = {
  ...issueListing,
  kind: 'read',
  description: 'List the issues of all projects in a group.',
  keywords: 'open bugs tickets organization',
  route: 'GET /groups/:group_id/issues',
  params: { ...inGroup, ...issueListParams, ...inArchivedToo },
} as const;
