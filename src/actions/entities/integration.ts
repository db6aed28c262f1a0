import { fields, type JsonObject, masked } from '../../core/action/index.js';
import { enabledEvents } from './webhook.js';

/** @route GET /projects/:id/integrations/:slug */
export interface Integration {
  active?: boolean;
  inherited?: boolean;
  properties?: JsonObject | null;
}

export const integrationRowView = fields<Integration>('slug title active inherited updated_at');
export const integrationView = [...integrationRowView, 'events', 'properties'];

/** GitLab means to leave these out of its replies, and some versions have missed one. A project's key is no secret. */
export const isSecretProperty = (name: string): boolean =>
  /token|password|secret|webhook|(?<!project)_key$|account_json$/.test(name);

/** Adds `events`, the flags that are on, and keeps the properties that are set and not secret. */
export function shownIntegration(integration: Integration | undefined): object | undefined {
  if (!integration) return integration;
  const properties = Object.entries(integration.properties ?? {})
    .filter(([name, value]) => !isSecretProperty(name) && value !== null && value !== '')
    .map(([name, value]) => [name, typeof value === 'string' ? masked(value) : value] as const);

  return { ...integration, events: enabledEvents(integration), properties: Object.fromEntries(properties) };
}
