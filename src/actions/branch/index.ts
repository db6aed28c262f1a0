import { PROJECT } from '../families/containers.js';
import { protectedBranchActions } from '../families/protected-branches.js';
import { branches } from './branches.js';
import { branchRuleActions } from './rules.js';

export default [
  ...branches,
  ...branchRuleActions,
  ...protectedBranchActions(PROJECT, {
    names: {
      list: { id: 'branch.list_protected', tool: 'gitlab_protected_branches_list' },
      get: { id: 'branch.get_protected', tool: 'gitlab_protected_branch_get' },
      protect: { id: 'branch.protect' },
      update: { id: 'branch.update_protected', tool: 'gitlab_protected_branch_update' },
      unprotect: { id: 'branch.unprotect' },
    },
    ruleParam: 'branch_name',
    newRuleParam: 'branch_name',
  }),
];
