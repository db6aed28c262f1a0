import { choice, date, fields, rest } from '../../core/action/index.js';
import { userParam } from '../params/lookups.js';
import { eventFilters, eventRow } from './events.js';

const oneUser = { user_id: userParam.required() };

export const activityActions = [
  rest({
    id: 'user.contribution_events',
    tool: 'gitlab_list_user_contribution_events',
    kind: 'read',
    description: "List another user's recent activity: pushes, comments, approvals, and what they opened or closed.",
    keywords: 'what has someone been working on colleague up to did lately',
    route: 'GET /users/:user_id/events',
    reach: 'mixed',
    params: { ...oneUser, ...eventFilters },
    list: 'events',
    show: eventRow,
  }),
  rest({
    id: 'user.activities',
    tool: 'gitlab_get_user_activities',
    kind: 'read',
    description: 'List the day on which each user was last active, longest ago first.',
    keywords: 'inactive dormant last seen login',
    route: 'GET /user/activities',
    params: { from: date('YYYY-MM-DD; leaves out those idle since before. Default: six months ago') },
    list: 'users',
    show: fields('username last_activity_on'),
  }),
  rest({
    id: 'user.memberships',
    tool: 'gitlab_get_user_memberships',
    kind: 'read',
    description: 'List the projects and groups of which a user is a direct member, with their roles.',
    keywords: 'access review belongs has access to',
    needs: { role: 'administrator' },
    route: 'GET /users/:user_id/memberships',
    params: {
      ...oneUser,
      type: choice(['Project', 'Namespace'], 'Namespace: groups').reading((type) =>
        /^groups?$/i.test(type) ? 'Namespace' : type,
      ),
    },
    list: 'memberships',
    show: fields('source_type source_id source_name access_level'),
  }),
  rest({
    id: 'user.associations_count',
    tool: 'gitlab_get_user_associations_count',
    kind: 'read',
    description:
      "Count a user's groups, projects, issues and merge requests: your own, or anyone's as an administrator.",
    keywords: 'owns before deleting',
    route: 'GET /users/:user_id/associations_count',
    params: oneUser,
    show: fields('groups_count projects_count issues_count merge_requests_count'),
  }),
];
