import { type Action, integer, rest } from '../../core/action/index.js';
import { type Container, GROUP, PROJECT } from '../families/containers.js';
import { requireOwnToken } from '../families/credentials.js';
import {
  tokenCreate,
  tokenFilters,
  tokenGet,
  type TokenHolder,
  tokenList,
  tokenRevoke,
  tokenRotate,
  tokenRotateSelf,
  tokenState,
} from '../families/tokens.js';
import { accessLevel } from '../params/access-level.js';
import { userParam } from '../params/lookups.js';

const namesFor = (owner: string) => (verb: string) => ({
  id: `access.token_${owner}_${verb}`,
  tool: `gitlab_${owner}_access_token_${verb}`,
  knownAs: `${owner}_access_token_${verb}`,
});

function botTokenActions({ noun, route, params, managerRole }: Container): Action[] {
  const named = namesFor(noun);
  const holder: TokenHolder = {
    noun: `${noun} access token`,
    route: `${route}/access_tokens`,
    params,
    needs: { role: managerRole },
    show: ['access_level'],
  };
  return [
    tokenList(holder, {
      ...named('list'),
      params: { state: tokenState.needing({ version: '17.2' }), ...tokenFilters({ version: '17.10' }) },
    }),
    tokenGet(holder, named('get')),
    tokenCreate(holder, {
      ...named('create'),
      description: `Create a ${noun} access token, with a bot user that is a Maintainer unless you give a role. Only this shows its value.`,
      params: { access_level: accessLevel },
    }),
    tokenRotate(holder, named('rotate')),
    tokenRotateSelf(holder, { ...named('rotate_self'), needs: { version: '17.9' } }),
    tokenRevoke(holder, named('revoke')),
  ];
}

const personal: TokenHolder = { noun: 'personal access token', route: '/personal_access_tokens', params: {} };
const named = namesFor('personal');

export const accessTokenActions = [
  tokenList(
    { ...personal, show: ['user_id'] },
    {
      ...named('list'),
      description: "List your personal access tokens, without their values. An administrator gets everyone's.",
      keywords: 'my PAT PATs expiring expired unused audit',
      params: { user_id: userParam, ...tokenFilters() },
    },
  ),
  tokenGet(
    // A model that fills in every field sends 0 for none.
    { ...personal, prepare: ({ token_id }) => Promise.resolve({ token_id: token_id || 'self' }) },
    {
      ...named('get'),
      description: "Get a personal access token's scopes and expiry. Without token_id, those of the token in use.",
      keywords: 'PAT my current when does expire permissions',
      params: { token_id: integer(undefined, { minimum: 0 }) },
    },
  ),
  tokenRotate(personal, { ...named('rotate'), keywords: 'PAT renew regenerate refresh replace extend' }),
  tokenRotateSelf(personal, { ...named('rotate_self'), needs: { version: '16.9' } }),
  tokenRevoke(personal, { ...named('revoke'), keywords: 'PAT delete remove disable invalidate leaked' }),
  rest({
    ...named('revoke_self'),
    // A destructive action's own question would not say what is at stake.
    kind: 'write',
    confirms: true,
    description: 'Revoke the access token that this server itself uses. Every later call fails.',
    keywords: 'current own',
    route: 'DELETE /personal_access_tokens/self',
    params: {},
    async prepare(_input, call) {
      requireOwnToken(call);
      await call.confirm('revoke the token that this server itself uses, so that every later call fails');
      return {};
    },
  }),
  ...botTokenActions(PROJECT),
  ...botTokenActions(GROUP),
];
