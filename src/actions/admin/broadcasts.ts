import { type Call, choice, fields, flag, HOUR_MS, list, rest, text } from '../../core/action/index.js';
import { accessLevel } from '../params/access-level.js';
import { requiredId as id } from '../params/id.js';
import { ADMINISTRATOR as needs } from '../params/needs.js';
import { time, timestampOf } from '../params/time.js';

const THEMES = ['indigo', 'blue', 'green', 'red'].flatMap((colour) => [colour, `light-${colour}`]);

const moment = time('ISO 8601; UTC unless it has a zone');

// GitLab's API gives every message to anyone, whatever its targets.
const message = text('Markdown').confirming(
  () => 'publish that message to the instance, readable even without signing in',
);

const settings = {
  starts_at: moment,
  ends_at: moment,
  broadcast_type: choice(['banner', 'notification']),
  target_access_levels: list(accessLevel, 'Show it only to these roles; replaces the list'),
  target_path: text('Show it only on these pages, such as */welcome').keepingEmpty(),
  dismissable: flag(),
  theme: choice([...THEMES, 'dark', 'light']).needing({ version: '17.6' }),
  font: text('Text colour, such as #FFFFFF'),
};

const messageRow = fields('id message active starts_at ends_at broadcast_type');
const messageView = [...messageRow, ...fields('target_access_levels target_path dismissable')];

export const broadcastActions = [
  rest({
    id: 'admin.broadcast_message_list',
    tool: 'gitlab_list_broadcast_messages',
    kind: 'read',
    description: "List broadcast messages: the instance's banners and announcements, past and planned.",
    route: 'GET /broadcast_messages',
    params: {},
    list: 'messages',
    show: messageRow,
  }),
  rest({
    id: 'admin.broadcast_message_get',
    tool: 'gitlab_get_broadcast_message',
    kind: 'read',
    description: 'Get one broadcast message, with when and to whom it shows.',
    keywords: 'banner announcement',
    route: 'GET /broadcast_messages/:id',
    params: { id },
    show: messageView,
  }),
  rest({
    id: 'admin.broadcast_message_create',
    tool: 'gitlab_create_broadcast_message',
    kind: 'write',
    needs,
    description: 'Announce something to all users with a broadcast message. By default it shows for one hour.',
    keywords: 'post banner announcement maintenance downtime notice warn everybody everyone offline',
    route: 'POST /broadcast_messages',
    params: { message: message.required(), ...settings },
    // GitLab's default end is an hour from now, so a later message would never show.
    prepare({ starts_at, ends_at }, call) {
      if (ends_at || !starts_at) return {};
      return { ends_at: new Date(Math.max(timestampOf(starts_at), call.clock.now()) + HOUR_MS).toISOString() };
    },
    reshape: noteIfNeverShown,
    show: messageView,
  }),
  rest({
    id: 'admin.broadcast_message_update',
    tool: 'gitlab_update_broadcast_message',
    kind: 'write',
    needs,
    description: "Change a broadcast message's text, times or audience.",
    keywords: 'edit extend banner announcement',
    route: 'PUT /broadcast_messages/:id',
    params: { id, message, ...settings },
    atLeastOne: [['message', ...Object.keys(settings)]],
    reshape: noteIfNeverShown,
    show: messageView,
  }),
  rest({
    id: 'admin.broadcast_message_delete',
    tool: 'gitlab_delete_broadcast_message',
    kind: 'destructive',
    needs,
    description: 'Delete a broadcast message.',
    keywords: 'remove take down banner announcement outage',
    route: 'DELETE /broadcast_messages/:id',
    params: { id },
  }),
];

function noteIfNeverShown(
  stored: { starts_at?: string; ends_at?: string } | undefined,
  _input: unknown,
  call: Call,
): unknown {
  if (Date.parse(stored?.ends_at ?? '') <= Date.parse(stored?.starts_at ?? ''))
    call.note('It ends before it starts, so nobody will see it. Set a later ends_at.');
  return stored;
}
