import { fields, inProject, rest, text } from '../../core/action/index.js';
import { projectRowView } from '../entities/project.js';
import { userAsNamed, withUserInPath } from '../params/lookups.js';
import { projectFilters } from '../params/namespace.js';

const ofUser = {
  kind: 'read',
  reach: 'mixed',
  prepare: withUserInPath,
  list: 'projects',
  show: projectRowView,
} as const;

const { order_by, sort, simple } = projectFilters;

export const popularityActions = [
  rest({
    id: 'project.list_starrers',
    kind: 'read',
    description: 'List who has starred a project.',
    keywords: 'stargazers who starred',
    route: 'GET /projects/:project_id/starrers',
    params: { ...inProject, search: text() },
    list: 'starrers',
    show: fields('user.id user.username user.name starred_since'),
  }),
  rest({
    ...ofUser,
    id: 'project.list_user_starred',
    description: 'List the projects that a user has starred.',
    keywords: 'favorites',
    route: 'GET /users/:user_id/starred_projects',
    params: { user_id: userAsNamed.required(), ...projectFilters },
  }),
  rest({
    ...ofUser,
    id: 'project.list_user_contributed',
    description: 'List the projects that a user has contributed to in the past year.',
    keywords: 'worked on active in',
    route: 'GET /users/:user_id/contributed_projects',
    params: { user_id: userAsNamed.required(), order_by, sort, simple },
  }),
  rest({
    id: 'project.statistics_get',
    tool: 'gitlab_get_project_statistics',
    kind: 'read',
    needs: { role: 'Reporter' },
    description:
      'Count the clones and fetches of a project over HTTP, for each of the last 30 days. For its size, use project.get.',
    keywords: 'traffic downloads pulls cloned often',
    route: 'GET /projects/:project_id/statistics',
    params: inProject,
  }),
];
