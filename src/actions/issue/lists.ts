import { choice, flag, inGroup, inProject, integer, list } from '../../core/input/params.js';
import { rest } from '../../core/rest.js';
import { commonFilters, sameUserTwice, stateFilter, widenScope } from '../shared/issuable-params.js';
import { acrossProjects, issueRowView } from '../shared/views.js';

export const issueType = choice(['issue', 'incident', 'test_case', 'task']);

const scope = choice(['created_by_me', 'assigned_to_me', 'all']);
const ownScope = { scope: scope.described('Default created_by_me, or all if a person is named') };

const filters = { ...commonFilters, scope, confidential: flag(), iids: list(integer()) };

const listParams = {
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
  ]),
  sort: choice(['asc', 'desc']),
};

const lists = { list: 'issues', atMostOne: sameUserTwice, show: acrossProjects(issueRowView) };
const counts = { keywords: 'statistics how many number total tickets', atMostOne: sameUserTwice };

export default [
  rest({
    ...lists,
    id: 'issue.list',
    description: "List a project's issues, filtered by state, label, assignee, milestone or text.",
    keywords: 'open bugs tickets backlog find',
    route: 'GET /projects/:project_id/issues',
    params: { ...inProject, ...listParams },
    show: issueRowView,
  }),
  rest({
    ...lists,
    id: 'issue.list_group',
    description: 'List the issues of all projects in a group.',
    keywords: 'open bugs tickets organization',
    route: 'GET /groups/:group_id/issues',
    params: { ...inGroup, ...listParams },
  }),
  rest({
    ...lists,
    id: 'issue.list_all',
    description: 'List issues across all projects: those that you created, those assigned to you, or all.',
    keywords: 'my mine me everywhere tickets',
    route: 'GET /issues',
    params: { ...listParams, ...ownScope },
    prepare: widenScope,
  }),
  rest({
    ...counts,
    id: 'issue.statistics_get_project',
    tool: 'gitlab_get_project_issue_statistics',
    description: "Count a project's open and closed issues.",
    route: 'GET /projects/:project_id/issues_statistics',
    params: { ...inProject, ...filters },
  }),
  rest({
    ...counts,
    id: 'issue.statistics_get_group',
    tool: 'gitlab_get_group_issue_statistics',
    description: "Count a group's open and closed issues.",
    route: 'GET /groups/:group_id/issues_statistics',
    params: { ...inGroup, ...filters },
  }),
  rest({
    ...counts,
    id: 'issue.statistics_get',
    tool: 'gitlab_get_issue_statistics',
    description: 'Count open and closed issues across all projects.',
    route: 'GET /issues_statistics',
    params: { ...filters, ...ownScope },
    prepare: widenScope,
  }),
];
