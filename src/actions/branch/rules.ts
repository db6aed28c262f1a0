import { fields, graphql, under } from '../../core/action/index.js';
import { atProjectPath } from '../params/project-path.js';

interface BranchRule {
  branch_protection?: Record<string, unknown> | null;
}

/** GitLab describes each entry by its role, or by the name of its user, group or deploy key. */
const allowed = (what: string): string =>
  `branch_protection.allowed_to_${what}:${what}_access_levels.nodes.access_level_description`;

export const branchRuleActions = [
  graphql({
    id: 'branch.rule_list',
    tool: 'gitlab_list_branch_rules',
    kind: 'read',
    description:
      "List a project's branch rules: protection, approval rules and status checks together, for each branch pattern.",
    keywords: 'overview who can push merge',
    query: 'project(fullPath: $project_path).branchRules',
    params: atProjectPath,
    reshape({ branch_protection, ...rule }: BranchRule) {
      const protection = Object.entries(branch_protection ?? {}).map(([name, value]): [string, unknown] => [
        name,
        Array.isArray(value)
          ? value.map((entry: { access_level_description: string }) => entry.access_level_description)
          : value,
      ]);
      return { ...rule, ...Object.fromEntries(protection) };
    },
    list: 'rules',
    paging: 'forward',
    show: [
      ...fields('name is_default is_protected matching_branches_count'),
      allowed('push'),
      allowed('merge'),
      ...under('branch_protection', 'allow_force_push code_owner_approval_required@Premium'),
      ...under('approval_rules.nodes', 'name@Premium approvals_required@Premium'),
      'external_status_checks.nodes.name@Ultimate',
    ],
    more: fields('squash_option.option@17.9 created_at updated_at'),
  }),
];
