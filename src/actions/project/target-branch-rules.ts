import { fields, graphql, inProject, text } from '../../core/action/index.js';
import { rowIdOf, type RowKind, rowParam } from '../params/graphql-rows.js';

const needs = { tier: 'Premium', version: '16.7' } as const;
const toChange = { ...needs, role: 'Maintainer' } as const;
const RULE: RowKind = {
  noun: 'target branch rule',
  type: 'Projects::TargetBranchRule',
  field: 'project(fullPath: $place).targetBranchRules',
  placeParam: 'project_id',
};
const show = fields('id name target_branch');

export const targetBranchRuleActions = [
  graphql({
    id: 'project.target_branch_rule_list',
    tool: 'gitlab_project_list_target_branch_rules',
    kind: 'read',
    needs,
    description: "List the rules that choose a new merge request's target branch by its source branch's name.",
    keywords: 'workflow',
    query: 'project(fullPath: $project_id).targetBranchRules',
    params: inProject,
    list: 'rules',
    show,
    more: fields('created_at'),
  }),
  graphql({
    id: 'project.target_branch_rule_create',
    tool: 'gitlab_project_create_target_branch_rule',
    kind: 'write',
    needs: toChange,
    description: 'Create a rule that gives merge requests from matching branches a default target branch.',
    keywords: 'workflow gitflow default should',
    mutation: 'projectTargetBranchRuleCreate.targetBranchRule',
    params: {
      ...inProject,
      name: text('Source branches, such as feature/*').required(),
      target_branch: text().required(),
    },
    show,
  }),
  graphql({
    id: 'project.target_branch_rule_delete',
    tool: 'gitlab_project_delete_target_branch_rule',
    kind: 'destructive',
    needs: toChange,
    description: 'Delete a target branch rule.',
    mutation: 'projectTargetBranchRuleDestroy',
    params: { rule_id: rowParam(RULE).sentAs('id'), project_id: inProject.project_id.optional().notSent() },
    prepare: async (input, call) => ({ rule_id: await rowIdOf(RULE, input.rule_id, input.project_id, call) }),
  }),
];
