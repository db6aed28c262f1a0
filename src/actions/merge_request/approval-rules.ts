import {
  confirmAny,
  fields,
  fillPath,
  inMergeRequest,
  integer,
  listed,
  quote,
  rest,
  storedAt,
} from '../../core/action/index.js';
import type { ApprovalRule, ApprovalState } from '../entities/approval-rule.js';
import { groupIdsOf, noteDroppedUsers, ruleChanges, ruleParams, ruleView, weakenings } from '../families/approvers.js';
import { mergeRequest } from '../families/parents.js';

const RULES = `${mergeRequest.path}/approval_rules` as const;
const RULE = `${RULES}/:approval_rule_id` as const;
const STATE = `${mergeRequest.path}/approval_state` as const;

const needs = { tier: 'Premium' } as const;
const show = [...ruleView, 'section', 'overridden'];
const one = { ...inMergeRequest, approval_rule_id: integer('From merge_request.approval_rules').required() };

const explain = {
  403: () =>
    'The project must allow editing approval rules in merge requests, and you must be its author or a Maintainer.',
  404: () =>
    "The id must be one from merge_request.approval_rules. A project's rule is changed with project.approval_rule_update.",
};

export default [
  rest({
    id: 'merge_request.approval_state',
    tool: 'gitlab_mr_approval_state',
    kind: 'read',
    needs,
    description: 'Get which approval rules a merge request has met, who approved under each, and who still can.',
    keywords: 'code owners waiting missing pending eligible approvers needs',
    route: `GET ${STATE}`,
    params: inMergeRequest,
    show: [
      'approval_rules_overwritten',
      ...fields(
        'id name rule_type section approved approvals_required approved_by.username eligible_approvers.username',
      ).map((field) => `rules.${field}`),
    ],
  }),
  rest({
    id: 'merge_request.approval_rules',
    tool: 'gitlab_mr_approval_rules',
    knownAs: 'approval_rule_list',
    kind: 'read',
    needs,
    description:
      "List a merge request's own approval rules. merge_request.approval_state also has those that it inherits.",
    keywords: 'required approvers',
    route: `GET ${RULES}`,
    params: inMergeRequest,
    list: 'rules',
    show,
  }),
  rest({
    id: 'merge_request.approval_rule_create',
    tool: 'gitlab_mr_approval_rule_create',
    kind: 'write',
    confirms: true,
    needs,
    description: 'Add an approval rule to one merge request, to require approvals from certain people or groups.',
    keywords: 'approvers sign off',
    route: `POST ${RULES}`,
    params: {
      ...inMergeRequest,
      ...ruleParams,
      name: ruleParams.name.required(),
      approvals_required: ruleParams.approvals_required.required(),
      approval_project_rule_id: integer("Copy this project rule's name and approvers").repliedAs(null),
    },
    async prepare(input, call) {
      const group_ids = await groupIdsOf(call, input);
      // GitLab applies the project's rules only while the merge request has none of its own.
      const state = await storedAt<ApprovalState>(call, fillPath(STATE, input));
      const inherited = (state?.approval_rules_overwritten === false ? (state.rules ?? []) : [])
        .filter(
          ({ rule_type, approvals_required }) =>
            approvals_required && (rule_type === 'regular' || rule_type === 'any_approver'),
        )
        .map(({ name }) => quote(name));
      await confirmAny(call, [
        inherited.length > 0 &&
          `replace the project's rules ${listed(inherited, 5)} on this merge request (to keep one, add it too, with approval_project_rule_id)`,
      ]);
      return { group_ids };
    },
    explain: { 403: explain[403] },
    reshape(rule: (ApprovalRule & { source_rule?: object | null }) | undefined, input, call) {
      if (input.approval_project_rule_id !== undefined && rule?.source_rule === null)
        call.note('The project has no rule with that approval_project_rule_id, so nothing was copied.');
      return noteDroppedUsers(rule, input, call);
    },
    show,
  }),
  rest({
    id: 'merge_request.approval_rule_update',
    tool: 'gitlab_mr_approval_rule_update',
    kind: 'write',
    confirms: true,
    needs,
    description: 'Change an approval rule of one merge request: its approvers or the number of approvals required.',
    keywords: 'edit override',
    route: `PUT ${RULE}`,
    params: { ...one, ...ruleChanges },
    atLeastOne: [Object.keys(ruleChanges)],
    async prepare(input, call) {
      const group_ids = await groupIdsOf(call, input);
      const rule = await storedAt<ApprovalRule>(call, fillPath(RULE, input));
      await confirmAny(call, weakenings(rule ?? {}, input, group_ids));
      return { group_ids };
    },
    explain,
    reshape: noteDroppedUsers,
    show,
  }),
  rest({
    id: 'merge_request.approval_rule_delete',
    tool: 'gitlab_mr_approval_rule_delete',
    kind: 'destructive',
    needs,
    description: 'Delete an approval rule from one merge request.',
    keywords: 'remove',
    route: `DELETE ${RULE}`,
    params: one,
    explain,
  }),
];
