import { collection } from '../collection.js';
import { type Matchers, mentions, namesIn, where } from '../filters.js';
import type { Json } from '../json.js';
import { byId, findUser, type Holder, HOLDERS, inherited, projectOf, showUser } from '../lookup.js';
import { page } from '../paging.js';
import type { StoredRow } from '../records.js';
import { found, given, list, ok, oneOf, route, type RouteCall } from '../route.js';
import type { State } from '../state.js';

const LEVELS = ['5', '10', '15', '20', '25', '30', '40', '50'];

const FILTERS: Matchers<StoredRow> = {
  query: mentions('username', 'name'),
  user_ids: ({ id }, _one, call) => list(call, 'user_ids')?.includes(String(id)) ?? true,
};

/** Each once, with the highest role. */
export function allMembers(state: State, holder: Holder): StoredRow[] {
  const rows = inherited(state, holder, 'members').sort((a, b) => Number(a.access_level) - Number(b.access_level));
  return [...new Map(rows.map((row) => [row.id, row])).values()].sort((a, b) => a.id - b.id);
}

/** The caller's access level there, or 0. */
export const roleAt = ({ state, user }: RouteCall, holder: Holder): number =>
  Number(allMembers(state, holder).find(({ id }) => id === user.id)?.access_level ?? 0);

const show = (call: RouteCall, row: StoredRow): Json => ({
  ...showUser(call, byId(call.state.users, row.id)),
  expires_at: null,
  ...row,
});

export const members = [
  ...HOLDERS.flatMap(([at, owner]) => [
    route(`GET ${at}/members/all`, `${namesIn(FILTERS)} page per_page`, (call) =>
      page(call, where(call, allMembers(call.state, owner(call)), FILTERS), (row) => show(call, row)),
    ),

    route(`GET ${at}/members/all/:user`, '', (call) =>
      ok(show(call, byId(allMembers(call.state, owner(call)), call.at.user))),
    ),

    ...collection({
      at: `${at}/members`,
      owner,
      unique: ['id', 409, 'Member already exists'],
      filters: FILTERS,
      create: 'access_level* user_id username expires_at',
      update: 'access_level* expires_at',
      remove: 'unassign_issuables skip_subresources',
      defaults(call) {
        const { id, username, name } = found(findUser(call.state, call.params.user_id ?? call.params.username), 'User');
        return { id, username, name, created_by: showUser(call) };
      },
      changes: (call) => ({ ...given(call, 'expires_at'), access_level: Number(oneOf(call, 'access_level', LEVELS)) }),
      show,
    }),
  ]),

  route('GET /projects/:id/users', 'search page per_page', (call) => {
    const rows = where(call, allMembers(call.state, projectOf(call)), { search: mentions('username', 'name') });
    return page(call, rows, ({ id }) => showUser(call, byId(call.state.users, id)));
  }),
];
