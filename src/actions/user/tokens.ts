import { choice, list } from '../../core/action/index.js';
import { tokenCreate, tokenGet, type TokenHolder, tokenList, tokenRevoke } from '../families/tokens.js';
import { userParam } from '../params/lookups.js';

const ofUser = { params: { user_id: userParam.required() }, needs: { role: 'administrator' } } as const;

const impersonation: TokenHolder = {
  ...ofUser,
  noun: 'impersonation token',
  route: '/users/:user_id/impersonation_tokens',
};

export const userTokenActions = [
  tokenCreate(
    { ...ofUser, noun: 'personal access token', route: '/users/:user_id/personal_access_tokens' },
    {
      id: 'user.create_personal_access_token',
      tool: 'gitlab_create_personal_access_token',
      description: 'Create a personal access token for any user, as an administrator. Only this shows its value.',
      keywords: 'PAT generate new api key',
    },
  ),
  tokenCreate(
    { noun: 'personal access token', route: '/user/personal_access_tokens', params: {}, needs: { version: '16.5' } },
    {
      id: 'user.create_current_user_pat',
      tool: 'gitlab_create_current_user_pat',
      description:
        "Create a personal access token for yourself. GitLab's API allows only the scopes k8s_proxy and self_rotate; for others, use its settings page.",
      topic: '',
      knownAs: 'create_pat',
      keywords: 'my own kubernetes kubectl',
      params: {
        scopes: list(choice(['k8s_proxy', 'self_rotate']).needing({ version: '18.3' }, ['self_rotate'])).required(),
      },
    },
  ),
  tokenList(impersonation, {
    id: 'user.list_impersonation_tokens',
    tool: 'gitlab_list_impersonation_tokens',
    params: { state: choice(['all', 'active', 'inactive']) },
  }),
  tokenGet(impersonation, { id: 'user.get_impersonation_token', tool: 'gitlab_get_impersonation_token' }),
  tokenCreate(impersonation, {
    id: 'user.create_impersonation_token',
    tool: 'gitlab_create_impersonation_token',
    description:
      'Create an impersonation token, with which an administrator acts as a user. Only this shows its value.',
  }),
  tokenRevoke(impersonation, { id: 'user.revoke_impersonation_token', tool: 'gitlab_revoke_impersonation_token' }),
];
