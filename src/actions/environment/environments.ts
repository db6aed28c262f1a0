import { choice, flag, inProject, rest, text } from '../../core/action/index.js';
import { DEPLOYMENT_TIERS, type Environment, environmentRow, environmentView } from '../entities/environment.js';
import { environmentParam } from '../params/by-name.js';

const one = { ...inProject, environment_id: environmentParam.required() };

const attributes = {
  description: text().keepingEmpty().needing({ version: '17.5' }),
  external_url: text().keepingEmpty(),
  tier: choice(DEPLOYMENT_TIERS),
};

export const environmentActions = [
  rest({
    id: 'environment.list',
    kind: 'read',
    description: "List a project's environments, such as production, staging and review apps.",
    keywords: 'where deployed',
    route: 'GET /projects/:project_id/environments',
    params: {
      ...inProject,
      name: text('Exact name'),
      search: text('Part of the name; at least 3 characters'),
      states: choice(['available', 'stopping', 'stopped']),
    },
    atMostOne: [['name', 'search']],
    list: 'environments',
    show: environmentRow,
  }),
  rest({
    id: 'environment.get',
    kind: 'read',
    description: 'Get an environment, with what was last deployed to it.',
    keywords: 'live running version production staging deployed currently',
    route: 'GET /projects/:project_id/environments/:environment_id',
    params: one,
    show: environmentView,
  }),
  rest({
    id: 'environment.create',
    kind: 'write',
    description: 'Create an environment to deploy to.',
    keywords: 'new',
    route: 'POST /projects/:project_id/environments',
    params: { ...inProject, name: text().required(), ...attributes },
    show: environmentRow,
  }),
  rest({
    id: 'environment.update',
    kind: 'write',
    description: "Change an environment's URL, tier or description. GitLab cannot rename one.",
    keywords: 'point external address',
    route: 'PUT /projects/:project_id/environments/:environment_id',
    params: { ...one, ...attributes },
    atLeastOne: [Object.keys(attributes)],
    show: environmentRow,
  }),
  rest({
    id: 'environment.stop',
    kind: 'destructive',
    description: 'Stop an environment, running its on_stop job.',
    keywords: 'shut tear down review app teardown',
    route: 'POST /projects/:project_id/environments/:environment_id/stop',
    params: { ...one, force: flag('Skip the on_stop job') },
    reshape(environment: Environment | undefined, _input, call) {
      if (environment?.state !== 'stopped')
        call.note('It has not stopped yet: that waits for its on_stop job. Check later with environment.get.');
      return environment;
    },
    show: environmentRow,
  }),
  rest({
    id: 'environment.delete',
    kind: 'destructive',
    description: 'Delete an environment. It must be stopped first.',
    keywords: 'old stopped',
    route: 'DELETE /projects/:project_id/environments/:environment_id',
    params: one,
    explain: { 403: () => 'It must be stopped first, with environment.stop, and your role must allow deleting it.' },
  }),
];
