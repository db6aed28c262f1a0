import {
  type Action,
  type ActionInfo,
  choice,
  flag,
  integer,
  type JsonObject,
  type Params,
  REDACTED,
  rest,
  text,
  textByName,
} from '../../core/action/index.js';
import { enabledEvents, hookRow, hookSecrets, hookView, type Webhook } from '../entities/webhook.js';
import { sending } from '../params/exposure.js';
import { prepareEdit, refuseUnusedFilter } from './hook-changes.js';

/** A project, a group or the instance, as the owner of webhooks. */
export interface HookOwner {
  /** As in "the project's events". */
  readonly noun: string;
  /** What its hooks are called. */
  readonly called: 'webhook' | 'system hook';
  /** The route of the list. */
  readonly route: `/${string}`;
  readonly params: Params;
  /** The name of the parameter that holds a hook's id. */
  readonly idParam: string;
  /** Its `…_events` flags. */
  readonly events: Params;
  /** The first version in which its hooks have a name and a description. */
  readonly namedSince: `${number}.${number}`;
  readonly needs?: ActionInfo['needs'];
  /** The id, and the tool if it is not the usual one, of `list`, `add`, `set_url_variable` and so on. */
  named(verb: string): Pick<ActionInfo, 'id' | 'tool'>;
}

/** The route and the parameters of one hook. */
export function oneHook({ route, params, idParam }: HookOwner): { route: `/${string}`; params: Params } {
  return { route: `${route}/:${idParam}`, params: { ...params, [idParam]: integer().required() } };
}

const explainUrl = {
  422: () =>
    'For "Invalid url given": the host must resolve, and a local one must be allowed in the instance\'s outbound requests settings. Each {name} in it must be in url_variables.',
};

const reveal = flag('Show whole URLs, whose paths may be secret').notSent();

const url = text()
  .secret()
  .reading((address) => address.trim());

const secretsByName = textByName()
  .secret()
  .encoded((values) => Object.entries(values).map(([key, value]) => ({ key, value })));

function settingsOf({ events, namedSince }: HookOwner): Params {
  return {
    name: text().keepingEmpty().needing({ version: namedSince }),
    description: text().keepingEmpty().needing({ version: namedSince }),
    token: text('Secret that GitLab sends in X-Gitlab-Token').secret(),
    ...events,
    push_events_branch_filter: text().keepingEmpty(),
    branch_filter_strategy: choice(['wildcard', 'regex', 'all_branches']).needing(
      { version: '17.2', instead: 'The filter is always a wildcard there.' },
      ['regex', 'all_branches'],
    ),
    custom_webhook_template: text().keepingEmpty().needing({ version: '16.10' }),
    enable_ssl_verification: flag(),
    url_variables: secretsByName.described('Secret values, by name, for each {name} in url'),
  };
}

export function hookActions(owner: HookOwner): Action[] {
  const { noun, called, route, params, needs } = owner;
  const one = oneHook(owner);
  const settings = settingsOf(owner);
  const givesHook = { needs, reshape: shownHook, secrets: hookSecrets, show: hookView };
  const theOwner = noun === 'instance' ? 'the instance' : `a ${noun}`;
  return [
    rest({
      ...owner.named('list'),
      ...givesHook,
      kind: 'read',
      description: `List ${theOwner}'s ${called}s.`,
      route: `GET ${route}`,
      params: { ...params, reveal },
      list: 'hooks',
      show: hookRow,
    }),
    rest({
      ...owner.named('get'),
      ...givesHook,
      kind: 'read',
      description: `Get one ${called} of ${theOwner}, with its events and whether GitLab has disabled it.`,
      route: `GET ${one.route}`,
      params: { ...one.params, reveal },
    }),
    rest({
      ...owner.named('add'),
      ...givesHook,
      kind: 'write',
      description: `Add a ${called} to ${theOwner}: GitLab calls its URL on the chosen events.`,
      keywords: 'create notify callback post send events endpoint',
      route: `POST ${route}`,
      params: {
        ...params,
        url: url.required().confirming((address) => sending(`the ${noun}'s events`, address)),
        ...settings,
        // Not in an edit, where GitLab drops them if the URL changes too.
        custom_headers: secretsByName.described('HTTP headers to send, by name').needing({ version: '17.1' }),
      },
      prepare(input) {
        refuseUnusedFilter(input);
        return {};
      },
      explain: explainUrl,
    }),
    rest({
      ...owner.named('edit'),
      ...givesHook,
      kind: 'write',
      confirms: true,
      description: `Change a ${noun === 'group' ? 'group ' : ''}${called}'s URL, events or secret token. A new URL clears the token and custom headers.`,
      keywords: 'update point also send events',
      route: `PUT ${one.route}`,
      params: { ...one.params, url, ...settings },
      atLeastOne: [['url', ...Object.keys(settings)]],
      prepare: (input, call) => prepareEdit({ noun, route: one.route }, input, call),
      explain: explainUrl,
    }),
    rest({
      ...owner.named('delete'),
      needs,
      kind: 'destructive',
      description: `Delete a ${called} from ${theOwner}.`,
      route: `DELETE ${one.route}`,
      params: one.params,
    }),
  ];
}

/** Adds `events`, the flags that are on. Hides the URL's path, which for chat services is the whole credential. */
function shownHook(hook: Webhook | Webhook[] | undefined, input: JsonObject): unknown {
  if (Array.isArray(hook)) return hook.map((each) => shownHook(each, input));
  if (!hook) return hook;
  const address = hook.url;
  const namesIn = (rows: Webhook['custom_headers']): unknown => (rows?.length ? rows.map(({ key }) => key) : undefined);
  return {
    ...hook,
    url: input.reveal ? address : address?.replace(/^((?:\w+:\/\/)?[^/?#]*)(?<!:)[/?#].+/s, `$1/${REDACTED}`),
    events: enabledEvents(hook),
    custom_header_keys: namesIn(hook.custom_headers),
    url_variable_keys: namesIn(hook.url_variables),
  };
}
