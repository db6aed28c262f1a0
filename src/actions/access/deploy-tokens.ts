import { type Action, type ActionInfo, choice, fields, flag, list, rest, text } from '../../core/action/index.js';
import { type Container, GROUP, PROJECT } from '../families/containers.js';
import { returnsToken } from '../families/credentials.js';
import { requiredId } from '../params/id.js';
import { expiryTime } from '../params/time.js';

const deployTokenView = fields('id name username scopes expires_at revoked expired');

const scope = choice([
  'read_repository',
  'read_registry',
  'write_registry',
  'read_package_registry',
  'write_package_registry',
  'read_virtual_registry',
  'write_virtual_registry',
]);

const listing = { kind: 'read', list: 'deploy_tokens', show: deployTokenView } as const;
const filters = { active: flag('Only true filters') };

function actionsOf({ noun, route, params, managerRole }: Container): Action[] {
  const named = (verb: string): Pick<ActionInfo, 'id' | 'tool'> => ({
    id: `access.deploy_token_${verb}_${noun}`,
    tool: `gitlab_deploy_token_${verb}_${noun}`,
  });
  const one = { ...params, deploy_token_id: requiredId };
  const reader = { role: 'Maintainer' } as const;
  const writer = { role: managerRole } as const;
  return [
    rest({
      ...named('list'),
      ...listing,
      description: `List a ${noun}'s deploy tokens, without their values.`,
      needs: reader,
      route: `GET ${route}/deploy_tokens`,
      params: { ...params, ...filters },
    }),
    rest({
      ...named('get'),
      kind: 'read',
      description: `Get one deploy token of a ${noun}, without its value.`,
      needs: reader,
      route: `GET ${route}/deploy_tokens/:deploy_token_id`,
      params: one,
      show: deployTokenView,
    }),
    rest({
      ...named('create'),
      ...returnsToken,
      kind: 'write',
      description: `Create a deploy token, a login for cloning a ${noun} or using its registries. Only this shows its value.`,
      keywords: 'generate docker pull images packages kubernetes credentials',
      needs: writer,
      route: `POST ${route}/deploy_tokens`,
      params: {
        ...params,
        name: text('CI jobs get the one named gitlab-deploy-token').required().granting('create a deploy token'),
        scopes: list(scope)
          .required()
          .confirming((scopes) => `give it the scopes ${scopes.join(', ')}`),
        expires_at: expiryTime.described('YYYY-MM-DD or ISO 8601; by default never'),
        username: text('The login; by default made up'),
      },
      show: [...deployTokenView, 'token'],
    }),
    rest({
      ...named('delete'),
      kind: 'destructive',
      description: `Delete a ${noun}'s deploy token, so that it stops working.`,
      keywords: 'revoke remove',
      needs: writer,
      route: `DELETE ${route}/deploy_tokens/:deploy_token_id`,
      params: one,
    }),
  ];
}

export const deployTokenActions = [
  ...actionsOf(PROJECT),
  ...actionsOf(GROUP),
  rest({
    ...listing,
    id: 'access.deploy_token_list_all',
    tool: 'gitlab_deploy_token_list_all',
    description: 'List every deploy token on the instance, without their values.',
    needs: { role: 'administrator' },
    route: 'GET /deploy_tokens',
    params: filters,
  }),
];
