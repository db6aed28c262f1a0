import { inGroup, inProject, rest } from '../../core/action/index.js';
import { widenScope } from '../params/issuable.js';
import {
  groupIssues,
  inArchivedToo,
  issueFilters,
  issueListing,
  issueListParams,
  issueScope,
  rivalIssueFilters,
} from '../params/issue-lists.js';
import { issueRowView } from '../entities/issue.js';

const ownScope = { scope: issueScope.described('Default created_by_me, or all if a person is named') };
const counts = { keywords: 'statistics how many number total tickets', atMostOne: rivalIssueFilters };

export default [
  rest({
    ...issueListing,
    id: 'issue.list',
    everyday: true,
    kind: 'read',
    description: "List a project's issues, filtered by state, label, assignee, milestone or text.",
    keywords: 'open bugs tickets backlog find closed labelled assigned unassigned',
    route: 'GET /projects/:project_id/issues',
    params: { ...inProject, ...issueListParams },
    show: issueRowView,
  }),
  rest({ ...groupIssues, id: 'issue.list_group' }),
  rest({
    ...issueListing,
    id: 'issue.list_all',
    knownAs: 'list_everywhere',
    kind: 'read',
    description: 'List issues across all projects: those that you created, those assigned to you, or all.',
    keywords: 'my mine me everywhere tickets open',
    route: 'GET /issues',
    reach: 'mixed',
    params: { ...issueListParams, ...ownScope, ...inArchivedToo },
    prepare: widenScope,
  }),
  rest({
    ...counts,
    id: 'issue.statistics_get_project',
    tool: 'gitlab_get_project_issue_statistics',
    knownAs: 'statistics_get',
    kind: 'read',
    description: "Count a project's open and closed issues.",
    route: 'GET /projects/:project_id/issues_statistics',
    params: { ...inProject, ...issueFilters },
  }),
  rest({
    ...counts,
    id: 'issue.statistics_get_group',
    tool: 'gitlab_get_group_issue_statistics',
    kind: 'read',
    description: "Count a group's open and closed issues.",
    route: 'GET /groups/:group_id/issues_statistics',
    params: { ...inGroup, ...issueFilters },
  }),
  rest({
    ...counts,
    id: 'issue.statistics_get',
    tool: 'gitlab_get_issue_statistics',
    kind: 'read',
    description: 'Count open and closed issues across all projects.',
    route: 'GET /issues_statistics',
    params: { ...issueFilters, ...ownScope },
    prepare: widenScope,
  }),
];
