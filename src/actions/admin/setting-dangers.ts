// Which application settings need confirmation. Most lock people out one way and open the instance the other, so
// their names decide and their values do not.
import { fields } from '../../core/action/index.js';

const anyOf = (parts: string): RegExp => new RegExp(fields(parts).join('|'));

const DANGERS: readonly [effect: string, names: RegExp][] = [
  [
    'change who can sign up, sign in or work, which can lock people out or let strangers in',
    anyOf(`
      ^sign(up|in)_ ^sign_in_ password_authentication two_factor ^admin_mode$ oauth ^domain_(allow|deny|white|black)list
      ^email_(restrictions|confirmation|otp) ^require_(admin|email) ^auto_(approve|ban) _ips($|_) ^deactivate_dormant
      ^external_auth ^enforce_terms$ ^terms$ ^maintenance_mode$ ^silent_ _access_protocol$ _key_restriction$ ^max_login
      ^authorized_keys personal_access_tokens?_(lifetime|expiry) ^disable_personal ^max_ssh_key _expiration_(enforced|interval)$
      ^session_expire captcha_(protection_)?enabled$ ^throttle_ ^minimum_password ^password_.*_required$ client_registration
      registration_token ^valid_runner_registrars$ ^lock_memberships ldap ^user_default_(external|internal) ^allow_bypass`),
  ],
  [
    'change what people can see or what GitLab may reach',
    anyOf(`
      visibility local_requests ^deny_all_requests ^dns_rebinding ^import_sources$ ^(bulk_import|project_export)_enabled$
      offline_transfer ^protected_ci_variables$ job_token anyone_to_pull anonymous _public_only$ _encryption_enabled$
      uri_includes$ ^iframe_ ^pages_(access|domain) _forwarding$ ^default_branch_protection ^prevent_merge ^disable_overriding
      ^secret_push_protection ^pre_receive_secret`),
  ],
  [
    'send users or data to another address',
    anyOf(
      '_url(_root)?$ _endpoint$ _hostname$ _dsn$ _registry$ ^after_sign_out_path$ ^abuse_notification ^admin_notification ^vscode_',
    ),
  ],
  [
    'change what GitLab deletes by itself, and when',
    anyOf('delet(e|ion) ^inactive_ retention _expire_in$ ^archive_builds ^keep_latest ^container_expiration'),
  ],
];

/** In words that follow "It would". They name no value, since that may be secret. */
export function dangerOfSettings(names: readonly string[], isSecret: (name: string) => boolean): string | false {
  const touched = DANGERS.map(([effect, pattern]) => [effect, names.filter((name) => pattern.test(name))] as const);
  const dangers = [...touched, ['replace a secret that cannot be read back here', names.filter(isSecret)] as const]
    .filter(([, found]) => found.length > 0)
    .map(([effect, found]) => `${effect} (${found.join(', ')})`);
  return dangers.length > 0 && dangers.join(', and ');
}
