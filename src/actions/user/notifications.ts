import {
  type Action,
  type ActionInfo,
  type Call,
  choice,
  fields,
  flag,
  type JsonObject,
  type Params,
  rest,
  text,
} from '../../core/action/index.js';
import { GROUP, PROJECT } from '../families/containers.js';

const LEVELS = ['disabled', 'mention', 'participating', 'watch', 'custom'];

const EVENTS = fields(`
  new_note new_issue reopen_issue close_issue reassign_issue issue_due new_merge_request push_to_merge_request
  reopen_merge_request close_merge_request reassign_merge_request change_reviewer_merge_request merge_merge_request
  merge_when_pipeline_succeeds failed_pipeline fixed_pipeline success_pipeline moved_project new_release`);

const events = Object.fromEntries(EVENTS.map((event) => [event, flag()]));
const newEpic = { new_epic: flag('GitLab Premium') };
const localLevel = choice([...LEVELS, 'global'], 'global: as your global setting. The events count only with custom');

/** `scope` completes "notifications". */
function actionsOf(name: string, scope: string, route: '' | `/${string}`, params: Params, settings: Params): Action[] {
  const named = (verb: string): Pick<ActionInfo, 'id' | 'tool'> => ({
    id: `user.notification_${name}_${verb}`,
    tool: `gitlab_notification_${name}_${verb}`,
  });
  const show = fields('notification_email' in settings ? 'level events notification_email' : 'level events');
  return [
    rest({
      ...named('get'),
      kind: 'read',
      description: `Get your settings for email notifications ${scope}.`,
      keywords: 'my level watching',
      route: `GET ${route}/notification_settings`,
      params,
      show,
    }),
    rest({
      ...named('update'),
      kind: 'write',
      description: `Change which email notifications you get ${scope}.`,
      keywords: 'my level watch unwatch mute silence stop emails',
      route: `PUT ${route}/notification_settings`,
      params: { ...params, ...settings },
      atLeastOne: [Object.keys(settings)],
      reshape: warnOfIdleEvents,
      show,
    }),
  ];
}

/** GitLab stores the events at any level, and heeds them at one. */
function warnOfIdleEvents(stored: { level?: string } | undefined, input: JsonObject, call: Call): unknown {
  if (stored?.level !== 'custom' && [...EVENTS, 'new_epic'].some((event) => input[event] !== undefined))
    call.note('The events were saved, but count only once level is custom.');
  return stored;
}

export const notificationActions = [
  ...actionsOf(
    'global',
    'by default, across GitLab',
    '',
    {},
    {
      level: choice(LEVELS, 'The events count only with custom'),
      notification_email: text('One of your verified addresses'),
      ...events,
      ...newEpic,
    },
  ),
  ...actionsOf('group', 'from a group', GROUP.route, GROUP.params, { level: localLevel, ...events, ...newEpic }),
  ...actionsOf('project', 'from a project', PROJECT.route, PROJECT.params, { level: localLevel, ...events }),
];
