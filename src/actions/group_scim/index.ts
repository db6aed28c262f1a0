import { fields, inGroup, rest, text } from '../../core/action/index.js';

const SCIM = '/groups/:group_id/scim';

const needs = { tier: 'Premium', role: 'Owner' } as const;
const oneIdentity = { ...inGroup, uid: text("The user's id at the identity provider").required() };
const identityView = fields('extern_uid user_id active');

export default [
  rest({
    id: 'group_scim.list',
    tool: 'gitlab_list_group_scim_identities',
    kind: 'read',
    description: "List a group's SCIM identities: the users that its identity provider has provisioned.",
    keywords: 'okta entra azure',
    needs,
    route: `GET ${SCIM}/identities`,
    params: inGroup,
    list: 'identities',
    paging: 'none',
    show: identityView,
  }),
  rest({
    id: 'group_scim.get',
    tool: 'gitlab_get_group_scim_identity',
    kind: 'read',
    description: 'Get the GitLab user behind one SCIM identity of a group.',
    needs: { ...needs, version: '16.1' },
    route: `GET ${SCIM}/:uid`,
    params: oneIdentity,
    show: identityView,
  }),
  rest({
    id: 'group_scim.update',
    tool: 'gitlab_update_group_scim_identity',
    kind: 'write',
    description: "Change the external id of a group's SCIM identity.",
    keywords: 'relink',
    needs,
    route: `PATCH ${SCIM}/:uid`,
    params: { ...oneIdentity, extern_uid: text('The new id').required() },
    show: identityView,
  }),
  rest({
    id: 'group_scim.delete',
    tool: 'gitlab_delete_group_scim_identity',
    kind: 'destructive',
    description: "Delete a group's SCIM identity. The user and their membership stay.",
    keywords: 'unlink remove',
    needs: { ...needs, version: '16.5' },
    route: `DELETE ${SCIM}/:uid`,
    params: oneIdentity,
  }),
];
