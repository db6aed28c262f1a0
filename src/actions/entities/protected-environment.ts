import { fields } from '../../core/action/index.js';
import type { BranchAccess } from './protected-branch.js';

/** One entry of who may deploy, or who must approve. */
export interface EnvironmentAccess extends BranchAccess {
  id?: number;
  required_approvals?: number;
  group_inheritance_type?: number;
}

/** @route GET /projects/:id/protected_environments/:name */
export interface ProtectedEnvironment {
  required_approval_count?: number;
  deploy_access_levels?: EnvironmentAccess[];
  approval_rules?: EnvironmentAccess[];
}

export const protectedEnvironmentRow = fields(`
  name deploy_access_levels.access_level_description
  approval_rules.access_level_description approval_rules.required_approvals`);

export const protectedEnvironmentView = [
  ...protectedEnvironmentRow,
  ...fields('deploy_access_levels.id approval_rules.id'),
];
