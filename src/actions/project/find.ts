import { fields, flag, inProject, integer, isObject, type JsonObject, rest, text } from '../../core/action/index.js';
import { userAsNamed, withUserInPath } from '../params/lookups.js';
import { activeSince, projectFilters } from '../params/namespace.js';
import { projectRowView, projectView } from '../entities/project.js';
import { userRowView } from '../entities/user.js';
import { pastTime } from '../params/time.js';

const projects = { list: 'projects', show: projectRowView };

export const findActions = [
  rest({
    id: 'project.get',
    everyday: true,
    secrets: ['runners_token'],
    kind: 'read',
    description: "Get a project's details: default branch, visibility, clone URLs and merge settings.",
    keywords: 'repository info about size default settings id path public private internal archived',
    route: 'GET /projects/:project_id',
    params: { ...inProject, statistics: flag('Storage sizes'), license: flag(), with_custom_attributes: flag() },
    show: [
      ...projectView,
      ...fields(`
        topics ssh_url_to_repo http_url_to_repo star_count forks_count open_issues_count merge_method squash_option
        only_allow_merge_if_pipeline_succeeds only_allow_merge_if_all_discussions_are_resolved
        permissions.project_access.access_level permissions.group_access.access_level
        forked_from_project.path_with_namespace statistics license.name custom_attributes`),
    ],
  }),
  rest({
    ...projects,
    id: 'project.list',
    everyday: true,
    kind: 'read',
    description: 'List the projects that you can see, public ones too. For your own, pass membership: true.',
    keywords: 'my repositories starred',
    route: 'GET /projects',
    reach: 'mixed',
    params: {
      membership: flag('Only those that you are a member of'),
      ...projectFilters,
      search_namespaces: flag("Also match search against the groups' paths"),
      last_activity_after: pastTime('ISO 8601'),
      last_activity_before: pastTime('ISO 8601'),
      id_after: integer(),
      id_before: integer(),
      with_programming_language: text(),
      active: activeSince('18.0'),
      include_hidden: flag().needing({ version: '16.6', tier: 'Premium' }),
      include_pending_delete: flag().needing({ version: '16.6' }),
      statistics: flag('Storage sizes'),
    },
    paging: 'keyset',
    // GitLab has keyset pages in the order of ids only, and its default order is another.
    prepare: (input: JsonObject) =>
      input.pagination === 'keyset' || input.page_token ? { order_by: input.order_by ?? 'id' } : {},
  }),
  rest({
    ...projects,
    id: 'project.list_user_projects',
    kind: 'read',
    description: "List the projects in a user's personal namespace.",
    keywords: 'repositories owned by someone',
    route: 'GET /users/:user_id/projects',
    reach: 'mixed',
    params: { user_id: userAsNamed.required(), ...projectFilters },
    prepare: withUserInPath,
  }),
  rest({
    ...projects,
    id: 'project.list_forks',
    kind: 'read',
    description: "List a project's forks.",
    keywords: 'who forked',
    route: 'GET /projects/:project_id/forks',
    params: { ...inProject, ...projectFilters },
  }),
  rest({
    id: 'project.list_users',
    kind: 'read',
    description:
      'List the users of a project, for instance to choose an assignee. For their roles, use project.members.',
    keywords: 'mention assignable',
    route: 'GET /projects/:project_id/users',
    params: { ...inProject, search: text() },
    list: 'users',
    show: userRowView,
  }),
  rest({
    id: 'project.languages',
    kind: 'read',
    description: "Get a project's programming languages, in percent.",
    keywords: 'written in breakdown percentage',
    route: 'GET /projects/:project_id/languages',
    params: inProject,
    reshape: (shares) => ({
      languages: Object.entries(isObject(shares) ? shares : {}).map(([name, percentage]) => ({ name, percentage })),
    }),
  }),
];
