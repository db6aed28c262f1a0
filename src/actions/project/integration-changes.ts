// Setting up an integration: what it sends where, and what GitLab drops without a word.
import {
  type Action,
  ActionError,
  type ActionInfo,
  applyView,
  confirmAny,
  defineAction,
  fieldsParam,
  flag,
  type GitLabRequest,
  type JsonObject,
  listed,
  objectIn,
  type Params,
  requestFor,
  type Route,
  storedAt,
} from '../../core/action/index.js';
import { type Integration, integrationView, isSecretProperty, shownIntegration } from '../entities/integration.js';
import type { Container } from '../families/containers.js';
import { sending } from '../params/exposure.js';

/** GitLab's API reads these on every route, to choose the object or the user that it acts as. */
const RESERVED = ['id', 'sudo', 'private_token', 'access_token', 'job_token'];

/** Settings that say where the data goes. */
const ADDRESS = /(url|site|host|hostname|server|subdomain|webhook|recipients)$/;

const inheritance = {
  use_inherited_settings: flag("Use the parent group's or the instance's settings").needing({ version: '17.3' }),
};

/** `params` are the integration's own settings, or a `slug` with any settings in `config`. */
export function integrationSetter(
  container: Container,
  { route, params: own, ...about }: Omit<ActionInfo, 'kind'> & { route: Route; params: Params },
): Action {
  const params: Params = { ...container.params, ...own, ...inheritance, ...fieldsParam };
  const endpoint = { kind: 'write', route, params } as const;
  return defineAction({
    ...about,
    kind: 'write',
    confirms: true,
    params,
    rest: { route, show: integrationView },
    async run(input: JsonObject, call) {
      const request = requestFor(endpoint, input);
      const settings = { ...(input.config as JsonObject | undefined), ...request.json };
      refuseMisreadings(settings);
      const stored = (await storedAt<Integration>(call, request.path)) ?? {};
      await confirmAny(call, dangersOf(container, stored, settings));
      // While it inherits, GitLab answers with success and changes nothing.
      const json = stored.inherited ? { use_inherited_settings: false, ...settings } : settings;
      const write: GitLabRequest = { ...request, json, compare: (reply) => ignoredIn(reply, settings) };
      return applyView(
        shownIntegration(objectIn<Integration>(await call.gitlab.request(write))) ?? {},
        integrationView,
        input,
        call,
      );
    },
  });
}

function refuseMisreadings(settings: JsonObject): void {
  const reserved = RESERVED.find((name) => name in settings);
  if (reserved) throw new ActionError('input', `${reserved} is no setting of an integration. Leave it out of config.`);
  if (settings.active === false)
    throw new ActionError(
      'input',
      'GitLab turns on every integration that it is given settings for. To turn one off, use project.integration_delete or integration_delete_group.',
    );
}

const valueIn = (integration: Integration, name: string): unknown =>
  integration.properties?.[name] ?? (integration as JsonObject)[name];

function dangersOf({ noun }: Container, stored: Integration, settings: JsonObject): (string | false)[] {
  const spreads = noun === 'group' && 'apply to every subgroup and project that has no settings of its own';
  if (settings.use_inherited_settings === true)
    return [!stored.inherited && 'replace its settings with the inherited ones', spreads];
  const changed = Object.keys(settings).filter((name) => settings[name] !== valueIn(stored, name));
  const addresses = changed.filter((name) => ADDRESS.test(name) && settings[name]);
  const data = `the ${noun}'s data`;
  const mayErase = stored.active === true && addresses.length > 0 && !Object.keys(settings).some(isSecretProperty);
  return [
    ...addresses.map((name) =>
      /^\w+:\/\//.test(String(settings[name]))
        ? sending(data, String(settings[name]))
        : `send ${data} to its new ${name}`,
    ),
    !stored.active && addresses.length === 0 && `turn on an integration that gets ${data}`,
    mayErase && 'erase any password or token that it has stored',
    changed.some((name) => name.startsWith('confidential_') && settings[name] === true) &&
      'send it confidential issues or comments',
    changed.includes('enable_ssl_verification') &&
      settings.enable_ssl_verification === false &&
      "stop checking the service's certificate",
    stored.inherited === true && 'stop it from inheriting its settings',
    spreads,
  ];
}

/** GitLab drops a setting that the integration does not have. Its reply shows neither secrets nor all of the others. */
function ignoredIn(reply: Integration, settings: JsonObject): string | undefined {
  if (settings.use_inherited_settings === true) return undefined;
  const shown: JsonObject = { ...reply, ...reply.properties };
  const names = Object.keys(settings).filter((name) => !isSecretProperty(name) && name !== 'use_inherited_settings');
  const unseen = names.filter((name) => !(name in shown));
  const differing = names.filter((name) => typeof settings[name] === 'boolean' && shown[name] === !settings[name]);
  const warnings = [
    differing.length > 0 && `GitLab did not apply ${listed(differing, 10)}.`,
    unseen.length > 0 &&
      `GitLab's reply does not show ${listed(unseen, 10)}, and it ignores a name that it does not know. It shows: ${listed(Object.keys(reply.properties ?? {}), 30)}.`,
  ];
  return warnings.filter(Boolean).join(' ') || undefined;
}
