import { choice, fields, flag, inProject, queued, rest, revealParam, text } from '../../core/action/index.js';
import { idOrName } from '../params/by-name.js';
import { pipelineVariable } from '../params/ci.js';
import { CI_STATUSES } from '../entities/ci-status.js';
import { pipelineRow } from '../entities/pipeline.js';
import { pastTime } from '../params/time.js';

const SCHEDULES = '/projects/:project_id/pipeline_schedules';
const SCHEDULE = `${SCHEDULES}/:schedule_id`;

const inSchedule = {
  ...inProject,
  schedule_id: idOrName('schedule', 'pipeline_schedules', 'description', null).required(),
};
const settings = {
  description: text(),
  ref: text('Branch or tag'),
  cron: text('Such as 0 2 * * *'),
  cron_timezone: text('Such as Europe/Berlin; default: UTC'),
  active: flag(),
};

const scheduleRow = fields('id description ref cron cron_timezone active next_run_at owner.username');
const variableView = fields('key variable_type');

export const schedules = [
  rest({
    id: 'pipeline.schedule_list',
    kind: 'read',
    description: "List a project's pipeline schedules.",
    keywords: 'cron nightly scheduled',
    route: `GET ${SCHEDULES}`,
    params: { ...inProject, scope: choice(['active', 'inactive']) },
    list: 'schedules',
    show: scheduleRow,
  }),
  rest({
    id: 'pipeline.schedule_get',
    kind: 'read',
    description: 'Get one pipeline schedule, with its variables and last pipeline.',
    keywords: 'cron nightly next run when',
    route: `GET ${SCHEDULE}`,
    params: { ...inSchedule, ...revealParam },
    show: [...scheduleRow, ...fields('last_pipeline.id last_pipeline.status variables inputs')],
  }),
  rest({
    id: 'pipeline.schedule_create',
    kind: 'write',
    description: 'Schedule a pipeline to run at set times.',
    keywords: 'cron nightly weekly recurring',
    route: `POST ${SCHEDULES}`,
    params: {
      ...inProject,
      ...settings,
      description: settings.description.required(),
      ref: settings.ref.required(),
      cron: settings.cron.required(),
    },
    show: scheduleRow,
  }),
  rest({
    id: 'pipeline.schedule_update',
    kind: 'write',
    description: 'Change a pipeline schedule, or pause it with active: false.',
    keywords: 'cron nightly edit disable enable time',
    route: `PUT ${SCHEDULE}`,
    params: { ...inSchedule, ...settings },
    atLeastOne: [Object.keys(settings)],
    show: scheduleRow,
  }),
  rest({
    id: 'pipeline.schedule_delete',
    kind: 'destructive',
    description: 'Delete a pipeline schedule.',
    keywords: 'cron nightly',
    route: `DELETE ${SCHEDULE}`,
    params: inSchedule,
    show: fields('id description'),
  }),
  rest({
    id: 'pipeline.schedule_run',
    kind: 'write',
    description: 'Run a scheduled pipeline now. Its next run stays as planned.',
    keywords: 'play trigger cron nightly immediately',
    uses: ['pipeline.create'],
    route: `POST ${SCHEDULE}/play`,
    params: inSchedule,
    reshape: queued('GitLab creates the pipeline in the background. pipeline.schedule_get then shows it.'),
  }),
  rest({
    id: 'pipeline.schedule_take_ownership',
    kind: 'write',
    description: 'Become the owner of a pipeline schedule, so that it runs with your permissions.',
    keywords: 'mine claim take over left',
    route: `POST ${SCHEDULE}/take_ownership`,
    params: inSchedule,
    show: scheduleRow,
  }),
  rest({
    id: 'pipeline.schedule_list_triggered_pipelines',
    kind: 'read',
    description: 'List the pipelines that one schedule has started.',
    keywords: 'cron nightly runs history',
    route: `GET ${SCHEDULE}/pipelines`,
    params: {
      ...inSchedule,
      status: choice(CI_STATUSES).needing({ version: '18.6' }),
      created_after: pastTime('ISO 8601').needing({ version: '18.9' }),
      created_before: pastTime().needing({ version: '18.9' }),
      sort: choice(['asc', 'desc'], 'Default: asc').needing(
        { version: '18.6', instead: 'The last page has the newest.' },
        ['desc'],
      ),
    },
    list: 'pipelines',
    show: pipelineRow,
  }),
  rest({
    id: 'pipeline.schedule_create_variable',
    kind: 'write',
    description: 'Add a variable to a pipeline schedule.',
    keywords: 'pass set',
    route: `POST ${SCHEDULE}/variables`,
    params: { ...inSchedule, ...pipelineVariable },
    show: variableView,
    secrets: ['value'],
  }),
  rest({
    id: 'pipeline.schedule_edit_variable',
    kind: 'write',
    description: "Change the value of a pipeline schedule's variable.",
    keywords: 'update',
    route: `PUT ${SCHEDULE}/variables/:key`,
    params: { ...inSchedule, ...pipelineVariable },
    show: variableView,
    secrets: ['value'],
  }),
  rest({
    id: 'pipeline.schedule_delete_variable',
    kind: 'destructive',
    description: 'Remove a variable from a pipeline schedule.',
    route: `DELETE ${SCHEDULE}/variables/:key`,
    params: { ...inSchedule, key: pipelineVariable.key },
    show: variableView,
    secrets: ['value'],
  }),
];
