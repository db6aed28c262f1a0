// Groups of an LDAP directory or a SAML provider that decide who is in a GitLab group, and the users who came that way.
import { fields, flag, inGroup, integer, rest, text } from '../../core/action/index.js';
import { withRefusals } from '../families/refusals.js';
import { accessLevel } from '../params/access-level.js';
import { pastTime } from '../params/time.js';

const needs = { tier: 'Premium', role: 'Owner' } as const;

const member_role_id = integer('A custom role').needing({ tier: 'Ultimate' });

const ldapProvider = text("The LDAP server's id, such as ldapmain").required();
const ldapGroup = { cn: text("The LDAP group's common name"), filter: text('A user filter, in place of cn') };
const ldapView = fields('cn filter provider group_access member_role_id');

const ldapActions = [
  withRefusals(
    rest({
      id: 'group.ldap_link_list',
      kind: 'read',
      needs,
      description: 'List the LDAP groups that are linked to a group, with the role that each gives.',
      keywords: 'active directory',
      route: 'GET /groups/:group_id/ldap_group_links',
      params: inGroup,
      list: 'links',
      paging: 'none',
      show: ldapView,
    }),
    { status: 404, says: /No linked LDAP groups/, means: () => ({ links: [] }) },
  ),
  rest({
    id: 'group.ldap_link_add',
    kind: 'write',
    needs,
    description: 'Link an LDAP group or filter to a group, so that the directory decides who has a role in it.',
    keywords: 'create map active directory',
    route: 'POST /groups/:group_id/ldap_group_links',
    params: {
      ...inGroup,
      provider: ldapProvider.confirming(() => 'have each sync remove the LDAP users whom no link of the group names'),
      ...ldapGroup,
      group_access: accessLevel.required(),
      member_role_id,
    },
    exactlyOne: [['cn', 'filter']],
    show: ldapView,
  }),
  rest({
    id: 'group.ldap_link_delete',
    uses: ['group.ldap_link_delete_for_provider'],
    kind: 'destructive',
    needs,
    description: "Remove a group's link to an LDAP group or filter.",
    keywords: 'unlink active directory',
    route: 'DELETE /groups/:group_id/ldap_group_links',
    params: { ...inGroup, provider: ldapProvider, ...ldapGroup },
    exactlyOne: [['cn', 'filter']],
  }),
  rest({
    id: 'group.ldap_link_delete_for_provider',
    kind: 'destructive',
    needs,
    uses: ['group.ldap_link_delete'],
    description:
      "Remove a group's link to one provider's LDAP group by its cn. group.ldap_link_delete takes filters too.",
    // GitLab has deprecated the route that has these in its path.
    route: 'DELETE /groups/:group_id/ldap_group_links',
    params: { ...inGroup, provider: ldapProvider, cn: ldapGroup.cn.required() },
  }),
  rest({
    id: 'group.ldap_sync',
    kind: 'write',
    needs,
    description: "Sync a group's members with LDAP now, without waiting for the hourly sync.",
    keywords: 'refresh active directory',
    route: 'POST /groups/:group_id/ldap_sync',
    params: inGroup,
    explain: { 404: () => 'GitLab also answers so where LDAP group sync is not set up, or it lacks GitLab Premium.' },
    reshape: () => ({ status: 'scheduled', message: 'GitLab syncs in the background, unless a sync is under way.' }),
  }),
];

const samlName = text("The group's name as the identity provider sends it").required();
const samlProvider = text('Where several links have that name').needing({ version: '18.2' });
const samlView = fields('name access_level member_role_id provider');
const saml = {
  needs,
  keywords: 'sso single sign-on okta entra identity provider mapping',
  explain: {
    401: () => 'Here GitLab also answers so unless the group exists, has SAML and GitLab Premium, and you own it.',
  },
} as const;
const oneSamlLink = { ...inGroup, saml_group_name: samlName, provider: samlProvider };

const samlActions = [
  rest({
    ...saml,
    id: 'group.saml_link_list',
    kind: 'read',
    description: 'List the SAML groups that are linked to a group, with the role that each gives.',
    route: 'GET /groups/:group_id/saml_group_links',
    params: inGroup,
    list: 'links',
    paging: 'none',
    show: samlView,
  }),
  rest({
    ...saml,
    id: 'group.saml_link_get',
    kind: 'read',
    description: 'Get one SAML group link by its name.',
    route: 'GET /groups/:group_id/saml_group_links/:saml_group_name',
    params: oneSamlLink,
    show: samlView,
  }),
  rest({
    ...saml,
    id: 'group.saml_link_add',
    kind: 'write',
    description: 'Link a SAML group to a group, so that the identity provider decides who has a role in it.',
    route: 'POST /groups/:group_id/saml_group_links',
    params: {
      ...inGroup,
      saml_group_name: samlName.confirming(
        () => 'remove members who are in no linked SAML group when they next sign in',
      ),
      access_level: accessLevel.required(),
      member_role_id,
      provider: samlProvider.described('For this SAML provider only'),
    },
    show: samlView,
  }),
  rest({
    ...saml,
    id: 'group.saml_link_delete',
    kind: 'destructive',
    description: 'Remove a SAML group link. If other links remain, its users lose their membership at sign-in.',
    route: 'DELETE /groups/:group_id/saml_group_links/:saml_group_name',
    params: oneSamlLink,
  }),
];

/** GitLab reads false as no filter. */
const onlyIfTrue = flag().reading((isOn, context, name) => {
  if (!isOn) context.note(`GitLab cannot filter by ${name}: false, so it was left out.`);
  return isOn || undefined;
});

const userList = {
  kind: 'read',
  params: {
    ...inGroup,
    search: text('Part of a name, username or address'),
    username: text(),
    active: onlyIfTrue,
    blocked: onlyIfTrue,
    created_after: pastTime('ISO 8601'),
    created_before: pastTime('ISO 8601'),
  },
  list: 'users',
  show: fields('id username name state email last_activity_on'),
} as const;

export const identityLinkActions = [
  ...ldapActions,
  ...samlActions,
  rest({
    ...userList,
    id: 'group.saml_users_list',
    needs: { ...needs, version: '18.1' },
    description: 'List the users who sign in to a top-level group by SAML.',
    keywords: 'sso single sign-on identities',
    route: 'GET /groups/:group_id/saml_users',
  }),
  rest({
    ...userList,
    id: 'group.list_provisioned_users',
    needs: { ...needs, role: 'Maintainer' },
    description: 'List the user accounts that a group has provisioned, by SCIM or at a first SAML sign-in.',
    keywords: 'scim saml',
    route: 'GET /groups/:group_id/provisioned_users',
  }),
];
