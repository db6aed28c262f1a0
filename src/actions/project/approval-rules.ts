import {
  type Call,
  choice,
  confirmAny,
  decimal,
  fields,
  flag,
  inProject,
  type InputOf,
  integer,
  listed,
  path,
  rest,
  storedAt,
} from '../../core/action/index.js';
import type { ApprovalRule } from '../entities/approval-rule.js';
import {
  groupIdsOf,
  noteDroppedUsers,
  ruleChanges,
  type RuleInput,
  ruleParams,
  ruleView,
  weakenings,
} from '../families/approvers.js';
import { branchScope, narrowing, protectedBranchIds } from '../params/protected-branches.js';

const RULES = '/projects/:project_id/approval_rules';
const toRead = { tier: 'Premium' } as const;
const toChange = { tier: 'Premium', role: 'Maintainer' } as const;

const show = [...ruleView, ...fields('protected_branches.name applies_to_all_protected_branches')];
const one = { ...inProject, rule_id: integer().required() };
const scope = { ...branchScope, applies_to_all_protected_branches: flag() };
const changes = { ...ruleChanges, ...scope };

export const approvalRuleActions = [
  rest({
    id: 'project.approval_rule_list',
    kind: 'read',
    needs: toRead,
    description: "List a project's approval rules: who must approve its merge requests, and how many of them.",
    keywords: 'required approvers reviewers policy',
    route: `GET ${RULES}`,
    params: inProject,
    list: 'rules',
    show,
  }),
  rest({
    id: 'project.approval_rule_get',
    kind: 'read',
    needs: toRead,
    description: 'Get one approval rule of a project, with everyone who may approve under it.',
    keywords: 'eligible approvers',
    route: `GET ${RULES}/:rule_id`,
    params: one,
    show: [...show, 'eligible_approvers.username'],
  }),
  rest({
    id: 'project.approval_rule_create',
    kind: 'write',
    needs: toChange,
    description:
      "Add an approval rule to a project, to require approvals on its merge requests. Without approvers, any member's approval counts.",
    keywords: 'mandatory reviewers sign off policy two must approve team',
    route: `POST ${RULES}`,
    params: {
      ...inProject,
      ...ruleParams,
      name: ruleParams.name.required(),
      approvals_required: ruleParams.approvals_required.required(),
      ...scope,
      rule_type: choice(['regular', 'any_approver', 'report_approver']),
      report_type: choice(['code_coverage'], 'With report_approver: required only when coverage falls'),
      coverage_minimum_threshold: decimal('Percent', { minimum: 0, maximum: 100 }).repliedAs(
        'coverage_minimum_threshold',
      ),
    },
    prepare: async (input, call) => ({
      group_ids: await groupIdsOf(call, input),
      protected_branch_ids: await protectedBranchIds(call, input),
    }),
    reshape: noteDropped,
    show,
  }),
  rest({
    id: 'project.approval_rule_update',
    kind: 'write',
    confirms: true,
    needs: toChange,
    description: "Change a project's approval rule: its approvers, its branches or the number of approvals required.",
    keywords: 'edit reviewers',
    route: `PUT ${RULES}/:rule_id`,
    params: { ...one, ...changes },
    atLeastOne: [Object.keys(changes)],
    async prepare(input, call) {
      const group_ids = await groupIdsOf(call, input);
      const protected_branch_ids = await protectedBranchIds(call, input);
      const rule =
        (await storedAt<ApprovalRule>(call, path`/projects/${input.project_id}/approval_rules/${input.rule_id}`)) ?? {};
      const wasForProtected = rule.applies_to_all_protected_branches === true;
      // While this flag is on, GitLab ignores the list of branches.
      const isForProtected = input.applies_to_all_protected_branches ?? (wasForProtected && !protected_branch_ids);
      const wasForAll = !wasForProtected && rule.protected_branches?.length === 0;
      await confirmAny(call, [
        ...weakenings(rule, input, group_ids),
        isForProtected
          ? wasForAll && 'lift the rule from the branches that are not protected'
          : narrowing('the rule', rule.protected_branches, protected_branch_ids),
      ]);
      const flagChange = isForProtected !== wasForProtected && { applies_to_all_protected_branches: isForProtected };
      return { group_ids, protected_branch_ids, ...flagChange };
    },
    explain: { 404: () => 'GitLab also answers so for a rule that comes from a security policy.' },
    reshape: noteDropped,
    show,
  }),
  rest({
    id: 'project.approval_rule_delete',
    kind: 'destructive',
    needs: toChange,
    description: 'Delete an approval rule from a project.',
    keywords: 'remove stop requiring approvals',
    route: `DELETE ${RULES}/:rule_id`,
    params: one,
    explain: { 404: () => 'GitLab also answers so for a rule that comes from a security policy.' },
  }),
];

/** A rule that has lost all its branches applies to every branch. */
function noteDropped(
  rule: ApprovalRule | undefined,
  input: RuleInput & InputOf<typeof branchScope>,
  call: Call,
): unknown {
  const kept = rule?.protected_branches ?? [];
  const dropped = [
    ...(input.protected_branches ?? []).filter((name) => !kept.some((branch) => branch.name === name)),
    ...(input.protected_branch_ids ?? []).filter((id) => !kept.some((branch) => branch.id === id)).map(String),
  ];
  if (dropped.length > 0 && !rule?.applies_to_all_protected_branches) {
    const outcome = kept.length === 0 ? ', so the rule applies to every branch' : '';
    call.note(`GitLab did not take the protected branches ${listed(dropped, 10)}${outcome}.`);
  }
  return noteDroppedUsers(rule, input, call);
}
