// Runner controllers are services that admit or reject jobs before a runner gets them.
import { choice, fields, rest, text } from '../../core/action/index.js';
import { returnsToken } from '../families/credentials.js';
import { requiredId } from '../params/id.js';

const CONTROLLERS = '/runner_controllers';
const CONTROLLER = `${CONTROLLERS}/:controller_id`;
const TOKEN = `${CONTROLLER}/tokens/:token_id`;

const one = { controller_id: requiredId };
const oneToken = { ...one, token_id: requiredId };
const settings = {
  description: text().keepingEmpty(),
  state: choice(['disabled', 'enabled', 'dry_run'], 'dry_run: its decisions are logged, not enforced'),
};

const controllerView = fields('id description state created_at');
const tokenView = fields('id description created_at last_used_at');

const named = (name: string, version: `${number}.${number}` = '18.9') =>
  ({ id: `runner.controller_${name}`, needs: { tier: 'Ultimate', role: 'administrator', version } }) as const;

export const controllerActions = [
  rest({
    ...named('list'),
    kind: 'read',
    description: 'List the runner controllers, which admit or reject CI jobs before a runner gets them.',
    keywords: 'admission job router',
    route: `GET ${CONTROLLERS}`,
    params: {},
    list: 'controllers',
    show: controllerView,
  }),
  rest({
    ...named('get'),
    kind: 'read',
    description: 'Get one runner controller, and whether it is connected.',
    route: `GET ${CONTROLLER}`,
    params: one,
    show: [...controllerView, 'connected'],
  }),
  rest({
    ...named('create'),
    kind: 'write',
    description: 'Register a runner controller for admission control of CI jobs. By default it is disabled.',
    route: `POST ${CONTROLLERS}`,
    params: settings,
    show: controllerView,
  }),
  rest({
    ...named('update'),
    kind: 'write',
    description: 'Enable or disable a runner controller, put it in dry run, or change its description.',
    route: `PUT ${CONTROLLER}`,
    params: { ...one, ...settings },
    atLeastOne: [['description', 'state']],
    show: controllerView,
  }),
  rest({
    ...named('delete'),
    kind: 'destructive',
    description: 'Delete a runner controller, with its tokens and scopes.',
    route: `DELETE ${CONTROLLER}`,
    params: one,
  }),
  rest({
    ...named('scope_list'),
    kind: 'read',
    description: "List a runner controller's scopes: the whole instance, or the runners whose jobs it judges.",
    route: `GET ${CONTROLLER}/scopes`,
    params: one,
  }),
  rest({
    ...named('scope_add_instance'),
    kind: 'write',
    description: 'Have a runner controller judge the jobs of every runner on the instance.',
    route: `POST ${CONTROLLER}/scopes/instance`,
    params: one,
  }),
  rest({
    ...named('scope_remove_instance'),
    kind: 'destructive',
    description: "Remove a runner controller's instance-wide scope.",
    route: `DELETE ${CONTROLLER}/scopes/instance`,
    params: one,
  }),
  rest({
    ...named('scope_add_runner', '18.10'),
    kind: 'write',
    description: 'Have a runner controller judge the jobs of one instance runner.',
    route: `POST ${CONTROLLER}/scopes/runners/:runner_id`,
    params: { ...one, runner_id: requiredId },
  }),
  rest({
    ...named('scope_remove_runner', '18.10'),
    kind: 'destructive',
    description: "Take one runner out of a runner controller's scope.",
    route: `DELETE ${CONTROLLER}/scopes/runners/:runner_id`,
    params: { ...one, runner_id: requiredId },
  }),
  rest({
    ...named('token_list'),
    kind: 'read',
    description: "List a runner controller's active tokens, without their values.",
    route: `GET ${CONTROLLER}/tokens`,
    params: one,
    list: 'tokens',
    show: tokenView,
  }),
  rest({
    ...named('token_get'),
    kind: 'read',
    description: 'Get one token of a runner controller, without its value.',
    route: `GET ${TOKEN}`,
    params: oneToken,
    show: tokenView,
  }),
  rest({
    ...named('token_create'),
    ...returnsToken,
    kind: 'write',
    description: 'Create a token for a runner controller. Only this shows its value.',
    route: `POST ${CONTROLLER}/tokens`,
    params: { controller_id: requiredId.granting('create a controller token'), description: text() },
    show: [...tokenView, 'token'],
  }),
  rest({
    ...named('token_rotate'),
    ...returnsToken,
    kind: 'destructive',
    description: "Rotate a runner controller's token: the old value stops working, and only this shows the new one.",
    route: `POST ${TOKEN}/rotate`,
    params: { ...one, token_id: requiredId.granting(`end that token at once, and show a new one`) },
    show: [...tokenView, 'token'],
  }),
  rest({
    ...named('token_revoke'),
    kind: 'destructive',
    description: "Revoke a runner controller's token.",
    route: `DELETE ${TOKEN}`,
    params: oneToken,
  }),
];
