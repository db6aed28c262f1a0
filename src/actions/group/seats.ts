// The users for whom a top-level group pays.
import { choice, fields, inGroup, rest, text } from '../../core/action/index.js';
import { userParam } from '../params/lookups.js';

const billing = {
  needs: { tier: 'Premium' },
  explain: { 400: () => 'It must be a top-level group, and you must have the Owner role in it.' },
} as const;

const ofUser = { ...inGroup, user_id: userParam.required() };

const ORDERS = fields(`
  name_asc name_desc access_level_asc access_level_desc last_joined oldest_joined recent_sign_in oldest_sign_in
  last_activity_on_asc last_activity_on_desc`);

export const seatActions = [
  rest({
    ...billing,
    id: 'group.group_billable_members_list',
    tool: 'gitlab_list_billable_group_members',
    kind: 'read',
    description: "List a top-level group's billable members, who each take a seat, with their last activity.",
    keywords: 'licenses subscription usage paid inactive users',
    route: 'GET /groups/:group_id/billable_members',
    params: { ...inGroup, search: text('Part of a name, username or address'), sort: choice(ORDERS) },
    list: 'members',
    show: fields('id username name state membership_type last_activity_on removable'),
  }),
  rest({
    ...billing,
    id: 'group.group_billable_member_memberships_list',
    tool: 'gitlab_list_billable_member_memberships',
    kind: 'read',
    description: 'List the groups and projects of which a billable member is a direct member, and with which role.',
    keywords: 'why seat license',
    route: 'GET /groups/:group_id/billable_members/:user_id/memberships',
    params: ofUser,
    list: 'memberships',
    show: fields('source_id source_full_name access_level.string_value created_at expires_at'),
  }),
  rest({
    ...billing,
    id: 'group.group_billable_member_remove',
    tool: 'gitlab_remove_billable_group_member',
    kind: 'destructive',
    uses: ['group.group_member_remove', 'project.member_delete'],
    description: 'Remove a billable member from a top-level group and all its subgroups and projects, to free a seat.',
    keywords: 'license offboard',
    route: 'DELETE /groups/:group_id/billable_members/:user_id',
    params: ofUser,
    // GitLab answers 204 for any user, before it has looked at the memberships.
    reshape: () => ({
      status: 'scheduled',
      message:
        'GitLab removes the memberships within some minutes. Access through an invited group stays: check with group.group_billable_members_list.',
    }),
  }),
];
