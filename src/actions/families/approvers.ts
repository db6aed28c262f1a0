// Who may approve under a rule, for the rules of projects and of merge requests.
import {
  type Call,
  fields,
  flag,
  idOrPath,
  type InputOf,
  integer,
  list,
  listed,
  text,
} from '../../core/action/index.js';
import type { ApprovalRule } from '../entities/approval-rule.js';
import { numericId, usernameFilter } from '../params/lookups.js';

export const ruleView = fields(`
  id name rule_type approvals_required users.username groups.full_path contains_hidden_groups report_type`);

export const ruleParams = {
  name: text(),
  approvals_required: integer(undefined, { minimum: 0 }),
  usernames: list(usernameFilter, 'Approvers. With user_ids, the whole set').repliedAs(null),
  user_ids: list(integer()).repliedAs(null),
  group_ids: list(idOrPath('group', 'Id or path'), 'Groups of approvers; the whole set').naming('group'),
};

export const ruleChanges = {
  ...ruleParams,
  remove_hidden_groups: flag('With group_ids, also drop groups that you cannot see')
    .repliedAs(null)
    .confirming((removes) => removes && 'take the groups that you cannot see off the rule'),
};

export type RuleInput = InputOf<typeof ruleParams>;

export async function groupIdsOf(call: Call, { group_ids }: RuleInput): Promise<(number | undefined)[] | undefined> {
  return group_ids && Promise.all(group_ids.map((group) => numericId(call, 'groups', group)));
}

/** GitLab replaces all users once either list is given, and all groups once theirs is. */
export function weakenings(
  rule: ApprovalRule,
  { approvals_required, usernames, user_ids }: RuleInput,
  groupIds?: readonly unknown[],
): (string | false)[] {
  const names = new Set(usernames?.map((name) => name.toLowerCase()));
  const users = (usernames ?? user_ids) ? (rule.users ?? []) : [];
  const groups = groupIds ? (rule.groups ?? []) : [];
  const dropped = [
    ...users
      .filter(({ id, username = '' }) => !user_ids?.includes(id) && !names.has(username.toLowerCase()))
      .map(({ id, username }) => `@${username ?? id}`),
    ...groups.filter(({ id }) => !groupIds?.includes(id)).map(({ id, full_path }) => full_path ?? `group ${id}`),
  ];
  const before = rule.approvals_required ?? 0;
  return [
    (approvals_required ?? before) < before && `lower the approvals required from ${before} to ${approvals_required}`,
    dropped.length > 0 && `take ${listed(dropped, 10)} off the rule, since the list given replaces its approvers`,
  ];
}

/** GitLab answers with success where it has left out a user who is unknown or no member. */
export function noteDroppedUsers(
  rule: ApprovalRule | undefined,
  input: RuleInput,
  call: Call,
): ApprovalRule | undefined {
  const kept = new Set(rule?.users?.flatMap(({ id, username }) => [id, username?.toLowerCase()]));
  const dropped = [
    ...(input.usernames ?? []).filter((name) => !kept.has(name.toLowerCase())).map((name) => `@${name}`),
    ...(input.user_ids ?? []).filter((id) => !kept.has(id)).map((id) => `user ${id}`),
  ];
  if (rule?.users && dropped.length > 0)
    call.note(`GitLab left ${listed(dropped, 10)} off the rule. It takes only users who are members of the project.`);
  return rule;
}
