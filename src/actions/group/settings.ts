// What a group sets up for itself and its projects.
import { containerHookActions } from '../families/container-hooks.js';
import { GROUP } from '../families/containers.js';
import { protectedBranchActions } from '../families/protected-branches.js';

export const settingsActions = [
  ...containerHookActions(GROUP),
  ...protectedBranchActions(GROUP, {
    names: {
      list: { id: 'group.protected_branch_list' },
      get: { id: 'group.protected_branch_get' },
      protect: { id: 'group.protected_branch_protect' },
      update: { id: 'group.protected_branch_update' },
      unprotect: { id: 'group.protected_branch_unprotect' },
    },
    ruleParam: 'branch',
    newRuleParam: 'name',
    needs: { tier: 'Premium', version: '17.5', role: 'Owner' },
  }),
];
