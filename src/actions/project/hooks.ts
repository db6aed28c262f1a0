import {
  choice,
  fields,
  flag,
  inProject,
  integer,
  type JsonObject,
  REDACTED,
  rest,
  text,
} from '../../core/action/index.js';
import { hookRow, hookSecrets, hookView, type Webhook } from '../entities/webhook.js';
import { sending } from '../params/exposure.js';
import { prepareEdit, refuseUnusedFilter } from './hook-changes.js';

const TESTABLE_EVENTS = fields(`
  push_events tag_push_events issues_events confidential_issues_events note_events merge_requests_events job_events
  pipeline_events wiki_page_events releases_events milestone_events emoji_events resource_access_token_events`);
const EVENTS = [...TESTABLE_EVENTS, 'confidential_note_events', 'deployment_events', 'feature_flag_events'];

/** The events that came after 16.0. */
const EVENT_VERSIONS = {
  emoji_events: '16.4',
  resource_access_token_events: '16.10',
  feature_flag_events: '17.5',
  milestone_events: '18.2',
} as const;

/** For these, GitLab's sample is the newest issue or comment that the caller can see, confidential or not. */
const SAMPLES_ANY_ISSUE = ['issues_events', 'confidential_issues_events', 'note_events'];

const testedEvent = choice(TESTABLE_EVENTS)
  .needing({ version: EVENT_VERSIONS.milestone_events }, ['milestone_events'])
  .confirming(
    (event) =>
      SAMPLES_ANY_ISSUE.includes(event) && 'send the receiver a real issue or comment, which may be confidential',
  );

const explainUrl = {
  422: () =>
    'For "Invalid url given": the host must resolve, and a local one must be allowed in the instance\'s outbound requests settings.',
};

const one = { ...inProject, hook_id: integer().required() };
const reveal = flag('Show whole URLs, whose paths may be secret').notSent();

const url = text()
  .secret()
  .reading((address) => address.trim());

const settings = {
  name: text().keepingEmpty().needing({ version: '17.0' }),
  description: text().keepingEmpty().needing({ version: '17.0' }),
  token: text('Secret that GitLab sends in X-Gitlab-Token').secret(),
  ...Object.fromEntries(EVENTS.map((event) => [event, flag()])),
  ...Object.fromEntries(Object.entries(EVENT_VERSIONS).map(([event, version]) => [event, flag().needing({ version })])),
  push_events: flag('On by default'),
  push_events_branch_filter: text().keepingEmpty(),
  branch_filter_strategy: choice(['wildcard', 'regex', 'all_branches']).needing(
    { version: '17.2', instead: 'The filter is always a wildcard there.' },
    ['regex', 'all_branches'],
  ),
  custom_webhook_template: text().keepingEmpty().needing({ version: '16.10' }),
  enable_ssl_verification: flag(),
};

export const hookActions = [
  rest({
    id: 'project.hook_list',
    kind: 'read',
    description: "List a project's webhooks.",
    route: 'GET /projects/:project_id/hooks',
    params: { ...inProject, reveal },
    reshape: summarised,
    secrets: hookSecrets,
    list: 'hooks',
    show: hookRow,
  }),
  rest({
    id: 'project.hook_get',
    kind: 'read',
    description: 'Get one webhook of a project, with its events and whether GitLab has disabled it.',
    route: 'GET /projects/:project_id/hooks/:hook_id',
    params: { ...one, reveal },
    reshape: summarised,
    secrets: hookSecrets,
    show: hookView,
  }),
  rest({
    id: 'project.hook_add',
    kind: 'write',
    description: 'Add a webhook to a project: GitLab calls its URL on the chosen events.',
    keywords: 'create notify callback',
    route: 'POST /projects/:project_id/hooks',
    params: {
      ...inProject,
      url: url.required().confirming((address) => sending("the project's events", address)),
      ...settings,
    },
    prepare(input) {
      refuseUnusedFilter(input);
      return {};
    },
    explain: explainUrl,
    reshape: summarised,
    secrets: hookSecrets,
    show: hookView,
  }),
  rest({
    id: 'project.hook_edit',
    kind: 'write',
    confirms: true,
    description: "Change a webhook's URL, events or secret token. A new URL clears the token and custom headers.",
    keywords: 'update',
    route: 'PUT /projects/:project_id/hooks/:hook_id',
    params: { ...one, url, ...settings },
    atLeastOne: [['url', ...Object.keys(settings)]],
    prepare: prepareEdit,
    explain: explainUrl,
    reshape: summarised,
    secrets: hookSecrets,
    show: hookView,
  }),
  rest({
    id: 'project.hook_delete',
    kind: 'destructive',
    description: 'Delete a webhook from a project.',
    route: 'DELETE /projects/:project_id/hooks/:hook_id',
    params: one,
  }),
  rest({
    id: 'project.hook_test',
    kind: 'write',
    needs: { version: '16.11' },
    description: "Send a test event to a webhook. It holds the project's real data, and the receiver may act on it.",
    keywords: 'ping trigger fire',
    route: 'POST /projects/:project_id/hooks/:hook_id/test/:event',
    params: { ...one, event: testedEvent.required() },
    explain: {
      422: () => "Either the event was sent and those are the receiver's words, or GitLab had no such event to send.",
    },
  }),
];

/** Adds `events`, the flags that are on. Hides the URL's path, which for chat services is the whole credential. */
function summarised(hook: Webhook | Webhook[] | undefined, input: JsonObject): unknown {
  if (Array.isArray(hook)) return hook.map((each) => summarised(each, input));
  if (!hook) return hook;
  const address = hook.url;
  return {
    ...hook,
    url: input.reveal ? address : address?.replace(/^((?:\w+:\/\/)?[^/?#]*)(?<!:)[/?#].+/s, `$1/${REDACTED}`),
    events: Object.entries(hook).flatMap(([name, isOn]) => (name.endsWith('_events') && isOn === true ? name : [])),
  };
}
