// A runner signs in with an authentication token of its own. A registration token is the old way to get one.
import {
  type Action,
  type ActionInfo,
  defineAction,
  fields,
  inGroup,
  inProject,
  objectIn,
  type Params,
  requestFor,
  rest,
  text,
} from '../../core/action/index.js';
import { newRunnerView } from '../entities/runner.js';
import { returnsToken } from '../families/credentials.js';
import { requiredId } from '../params/id.js';
import { runnerSettings } from '../params/runner.js';

/** A runner gets the token of each job that it takes, and so reaches what the job's user does. */
const issuing = { ...returnsToken, reach: 'instance', show: fields('token token_expires_at') } as const;

const ownToken = text("The runner's authentication token").secret().required();
const wrongToken = { 403: () => 'GitLab knows no runner by that token. It may have been reset, or have expired.' };

const RESETS = `stop the runner until its config.toml has the new token, and show that token`;
const REPLACES = `end the old registration token, and show a new one`;

const unregistering = { kind: 'destructive', route: 'DELETE /runners', params: { token: ownToken } } as const;

const discovery = {
  kind: 'read',
  route: 'GET /runners/router/discovery',
  params: { token: ownToken.matching(/^[!-~]+$/, 'have no spaces or line breaks').notSent() },
} as const;

function registrationReset(
  owner: 'project' | 'group' | 'instance',
  route: `/${string}`,
  params: Params,
  role: NonNullable<ActionInfo['needs']>['role'],
): Action {
  return rest({
    ...issuing,
    id: `runner.reset_${owner}_reg_token`,
    knownAs: `reset_${owner}_registration_token`,
    kind: 'destructive',
    description: `Reset the ${owner}'s runner registration token, and show the new one. Registered runners keep working.`,
    keywords: 'rotate regenerate',
    needs: { role },
    grantsAccess: true,
    route: `POST ${route}/reset_registration_token`,
    params,
    reshape(body: { token?: string | null } | undefined) {
      if (body?.token) return body;
      return {
        message:
          'It was reset, but registration tokens are turned off here, so GitLab shows none. user.create_runner needs none.',
      };
    },
  });
}

export const runnerTokenActions = [
  rest({
    ...issuing,
    id: 'runner.register',
    kind: 'write',
    description: 'Register a runner with a registration token, the old way. Without one, use user.create_runner.',
    uses: ['user.create_runner'],
    route: 'POST /runners',
    params: {
      token: text('The registration token').secret().required().granting('create a runner with a token of its own'),
      ...runnerSettings,
    },
    explain: {
      403: () => 'The registration token may be wrong, or have been reset.',
      410: () => 'Registration tokens are turned off here. Use user.create_runner.',
    },
    show: newRunnerView,
  }),
  rest({
    id: 'runner.verify',
    // GitLab takes it as a sign of life from the runner, and records a manager for it.
    kind: 'write',
    description:
      "Check that a runner's authentication token is valid, and get its id. The runner then counts as online.",
    keywords: 'works',
    route: 'POST /runners/verify',
    params: { token: ownToken, system_id: text("From the machine's .runner_system_id").repliedAs(null) },
    explain: wrongToken,
    show: fields('id token_expires_at'),
  }),
  defineAction({
    id: 'runner.delete_by_token',
    kind: unregistering.kind,
    description: 'Delete a runner for good, by its authentication token.',
    keywords: 'unregister',
    uses: ['runner.remove'],
    rest: { route: unregistering.route },
    params: unregistering.params,
    async run({ token }, call) {
      // In the query, where a DELETE's parameters usually go, a proxy would log it.
      await call.gitlab.request({ ...requestFor(unregistering, {}), json: { token } });
      return { status: 'success', message: 'Deleted.' };
    },
  }),
  rest({
    ...issuing,
    id: 'runner.reset_token',
    kind: 'destructive',
    description: "Reset a runner's authentication token, by its id. The runner stops until it is given the new one.",
    keywords: 'rotate regenerate leaked',
    route: 'POST /runners/:runner_id/reset_authentication_token',
    params: { runner_id: requiredId.granting(RESETS) },
  }),
  rest({
    ...issuing,
    id: 'runner.reset_token_by_token',
    kind: 'destructive',
    description: "Reset a runner's authentication token, given the present token in place of an id.",
    uses: ['runner.reset_token'],
    route: 'POST /runners/reset_authentication_token',
    params: { token: ownToken.granting(RESETS) },
    explain: wrongToken,
  }),
  defineAction({
    id: 'runner.router_discovery',
    kind: discovery.kind,
    description: "Get the job router's URL for a runner, given its authentication token.",
    needs: { version: '18.7' },
    rest: { route: discovery.route },
    params: discovery.params,
    run: async ({ token }, call) =>
      objectIn(await call.gitlab.request({ ...requestFor(discovery, {}), runnerToken: token })),
  }),
  registrationReset(
    'project',
    '/projects/:project_id/runners',
    { project_id: inProject.project_id.granting(REPLACES) },
    'Maintainer',
  ),
  registrationReset('group', '/groups/:group_id/runners', { group_id: inGroup.group_id.granting(REPLACES) }, 'Owner'),
  registrationReset('instance', '/runners', {}, 'administrator'),
];
