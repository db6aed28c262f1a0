import { fields, inProject, rest, text } from '../../core/action/index.js';

const needs = { tier: 'Premium', role: 'administrator' } as const;
const show = fields('name project_id');
const one = { name: text().escapingDots().required() };

export default [
  rest({
    id: 'project_alias.list',
    tool: 'gitlab_list_project_aliases',
    kind: 'read',
    needs,
    description: "List the instance's project aliases: other names under which Git finds a repository.",
    keywords: 'short names',
    route: 'GET /project_aliases',
    params: {},
    list: 'aliases',
    show,
  }),
  rest({
    id: 'project_alias.get',
    tool: 'gitlab_get_project_alias',
    kind: 'read',
    needs,
    description: 'Get which project an alias stands for.',
    route: 'GET /project_aliases/:name',
    params: one,
    show,
  }),
  rest({
    id: 'project_alias.create',
    tool: 'gitlab_create_project_alias',
    kind: 'write',
    needs,
    description: 'Give a project an alias, so that Git can clone it under that name too.',
    keywords: 'add short legacy url',
    route: 'POST /project_aliases',
    params: { ...inProject, ...one },
    show,
  }),
  rest({
    id: 'project_alias.delete',
    tool: 'gitlab_delete_project_alias',
    kind: 'destructive',
    needs,
    description: 'Delete a project alias. Clones that use it stop working.',
    keywords: 'remove',
    route: 'DELETE /project_aliases/:name',
    params: one,
  }),
];
