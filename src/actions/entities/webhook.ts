import { fields } from '../../core/action/index.js';

/** @route GET /projects/:id/hooks/:hook_id */
export interface Webhook {
  url?: string;
  /** From 19.0. */
  token_present?: boolean;
  custom_headers?: { key?: string }[];
  url_variables?: { key?: string }[];
  branch_filter_strategy?: string;
  enable_ssl_verification?: boolean;
  [event: `${string}_events`]: boolean | null;
}

/** The reply to resending an event. */
export interface HookRetry {
  response_status?: number | null;
}

export const hookRow = fields('id name url events alert_status');

export const hookView = [
  ...hookRow,
  ...fields('description push_events_branch_filter branch_filter_strategy enable_ssl_verification disabled_until'),
  ...fields('custom_header_keys url_variable_keys'),
];

export const hookSecrets = ['token', 'signing_token', 'custom_headers', 'url_variables'];

/** The names of the `…_events` flags that are on, in a hook or an integration. */
export function enabledEvents(settings: object): string[] {
  return Object.entries(settings).flatMap(([name, isOn]) => (name.endsWith('_events') && isOn === true ? name : []));
}
