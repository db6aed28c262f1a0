// The instance's application settings. GitLab returns most of their secrets in clear.
import {
  ActionError,
  applyView,
  type Call,
  defineAction,
  didYouMean,
  fieldsParam,
  freeForm,
  isObject,
  type JsonObject,
  objectIn,
  quote,
  REDACTED,
  requestFor,
} from '../../core/action/index.js';
import { isSecretSetting, settingSecrets, settingsView } from '../entities/application-settings.js';
import { ADMINISTRATOR } from '../params/needs.js';
import { isNamedLike, nameSearch } from './name-search.js';
import { dangerOfSettings } from './setting-dangers.js';

/** GitLab reads these from any request's body, to decide who is calling. */
const NO_SETTING = /^(sudo|(private|access|bearer|job)_token)$|^_|\W/;

// Masked as a log is, for credentials inside addresses and texts.
const shared = { needs: ADMINISTRATOR, secrets: settingSecrets, showsCiOutput: true };

const reading = {
  kind: 'read',
  route: 'GET /application/settings',
  params: { ...nameSearch, ...fieldsParam },
} as const;

const changes = freeForm('New values by name, such as {"signup_enabled": false}. A list replaces the stored one')
  .required()
  .secret()
  .notSent()
  .reading((settings) => {
    const names = Object.keys(settings);
    if (names.length === 0) throw new ActionError('input', 'settings is empty. Name at least one setting.');
    const wrong = names.find((name) => NO_SETTING.test(name));
    if (wrong !== undefined) throw new ActionError('input', `${quote(wrong)} is not the name of a setting.`);
    return settings;
  })
  .confirming((settings) => dangerOfSettings(Object.keys(settings), (name) => isSecretSetting(name, settings[name])));

const updating = { kind: 'write', route: 'PUT /application/settings', params: { settings: changes } } as const;

export const settingsActions = [
  defineAction({
    id: 'admin.settings_get',
    tool: 'gitlab_get_settings',
    description:
      "Get the instance's application settings: the main ones, or of its hundreds those that match search. Never a secret.",
    keywords: 'configuration global signup rate limit allowed registrations',
    rest: { route: reading.route, show: settingsView },
    ...reading,
    ...shared,
    async run(input, call) {
      const all = withSecretsMasked(objectIn(await call.gitlab.request(requestFor(reading, input))));
      if (input.search === undefined) return applyView(all, settingsView, input, call);
      const found = Object.keys(all).filter((name) => isNamedLike(name, input.search));
      if (found.length === 0) call.note(`No setting's name has all those words. Try fewer, or fields: ["*"].`);
      return applyView(all, found, input, call);
    },
  }),
  defineAction({
    id: 'admin.settings_update',
    tool: 'gitlab_update_settings',
    description: "Change the instance's application settings. Find their names with admin.settings_get and search.",
    keywords:
      'configuration global enable disable signup maintenance mode rate limit default policy maximum attachment size everyone',
    rest: { route: updating.route },
    ...updating,
    ...shared,
    async run({ settings }, call) {
      const stored = objectIn(await call.gitlab.request(requestFor(updating, {}, settings)));
      noteUnapplied(settings, stored, call);
      const changed = Object.entries(stored).filter(([name]) => Object.hasOwn(settings, name));
      return { settings: withSecretsMasked(Object.fromEntries(changed)) };
    },
  }),
];

/** The mask tells that a secret is set. */
function withSecretsMasked(settings: JsonObject): JsonObject {
  const shown = (name: string, value: unknown): unknown => {
    if (value && isSecretSetting(name, value)) return REDACTED;
    return isObject(value) ? withSecretsMasked(value) : value;
  };
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, shown(name, value)]));
}

/** GitLab answers 200 where it drops a name that it does not know, or that the license does not cover. */
function noteUnapplied(asked: JsonObject, stored: JsonObject, call: Call): void {
  for (const [name, value] of Object.entries(asked)) {
    if (!Object.hasOwn(stored, name)) {
      const doubt = 'GitLab ignored it, as unknown or not licensed, unless it is one of the few that are never shown';
      call.note(`${quote(name)} is not in the reply: ${doubt}.${didYouMean(name, Object.keys(stored))}`);
    } else if (typeof value !== 'object' && typeof value !== 'string' && value !== stored[name])
      call.note(`GitLab accepted the request, but ${name} has another value than was asked.`);
  }
}
