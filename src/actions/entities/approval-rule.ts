import type { User } from './user.js';

/** @route GET /projects/:id/approval_rules/:approval_rule_id */
export interface ApprovalRule {
  name?: string;
  rule_type?: string;
  approvals_required?: number;
  users?: User[];
  groups?: { id: number; full_path?: string }[];
  protected_branches?: { id: number; name?: string }[];
  applies_to_all_protected_branches?: boolean;
}

/** @route GET /projects/:id/merge_requests/:iid/approval_state */
export interface ApprovalState {
  approval_rules_overwritten?: boolean;
  rules?: Pick<ApprovalRule, 'name' | 'rule_type' | 'approvals_required'>[];
}
