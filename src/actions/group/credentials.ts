// The credentials that open a top-level group: its users' tokens and SSH keys, and its SSH certificate authorities.
import { fields, inGroup, integer, rest, text } from '../../core/action/index.js';
import { publicKey } from '../families/credentials.js';
import { tokenFilters, type TokenHolder, tokenList, tokenRevoke } from '../families/tokens.js';
import { pastTime, time } from '../params/time.js';

const needs = { tier: 'Premium', role: 'Owner' } as const;

const ONLY_HOSTED = 'Only on GitLab.com.';

const enterpriseUsers: TokenHolder = {
  noun: "enterprise user's personal access token",
  route: '/groups/:group_id/manage/personal_access_tokens',
  params: inGroup,
  needs,
  show: ['user_id'],
};

const certificates = { needs: { ...needs, version: '16.4' }, keywords: 'ca signed keys' } as const;
const certificateView = fields('id title created_at');

export const credentialActions = [
  tokenList(enterpriseUsers, {
    id: 'group.credential_list_pats',
    tool: 'gitlab_list_group_personal_access_tokens',
    description: `List the personal access tokens of a group's enterprise users: its credentials inventory. ${ONLY_HOSTED}`,
    params: tokenFilters(),
  }),
  tokenRevoke(enterpriseUsers, {
    id: 'group.credential_revoke_pat',
    tool: 'gitlab_revoke_group_personal_access_token',
    description: `Revoke a personal access token of one of a group's enterprise users. ${ONLY_HOSTED}`,
  }),
  rest({
    id: 'group.credential_list_ssh_keys',
    tool: 'gitlab_list_group_ssh_keys',
    kind: 'read',
    needs,
    description: `List the SSH keys of a group's enterprise users. ${ONLY_HOSTED}`,
    keywords: 'credentials inventory audit',
    route: 'GET /groups/:group_id/manage/ssh_keys',
    params: {
      ...inGroup,
      created_after: pastTime('ISO 8601'),
      created_before: pastTime('ISO 8601'),
      expires_after: time('ISO 8601'),
      expires_before: time('ISO 8601'),
    },
    list: 'keys',
    show: fields('id title user_id usage_type expires_at last_used_at'),
  }),
  rest({
    id: 'group.credential_delete_ssh_key',
    tool: 'gitlab_delete_group_ssh_key',
    kind: 'destructive',
    needs,
    description: `Delete an SSH key of one of a group's enterprise users. ${ONLY_HOSTED}`,
    keywords: 'revoke credentials inventory',
    route: 'DELETE /groups/:group_id/manage/ssh_keys/:key_id',
    params: { ...inGroup, key_id: integer().required() },
  }),
  rest({
    ...certificates,
    id: 'group.ssh_cert_list',
    tool: 'gitlab_list_group_ssh_certificates',
    kind: 'read',
    description: 'List the SSH certificate authorities that a top-level group trusts.',
    route: 'GET /groups/:group_id/ssh_certificates',
    params: inGroup,
    list: 'certificates',
    show: certificateView,
  }),
  rest({
    ...certificates,
    id: 'group.ssh_cert_create',
    tool: 'gitlab_create_group_ssh_certificate',
    kind: 'write',
    description:
      "Add an SSH certificate authority to a top-level group, so that the keys it signs open the group's repositories.",
    route: 'POST /groups/:group_id/ssh_certificates',
    params: {
      ...inGroup,
      title: text().required(),
      key: publicKey.required().granting("trust that key to sign access for any of the group's enterprise users"),
    },
    show: certificateView,
  }),
  rest({
    ...certificates,
    id: 'group.ssh_cert_delete',
    tool: 'gitlab_delete_group_ssh_certificate',
    kind: 'destructive',
    description: 'Remove an SSH certificate authority from a group. The certificates that it signed stop working.',
    route: 'DELETE /groups/:group_id/ssh_certificates/:certificate_id',
    params: { ...inGroup, certificate_id: integer().required() },
  }),
];
