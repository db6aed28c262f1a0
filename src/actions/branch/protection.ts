import { flag, inProject, integer, list, object, rest, text } from '../../core/action/index.js';
import { grantee, protectionLevel, protectionView } from '../params/protection.js';
import { confirmLooserRule, confirmOverridingRule } from './loosening.js';

const inRule = { ...inProject, branch_name: text('Name, or a wildcard such as release/*').required() };
const switches = { allow_force_push: flag(), code_owner_approval_required: flag().needing({ tier: 'Premium' }) };
const grants = list(
  object({ ...grantee, id: integer('Of the entry to change'), _destroy: flag('Remove that entry') }),
  'Entries to add or change',
).needing({ tier: 'Premium', instead: 'Without it, use branch.unprotect and then branch.protect with the levels.' });
const ruleView = ['name', ...protectionView('push', 'merge'), ...Object.keys(switches)];
const withEntryIds = [...ruleView, 'push_access_levels.id', 'merge_access_levels.id'];

export const protection = [
  rest({
    id: 'branch.list_protected',
    tool: 'gitlab_protected_branches_list',
    kind: 'read',
    description: "List a project's protected branches, with who may push and merge.",
    keywords: 'protection rules',
    route: 'GET /projects/:project_id/protected_branches',
    params: { ...inProject, search: text() },
    list: 'branches',
    show: ruleView,
  }),
  rest({
    id: 'branch.get_protected',
    tool: 'gitlab_protected_branch_get',
    kind: 'read',
    description: 'Get the protection of one branch: who may push, merge and force-push.',
    keywords: 'rule settings',
    route: 'GET /projects/:project_id/protected_branches/:branch_name',
    params: inRule,
    show: withEntryIds,
  }),
  rest({
    id: 'branch.protect',
    kind: 'write',
    description: 'Protect a branch, so that only some roles may push or merge to it.',
    keywords: 'lock restrict protection rule prevent forbid force push',
    route: 'POST /projects/:project_id/protected_branches',
    params: {
      ...inRule,
      branch_name: inRule.branch_name.sentAs('name'),
      push_access_level: protectionLevel,
      merge_access_level: protectionLevel,
      ...switches,
    },
    confirms: true,
    prepare: confirmOverridingRule,
    explain: { 409: () => 'To change that rule, use branch.update_protected.' },
    show: ruleView,
  }),
  rest({
    id: 'branch.update_protected',
    tool: 'gitlab_protected_branch_update',
    kind: 'write',
    description: 'Change the rules of a branch that is already protected, such as allowing force pushes.',
    keywords: 'edit protection code owner',
    route: 'PATCH /projects/:project_id/protected_branches/:branch_name',
    params: { ...inRule, ...switches, allowed_to_push: grants, allowed_to_merge: grants },
    atLeastOne: [[...Object.keys(switches), 'allowed_to_push', 'allowed_to_merge']],
    confirms: true,
    prepare: confirmLooserRule,
    show: withEntryIds,
  }),
  rest({
    id: 'branch.unprotect',
    kind: 'destructive',
    description: "Remove a branch's protection. The branch stays.",
    keywords: 'unlock rule',
    route: 'DELETE /projects/:project_id/protected_branches/:branch_name',
    params: inRule,
  }),
];
