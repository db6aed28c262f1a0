import { fields, flag, integer, rest, text } from '../../core/action/index.js';
import { userRowView } from '../entities/user.js';
import { hardDelete, userDeletion } from '../families/user-deletion.js';
import { userParam } from '../params/lookups.js';

const needs = { role: 'administrator' } as const;
const oneUser = { user_id: userParam.required() };
const accountView = [...userRowView, ...fields('email is_admin external web_url')];

const clearable = text().keepingEmpty();

const settings = {
  password: text().secret().granting('set a password'),
  admin: flag()
    .repliedAs('is_admin')
    .confirming((isAdmin) => isAdmin && 'make the user an administrator of the whole instance'),
  auditor: flag('Reads everything')
    .needing({ tier: 'Premium' })
    .repliedAs('is_auditor')
    .confirming((audits) => audits && 'let the user read everything on the instance'),
  external: flag('Sees no internal projects'),
  can_create_group: flag(),
  projects_limit: integer(undefined, { minimum: 0 }),
  private_profile: flag(),
  bio: clearable,
  location: clearable,
  organization: clearable,
  pronouns: clearable,
  public_email: clearable,
  note: clearable.described('Only administrators see it'),
  provider: text('With extern_uid, such as ldapmain or saml'),
  extern_uid: text().confirming(() => 'let that outside identity sign in as the user'),
};

export const administrationActions = [
  rest({
    id: 'user.create',
    tool: 'gitlab_create_user',
    kind: 'write',
    description: 'Create a user account. Unless you choose how the password is set, they get a link by email.',
    keywords: 'new onboard provision employee',
    needs,
    route: 'POST /users',
    params: {
      email: text().required().granting('create an account'),
      username: text().required(),
      name: text().required(),
      ...settings,
      reset_password: flag('Email them a link to set it'),
      force_random_password: flag('For accounts that sign in elsewhere'),
      skip_confirmation: flag('Take the email address as verified'),
    },
    // GitLab would drop the password, and say nothing.
    atMostOne: [
      ['password', 'reset_password'],
      ['password', 'force_random_password'],
    ],
    prepare: ({ password, reset_password, force_random_password }) =>
      password || force_random_password ? {} : { reset_password: reset_password ?? true },
    show: accountView,
  }),
  rest({
    id: 'user.modify',
    tool: 'gitlab_modify_user',
    knownAs: 'update',
    kind: 'write',
    description: "Change a user's account: name, username, email, password, profile, limits or administrator rights.",
    keywords: 'edit rename make admin external promote project limit',
    needs,
    route: 'PUT /users/:user_id',
    params: {
      ...oneUser,
      name: text(),
      username: text().confirming(() => "change the address of each of the user's personal projects"),
      email: text()
        .repliedAs(null)
        .confirming(() => "change the address through which the account's password is reset"),
      skip_reconfirmation: flag('Take the new email address as verified'),
      ...settings,
    },
    atLeastOne: [['name', 'username', 'email', ...Object.keys(settings)]],
    reshape(user: { email?: string } | undefined, { email }, call) {
      if (email && user?.email?.toLowerCase() !== email.trim().toLowerCase())
        call.note(
          'The email address has not changed yet. The user must verify it, unless a directory such as LDAP sets it.',
        );
      return user;
    },
    show: accountView,
  }),
  rest({
    ...userDeletion,
    id: 'user.delete',
    uses: ['project.delete'],
    tool: 'gitlab_delete_user',
    description: 'Delete a user account for good, with its personal projects. What they wrote goes to a ghost user.',
    keywords: 'remove erase',
    needs,
    route: 'DELETE /users/:user_id',
    params: { ...oneUser, hard_delete: hardDelete },
  }),
  rest({
    id: 'user.disable_two_factor',
    tool: 'gitlab_disable_two_factor',
    kind: 'destructive',
    description: "Turn off a user's two-factor authentication, as an administrator.",
    keywords: '2fa mfa reset lost phone locked out',
    needs,
    route: 'PATCH /users/:user_id/disable_two_factor',
    params: oneUser,
  }),
  rest({
    id: 'user.delete_identity',
    tool: 'gitlab_delete_user_identity',
    kind: 'destructive',
    description: "Unlink a user's identity at a sign-in provider, such as LDAP or SAML.",
    keywords: 'remove sso oauth',
    needs,
    route: 'DELETE /users/:user_id/identities/:provider',
    params: { ...oneUser, provider: text('Such as ldapmain or saml').required() },
  }),
];
