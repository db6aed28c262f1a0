import { choice, date, fields, inProject, rest } from '../../core/action/index.js';
import { direction } from '../params/sorting.js';

export const eventRow = fields(`
  created_at action_name target_type target_iid target_title author_username project_id note.noteable_type
  note.noteable_iid push_data.ref push_data.commit_count push_data.commit_title`);

const ACTIONS = fields(
  'created updated closed reopened pushed commented merged joined left destroyed expired approved',
);

/** The rows' `action_name` has other words than the filter, and for a word that it lacks GitLab lists everything. */
const SHOWN_AS = new Map([
  ['opened', 'created'],
  ['accepted', 'merged'],
  ['pushed to', 'pushed'],
  ['pushed new', 'pushed'],
  ['commented on', 'commented'],
]);

export const eventFilters = {
  action: choice(ACTIONS).reading((word) => SHOWN_AS.get(word.trim().toLowerCase()) ?? word),
  target_type: choice(
    ['issue', 'milestone', 'merge_request', 'note', 'project', 'snippet', 'user', 'wiki', 'design'],
    'issue leaves out tasks',
  ).needing({ version: '18.6' }, ['project']),
  after: date('YYYY-MM-DD; that day is left out'),
  before: date('YYYY-MM-DD; that day is left out'),
  sort: direction,
};

export const eventActions = [
  rest({
    id: 'user.event_list_contributions',
    tool: 'gitlab_user_contribution_event_list',
    knownAs: 'event_list',
    kind: 'read',
    description: 'List your own recent activity: pushes, comments, approvals, and what you opened or closed.',
    keywords: 'my contributions events what did I do worked standup done yesterday',
    route: 'GET /events',
    reach: 'mixed',
    params: { ...eventFilters, scope: choice(['all'], "Everyone's activity in your projects") },
    list: 'events',
    show: eventRow,
  }),
  rest({
    id: 'user.event_list_project',
    tool: 'gitlab_project_event_list',
    kind: 'read',
    description: "List a project's recent activity: who pushed, commented, opened or merged what.",
    keywords: 'events feed happened',
    route: 'GET /projects/:project_id/events',
    params: { ...inProject, ...eventFilters },
    list: 'events',
    show: eventRow,
  }),
];
