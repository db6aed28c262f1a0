import { type Matchers, mentions, namesIn, only, ordered, where } from '../filters.js';
import type { Json } from '../json.js';
import { findUser, projectOf, showUser } from '../lookup.js';
import { page } from '../paging.js';
import type { Reply } from '../reply.js';
import { found, ok, route, type RouteCall, text } from '../route.js';
import { SEEDED_AT, type UserRecord } from '../state.js';

const NO_STATUS = { emoji: null, message: null, availability: 'not_set', clear_status_at: null };

export const userOf = ({ state, at }: RouteCall): UserRecord => found(findUser(state, at.user), 'User');

const showProfile = (call: RouteCall, user: UserRecord): Json => ({
  ...showUser(call, user),
  ...{ bot: false, created_at: SEEDED_AT },
  ...user.profile,
});

const USER_FILTERS: Matchers<UserRecord> = {
  search: mentions('username', 'name'),
  username: ({ username }, wanted) => username === wanted.toLowerCase(),
  // GitLab takes only `true` for these. Everyone here is active, and nobody external.
  active: () => true,
  blocked: only(() => false),
  external: only(() => false),
  humans: only(({ profile }) => !profile?.bot),
};

const EVENT_FILTERS: Matchers<Json> = {
  action: ({ action_name }, action) =>
    String(action_name).startsWith({ created: 'opened', merged: 'accepted' }[action] ?? action),
  target_type: ({ target_type }, type) => String(target_type).toLowerCase() === type.replace('_', ''),
  after: ({ created_at }, day) => String(created_at).slice(0, 10) > day,
  before: ({ created_at }, day) => String(created_at).slice(0, 10) < day,
};
const EVENTS = `${namesIn(EVENT_FILTERS)} sort page per_page`;

function events(call: RouteCall, wanted: (event: Json) => boolean): Reply {
  const rows = where(call, call.state.events.filter(wanted), EVENT_FILTERS);
  return page(call, text(call, 'sort') === 'asc' ? rows.reverse() : rows, (event) => {
    const author = found(findUser(call.state, event.author_id));
    return { ...event, author: showUser(call, author), author_username: author.username };
  });
}

export const users = [
  route('GET /version', '', ({ state }) => ok({ ...state.settings.edition, revision: 'stand-in' })),

  route('GET /user', '', (call) => ok({ ...showProfile(call, call.user), email: `${call.user.username}@example.com` })),

  route('GET /personal_access_tokens/self', '', ({ token: { id, user_id, scopes } }) =>
    ok({
      id,
      name: 'stand-in',
      user_id,
      scopes,
      active: true,
      revoked: false,
      created_at: SEEDED_AT,
      expires_at: null,
    }),
  ),

  route('GET /users', `${namesIn(USER_FILTERS)} order_by sort pagination page per_page`, (call) => {
    const rows = ordered(call, where(call, call.state.users, USER_FILTERS), 'id name username created_at updated_at');
    return page(call, rows, (user) => showUser(call, user));
  }),

  route('GET /users/:user', '', (call) => ok(showProfile(call, userOf(call)))),

  route('GET /users/:user/status', '', (call) => ok({ ...NO_STATUS, ...userOf(call).status })),

  route('GET /user/status', '', ({ user }) => ok({ ...NO_STATUS, ...user.status })),

  ...['PUT', 'PATCH'].map((method) =>
    route(`${method} /user/status`, 'emoji message availability clear_status_after', ({ user, params }) => {
      user.status = { ...(method === 'PATCH' && user.status), ...params, clear_status_after: undefined };
      return ok({ ...NO_STATUS, ...user.status });
    }),
  ),

  route('GET /events', `${EVENTS} scope`, (call) =>
    events(call, ({ author_id }) => call.params.scope === 'all' || author_id === call.user.id),
  ),

  route('GET /users/:user/events', EVENTS, (call) => {
    const { id } = userOf(call);
    return events(call, ({ author_id }) => author_id === id);
  }),

  route('GET /projects/:id/events', EVENTS, (call) => {
    const { id } = projectOf(call);
    return events(call, ({ project_id }) => project_id === id);
  }),
];
