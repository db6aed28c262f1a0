import { fields } from '../../core/action/index.js';
import { isSecretName } from '../api/secret-names.js';

export const settingsView = fields(`
  signup_enabled require_admin_approval_after_user_signup domain_allowlist password_authentication_enabled_for_web
  require_two_factor_authentication admin_mode default_project_visibility default_group_visibility
  restricted_visibility_levels enabled_git_access_protocol import_sources default_branch_name shared_runners_enabled
  max_attachment_size max_artifacts_size allow_local_requests_from_web_hooks_and_services`);

/** What GitLab stores encrypted, or is a credential, under a name that does not say so. */
export const settingSecrets = fields(`
  product_analytics_configurator_connection_string arkose_labs_client_xid telesign_customer_xid eks_access_key_id`);

/** By name, so that it holds for the settings of later versions too. Flags and rate limits have such names as well. */
export function isSecretSetting(name: string, value: unknown): boolean {
  const isPlain = typeof value === 'boolean' || typeof value === 'number';
  return !isPlain && (isSecretName(name) || settingSecrets.includes(name));
}
