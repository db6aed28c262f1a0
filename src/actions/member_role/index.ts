// Custom roles belong to a top-level group on GitLab.com, and to the instance elsewhere.
import {
  type Action,
  type ActionInfo,
  fields,
  flag,
  isObject,
  type Params,
  rest,
  text,
  underTopic,
} from '../../core/action/index.js';
import { GROUP } from '../families/containers.js';
import { accessLevel } from '../params/access-level.js';
import { requiredId } from '../params/id.js';

const PERMISSIONS = fields(`
  admin_cicd_variables admin_compliance_framework admin_group_member admin_integrations admin_merge_request
  admin_protected_branch admin_protected_environments admin_push_rules admin_runners admin_security_testing
  admin_terraform_state admin_vulnerability admin_web_hook archive_project manage_deploy_tokens
  manage_group_access_tokens manage_merge_request_settings manage_project_access_tokens manage_protected_tags
  manage_security_policy_link read_code read_compliance_dashboard read_crm_contact read_dependency read_runners
  read_vulnerability remove_group remove_project`);

/** A GitLab that lacks a permission drops it, and then its reply lacks it too. */
const permissions = Object.fromEntries(PERMISSIONS.map((name) => [name, flag().repliedAs(name)]));

const roleView = fields('id name description base_access_level permissions');

/** GitLab gives a flag for each of its dozens of permissions. */
function withPermissions(role: unknown): unknown {
  return isObject(role) ? { ...role, permissions: Object.keys(role).filter((name) => role[name] === true) } : role;
}

interface RoleOwner {
  readonly noun: 'group' | 'instance';
  readonly route: '' | `/${string}`;
  readonly params: Params;
  readonly needs: ActionInfo['needs'];
  readonly where: string;
  /** What a 400 may mean. */
  readonly elsewhere: string;
}

function actionsOf({ noun, route, params, needs, where, elsewhere }: RoleOwner): Action[] {
  const named = (verb: string): Pick<ActionInfo, 'id' | 'tool'> => ({
    id: `member_role.${verb}_${noun}`,
    tool: `gitlab_${verb}_${noun}_member_role${verb === 'list' ? 's' : ''}`,
  });
  const shared = { needs, explain: { 400: () => elsewhere } };
  return [
    rest({
      ...named('list'),
      ...shared,
      kind: 'read',
      description: `List the custom roles of ${where}, with their permissions.`,
      route: `GET ${route}/member_roles`,
      params,
      reshape: (roles: unknown) => (Array.isArray(roles) ? roles.map(withPermissions) : roles),
      list: 'member_roles',
      paging: 'none',
      show: roleView,
    }),
    rest({
      ...named('create'),
      ...shared,
      kind: 'write',
      description: `Create a custom role in ${where}: a base role, and permissions on top of it.`,
      keywords: 'define new',
      route: `POST ${route}/member_roles`,
      params: {
        ...params,
        name: text().required(),
        description: text(),
        base_access_level: accessLevel.required().repliedAs('base_access_level'),
        ...permissions,
      },
      reshape: withPermissions,
      show: roleView,
    }),
    rest({
      ...named('delete'),
      ...shared,
      kind: 'destructive',
      description: `Delete a custom role of ${where}. No member may still have it.`,
      route: `DELETE ${route}/member_roles/:member_role_id`,
      params: { ...params, member_role_id: requiredId },
    }),
  ];
}

export default underTopic('custom member role', [
  ...actionsOf({
    ...GROUP,
    noun: 'group',
    needs: { tier: 'Ultimate', role: 'Owner' },
    where: 'a top-level group on GitLab.com',
    elsewhere: 'On a self-managed GitLab, custom roles belong to the instance: see member_role.list_instance.',
  }),
  ...actionsOf({
    noun: 'instance',
    route: '',
    params: {},
    needs: { tier: 'Ultimate', role: 'administrator', version: '17.0' },
    where: 'a self-managed instance',
    elsewhere: 'On GitLab.com, custom roles belong to a group: see member_role.list_group.',
  }),
]);
