import { countedBy, essential, type Report, section, type Section } from '../report.js';
import { eventsByDay, rowsOf } from '../shapes.js';
import {
  type Filters,
  issueRows,
  issues,
  mergeRequestRows,
  mergeRequests,
  merges,
  ofProject,
  OPEN,
  paged,
  project,
} from './common.js';

const authored: Filters = ({ username }) => ({ ...OPEN, author_username: username });
const assigned: Filters = ({ username }) => ({ ...OPEN, assignee_username: username });
const reviewing: Filters = ({ username }) => ({ ...OPEN, reviewer_username: username });

/** Without the scope, GitLab gives only what the caller created. */
function everywhere(title: string, filters: Filters): Section {
  return section(
    title,
    'merge_request.list_global',
    paged((given, lead) => ({ scope: 'all', ...filters(given, lead) })),
    mergeRequestRows,
  );
}

const openWork = [
  essential(mergeRequests('Their open merge requests', authored)),
  mergeRequests('Reviews asked of them', reviewing),
  issues('Their open issues', assigned),
];

const activity = section(
  'Their events, in all projects',
  'user.contribution_events',
  // More moments than this would not fit in a result.
  ({ username, eve }) => ({ user_id: username, after: eve, ...countedBy('action_name', 'created_at'), max_rows: 400 }),
  eventsByDay,
);

const period: Report['sections'] = [
  merges('merge_request.list_global', ({ username }) => ({ scope: 'all', author_username: username })),
  everywhere('Reviews asked of them', reviewing),
  activity,
];

export default [
  {
    name: 'daily_standup',
    description: "Draft a standup from yesterday's and today's work in a project",
    takes: 'project_id* username=me',
    task: "Draft this person's standup for this project in three short parts: done since yesterday, next, and blocked.",
    sections: [
      project,
      section(
        'What they did',
        'user.contribution_events',
        paged(({ username, eve }) => ({ user_id: username, after: eve })),
        (data, { id }) => ({ events: rowsOf(data, 'events').filter(({ project_id }) => project_id === id) }),
      ),
      ...openWork,
      section('What needs their attention, in all projects', 'user.inbox', ({ username }) =>
        username === 'me' ? {} : undefined,
      ),
    ],
  },
  {
    name: 'team_member_workload',
    description: 'Tell how much one person has on in a project',
    takes: 'project_id* username* days=7',
    task: 'Tell how much this person has on in this project, what they finished in the period, and what could be handed over.',
    sections: [
      merges('merge_request.list', ({ project_id, username }) => ({ project_id, author_username: username })),
      ...openWork,
    ],
  },
  {
    name: 'user_stats',
    description: "Count one person's work in a project, with a chart of their activity",
    takes: 'project_id* username=me days=30',
    task: "Give this person's figures for the period in a table, and chart their events by day.",
    sections: [
      ofProject('Their merge requests that changed', 'merge_request.list', ({ username, since }) => ({
        state: 'all',
        author_username: username,
        updated_after: since,
        ...countedBy('state'),
      })),
      ofProject('Those that they review', 'merge_request.list', ({ username, since }) => ({
        state: 'all',
        reviewer_username: username,
        updated_after: since,
        ...countedBy('state'),
      })),
      ofProject('Their issues that changed', 'issue.statistics_get_project', ({ username, since }) => ({
        assignee_username: username,
        updated_after: since,
      })),
      activity,
    ],
  },
  {
    name: 'my_open_mrs',
    description: 'List the open merge requests that you wrote or are assigned to',
    takes: 'username=me',
    task: 'List these open merge requests by project, each once, with the next step for each.',
    sections: [everywhere('Written by them', authored), everywhere('Assigned to them', assigned)],
  },
  {
    name: 'my_pending_reviews',
    description: 'List the merge requests that wait for your review',
    takes: 'username=me',
    task: 'Put these merge requests in the order in which to review them: the longest waiting first, and drafts last.',
    sections: [everywhere('Reviews asked of them', reviewing)],
  },
  {
    name: 'my_issues',
    description: 'List the issues that are assigned to you',
    takes: 'username=me state=opened',
    task: 'List these issues by project, the most urgent first, and mark the open ones that are overdue.',
    sections: [
      section(
        'Assigned issues',
        'issue.list_all',
        paged(({ username, state }) => ({ scope: 'all', assignee_username: username, state })),
        issueRows,
      ),
    ],
  },
  {
    name: 'my_activity_summary',
    description: 'Summarize what you did lately',
    takes: 'username=me days=7',
    task: 'Summarize this work of the period in the first person: what was merged, what is under review, and how the activity was spread.',
    sections: period,
  },
  {
    name: 'user_activity_report',
    description: "Report one person's recent work, for their manager",
    takes: 'username* days=7',
    task: "Report this person's work of the period for their manager: what was merged, what they review, and how the activity was spread. Keep to the facts: GitLab sees only a part of anyone's work.",
    sections: period,
  },
] satisfies Report[];
