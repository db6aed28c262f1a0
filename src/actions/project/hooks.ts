import {
  ActionError,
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

const TESTABLE_EVENTS = fields(`
  push_events tag_push_events issues_events confidential_issues_events note_events merge_requests_events job_events
  pipeline_events wiki_page_events releases_events milestone_events emoji_events resource_access_token_events`);
const EVENTS = [...TESTABLE_EVENTS, 'confidential_note_events', 'deployment_events', 'feature_flag_events'];

const one = { ...inProject, hook_id: integer().required() };
const reveal = flag('Show whole URLs, whose paths may be secret').notSent();

const url = text()
  .secret()
  .reading((address) => {
    if (!address.includes(REDACTED)) return address.trim();
    throw new ActionError(
      'input',
      `url holds ${REDACTED}, so it is not the real address. To keep the address, leave url out.`,
    );
  });

const settings = {
  name: text().keepingEmpty(),
  description: text().keepingEmpty(),
  token: text('Secret that GitLab sends in X-Gitlab-Token'),
  ...Object.fromEntries(EVENTS.map((event) => [event, flag()])),
  push_events: flag('On by default'),
  push_events_branch_filter: text().keepingEmpty(),
  branch_filter_strategy: choice(['wildcard', 'regex', 'all_branches']),
  custom_webhook_template: text().keepingEmpty(),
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
    params: { ...inProject, url: url.required(), ...settings },
    reshape: summarised,
    secrets: hookSecrets,
    show: hookView,
  }),
  rest({
    id: 'project.hook_edit',
    kind: 'write',
    description: "Change a webhook's URL, events or secret token. A new URL clears the token, so send that again too.",
    keywords: 'update',
    route: 'PUT /projects/:project_id/hooks/:hook_id',
    params: { ...one, url, ...settings },
    atLeastOne: [['url', ...Object.keys(settings)]],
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
    description: 'Send a test event to a webhook.',
    keywords: 'ping trigger fire',
    route: 'POST /projects/:project_id/hooks/:hook_id/test/:event',
    params: { ...one, event: choice(TESTABLE_EVENTS).required() },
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
