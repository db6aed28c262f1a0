/** One entry of who may push or merge. With a user, a group or a key, its level means nothing. */
export interface BranchAccess {
  access_level?: number | null;
  user_id?: number | null;
  group_id?: number | null;
  deploy_key_id?: number | null;
}

/** @route GET /projects/:id/protected_branches/:name */
export interface ProtectedBranch {
  name?: string;
  inherited?: boolean;
  allow_force_push?: boolean;
  code_owner_approval_required?: boolean;
  push_access_levels?: BranchAccess[];
  merge_access_levels?: BranchAccess[];
  unprotect_access_levels?: BranchAccess[];
}
