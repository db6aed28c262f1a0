import { fields, inProject, integer, rest, text } from '../../core/action/index.js';

const freezeView = fields('id freeze_start freeze_end cron_timezone');

const one = { ...inProject, freeze_period_id: integer().required() };

const cron = text('Cron, such as 0 23 * * 5');
const times = { freeze_start: cron, freeze_end: cron, cron_timezone: text('Such as Europe/Berlin; default UTC') };

export const freezeActions = [
  rest({
    id: 'environment.freeze_list',
    tool: 'gitlab_list_freeze_periods',
    kind: 'read',
    description: "List a project's deploy freeze periods.",
    keywords: 'code freeze window frozen upcoming',
    route: 'GET /projects/:project_id/freeze_periods',
    params: inProject,
    list: 'freeze_periods',
    show: freezeView,
  }),
  rest({
    id: 'environment.freeze_get',
    tool: 'gitlab_get_freeze_period',
    kind: 'read',
    description: 'Get one deploy freeze period.',
    route: 'GET /projects/:project_id/freeze_periods/:freeze_period_id',
    params: one,
    show: freezeView,
  }),
  rest({
    id: 'environment.freeze_create',
    tool: 'gitlab_create_freeze_period',
    kind: 'write',
    description: 'Add a deploy freeze: a recurring period in which nothing should be deployed.',
    keywords: 'block deployments weekend holiday window code freeze no deploys prevent',
    route: 'POST /projects/:project_id/freeze_periods',
    params: { ...inProject, ...times, freeze_start: cron.required(), freeze_end: cron.required() },
    show: freezeView,
  }),
  rest({
    id: 'environment.freeze_update',
    tool: 'gitlab_update_freeze_period',
    kind: 'write',
    description: 'Change when a deploy freeze period starts or ends.',
    keywords: 'extend shorten move window',
    route: 'PUT /projects/:project_id/freeze_periods/:freeze_period_id',
    params: { ...one, ...times },
    atLeastOne: [Object.keys(times)],
    show: freezeView,
  }),
  rest({
    id: 'environment.freeze_delete',
    tool: 'gitlab_delete_freeze_period',
    kind: 'destructive',
    description: 'Delete a deploy freeze period.',
    keywords: 'lift unfreeze',
    route: 'DELETE /projects/:project_id/freeze_periods/:freeze_period_id',
    params: one,
  }),
];
