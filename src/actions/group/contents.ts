import { fields, flag, inGroup, rest } from '../../core/action/index.js';
import { groupIssues } from '../params/issue-lists.js';
import { activeSince, groupFilters, projectFilters } from '../params/namespace.js';
import { direction } from '../params/sorting.js';
import { groupRowView } from '../entities/group.js';
import { projectRowView } from '../entities/project.js';

export const contentActions = [
  rest({
    id: 'group.projects',
    everyday: true,
    kind: 'read',
    description: 'List the projects in a group.',
    keywords: 'repositories organization nested subgroups under belong',
    route: 'GET /groups/:group_id/projects',
    params: {
      ...inGroup,
      ...projectFilters,
      active: activeSince('18.8'),
      include_subgroups: flag(),
      include_ancestor_groups: flag(),
      with_shared: flag('Also projects shared with the group; default true'),
    },
    list: 'projects',
    show: projectRowView,
  }),
  rest({
    id: 'group.subgroups',
    tool: 'gitlab_subgroups_list',
    kind: 'read',
    description: "List a group's direct subgroups.",
    keywords: 'child nested groups under',
    route: 'GET /groups/:group_id/subgroups',
    params: { ...inGroup, ...groupFilters },
    list: 'groups',
    show: groupRowView,
  }),
  rest({ ...groupIssues, id: 'group.issues', tool: 'gitlab_issue_list_group', uses: ['issue.list_group'] }),
  rest({
    id: 'group.release_list',
    kind: 'read',
    description: "List the releases of all of a group's projects.",
    keywords: 'across',
    route: 'GET /groups/:group_id/releases',
    params: { ...inGroup, simple: flag('Faster; fewer fields'), sort: direction },
    list: 'releases',
    show: fields('tag_name name released_at _links.self'),
  }),
];
