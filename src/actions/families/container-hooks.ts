// The webhooks of a project or a group: their events, and what GitLab sends them.
import { type Action, ActionError, choice, fields, flag, integer, type Params, rest } from '../../core/action/index.js';
import type { HookRetry } from '../entities/webhook.js';
import type { Container } from './containers.js';
import { hookValueActions } from './hook-values.js';
import { hookActions, type HookOwner, oneHook } from './hooks.js';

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

const events: Params = {
  ...Object.fromEntries(EVENTS.map((event) => [event, flag()])),
  ...Object.fromEntries(Object.entries(EVENT_VERSIONS).map(([event, version]) => [event, flag().needing({ version })])),
  push_events: flag('On by default'),
};

const groupEvents: Params = {
  subgroup_events: flag(),
  member_events: flag(),
  project_events: flag().needing({ version: '18.2' }),
  vulnerability_events: flag().needing({ version: '18.0' }),
};

/** For these, GitLab's sample is the newest issue or comment that the caller can see, confidential or not. */
const SAMPLES_ANY_ISSUE = ['issues_events', 'confidential_issues_events', 'note_events'];

const testedEvent = choice(TESTABLE_EVENTS)
  .needing({ version: EVENT_VERSIONS.milestone_events }, ['milestone_events'])
  .confirming(
    (event) =>
      SAMPLES_ANY_ISSUE.includes(event) && 'send the receiver a real issue or comment, which may be confidential',
  );

export function containerHookActions({ noun, route, params }: Container): Action[] {
  const isGroup = noun === 'group';
  const owner: HookOwner = {
    noun,
    called: 'webhook',
    route: `${route}/hooks`,
    params,
    idParam: 'hook_id',
    events: isGroup ? { ...events, ...groupEvents } : events,
    namedSince: isGroup ? '17.1' : '17.0',
    needs: isGroup ? { tier: 'Premium', role: 'Owner' } : { role: 'Maintainer' },
    named: (verb) => ({ id: `${noun}.hook_${verb}` }),
  };
  const one = oneHook(owner);
  return [
    ...hookActions(owner),
    ...hookValueActions(owner, 'custom_header'),
    ...hookValueActions(owner, 'url_variable'),
    rest({
      ...owner.named('test'),
      kind: 'write',
      needs: { ...owner.needs, version: isGroup ? '17.1' : '16.11' },
      description: isGroup
        ? "Send a test event to a group's webhook. It holds real data of one of its projects, and the receiver may act on it."
        : "Send a test event to a webhook. It holds the project's real data, and the receiver may act on it.",
      keywords: 'ping trigger fire',
      route: `POST ${one.route}/test/:event`,
      params: { ...one.params, event: testedEvent.required() },
      explain: {
        422: () => "Either the event was sent and those are the receiver's words, or GitLab had no such event to send.",
      },
    }),
    rest({
      ...owner.named('deliveries'),
      kind: 'read',
      needs: { ...owner.needs, version: '17.3' },
      description: `List what a ${noun}'s webhook was sent in the last 7 days, and how the receiver answered, 20 to a page.`,
      keywords: 'recent events log history failed failing debug why not firing',
      route: `GET ${one.route}/events`,
      params: { ...one.params, status: choice(['successful', 'client_failure', 'server_failure']) },
      // GitLab refuses a larger page here.
      fixed: { per_page: 20 },
      secrets: ['url', 'request_headers', 'response_headers'],
      list: 'deliveries',
      show: fields('id trigger response_status execution_duration created_at'),
    }),
    rest({
      ...owner.named('resend_event'),
      kind: 'write',
      needs: { ...owner.needs, version: '17.4' },
      description: `Resend an earlier event to a ${noun}'s webhook. The receiver may act on it again.`,
      keywords: 'retry redeliver replay failed delivery',
      route: `POST ${one.route}/events/:hook_log_id/resend`,
      params: { ...one.params, hook_log_id: integer(`From ${noun}.hook_deliveries`).required() },
      reshape(retry: HookRetry | undefined) {
        // GitLab answers 201 whatever the receiver said.
        const status = retry?.response_status ?? 0;
        if (status < 300) return retry;
        throw new ActionError('failed', `GitLab sent the event again, and the receiver answered ${status}.`);
      },
    }),
  ];
}
