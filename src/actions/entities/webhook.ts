import { fields } from '../../core/action/index.js';

/** @route GET /projects/:id/hooks */
export interface Webhook {
  url?: string;
  [event: `${string}_events`]: boolean | null;
}

export const hookRow = fields('id name url events alert_status');

export const hookView = [
  ...hookRow,
  ...fields('description push_events_branch_filter branch_filter_strategy enable_ssl_verification disabled_until'),
];

export const hookSecrets = ['token', 'signing_token', 'custom_headers', 'url_variables'];
