// The accounts that a top-level group on GitLab.com manages, because it has verified their email domain.
import { choice, fields, flag, inGroup, rest, text } from '../../core/action/index.js';
import { userRowView } from '../entities/user.js';
import { hardDelete, userDeletion } from '../families/user-deletion.js';
import { usernameFilter, userParam } from '../params/lookups.js';
import { pastTime } from '../params/time.js';

const USERS = '/groups/:group_id/enterprise_users';

const owner = { tier: 'Premium', role: 'Owner' } as const;
const oneUser = { ...inGroup, user_id: userParam.required() };
const accountRow = [...userRowView, ...fields('email two_factor_enabled last_activity_on')];

export default [
  rest({
    id: 'enterprise_user.list',
    tool: 'gitlab_list_enterprise_users',
    kind: 'read',
    description: 'List the enterprise users of a top-level group: the accounts of its verified email domains.',
    keywords: 'managed employees without 2fa',
    needs: { ...owner, version: '17.7' },
    route: `GET ${USERS}`,
    params: {
      ...inGroup,
      search: text('Part of a name, username or email'),
      username: usernameFilter,
      active: flag('Only true filters'),
      blocked: flag('Only true filters'),
      two_factor: choice(['enabled', 'disabled']),
      created_after: pastTime('ISO 8601'),
      created_before: pastTime('ISO 8601'),
    },
    list: 'users',
    show: accountRow,
  }),
  rest({
    id: 'enterprise_user.get',
    tool: 'gitlab_get_enterprise_user',
    kind: 'read',
    description: "Get one of a group's enterprise users, with their email, identities and last sign-in.",
    needs: { ...owner, version: '17.9' },
    route: `GET ${USERS}/:user_id`,
    params: oneUser,
    show: [...accountRow, ...fields('created_at current_sign_in_at identities web_url')],
  }),
  rest({
    id: 'enterprise_user.disable_2fa',
    uses: ['user.disable_two_factor'],
    tool: 'gitlab_disable_2fa_enterprise_user',
    kind: 'destructive',
    description: "Turn off an enterprise user's two-factor authentication, as the group's Owner.",
    keywords: 'mfa reset lost phone locked out',
    needs: { ...owner, version: '17.9' },
    route: `PATCH ${USERS}/:user_id/disable_two_factor`,
    params: oneUser,
  }),
  rest({
    ...userDeletion,
    id: 'enterprise_user.delete',
    uses: ['user.delete'],
    tool: 'gitlab_delete_enterprise_user',
    description: "Delete an enterprise user's whole account for good, not only their membership.",
    needs: { ...owner, version: '18.3' },
    route: `DELETE ${USERS}/:user_id`,
    params: { ...oneUser, hard_delete: hardDelete },
  }),
];
