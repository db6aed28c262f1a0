// What a group sets up for itself and its projects.
import { avatarUpload } from '../families/avatars.js';
import { badgeActions } from '../families/badges.js';
import { containerHookActions } from '../families/container-hooks.js';
import { GROUP } from '../families/containers.js';
import { protectedBranchActions } from '../families/protected-branches.js';
import { protectedEnvironmentActions } from '../families/protected-environments.js';
import { pushRuleActions } from '../families/push-rules.js';
import { groupSecuritySettings } from '../families/security-settings.js';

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
  ...protectedEnvironmentActions(GROUP, (verb) => ({
    id: `group.protected_env_${verb}`,
    tool: `gitlab_group_protected_environment_${verb}`,
  })),
  ...pushRuleActions(GROUP),
  groupSecuritySettings,
  ...badgeActions(GROUP),
  avatarUpload({
    id: 'group.upload_avatar',
    needs: { role: 'Owner' },
    whose: "a group's",
    route: `PUT ${GROUP.route}`,
    params: GROUP.params,
  }),
];
