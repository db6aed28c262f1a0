import type { JsonObject } from '../../core/action/index.js';

/** @route GET /projects/:id/feature_flags/:feature_flag_name */
export interface FeatureFlag {
  active?: boolean;
  strategies?: { id: number; name: string; parameters?: JsonObject; scopes?: { environment_scope?: string }[] }[];
}

/** @route GET /projects/:id/feature_flags_user_lists/:iid */
export interface FlagUserList {
  user_xids?: string;
}
