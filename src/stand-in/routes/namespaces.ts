import { is, type Matchers, mentions, namesIn, only, ordered, where } from '../filters.js';
import type { Json } from '../json.js';
import { byId, findNamespace, fullPath, groupOf, type Holder, lineage, rowsOf } from '../lookup.js';
import { page } from '../paging.js';
import type { Reply } from '../reply.js';
import { badParameter, type RouteCall, created, found, given, list, now, ok, refuse, route, text } from '../route.js';
import { type Namespace, SEEDED_AT } from '../state.js';
import { roleAt } from './members.js';
import { advanceTransfer, startTransfer } from './transfers.js';

export function addOwner({ state, user: { id, username, name } }: RouteCall, holder: Holder): void {
  rowsOf(state, holder, 'members').push({ id, username, name, access_level: 50, created_at: now() });
}

export function showNamespace({ state, url }: RouteCall, namespace: Namespace): Json {
  const full_path = fullPath(state, namespace.id);
  const web_url = `${url}/${namespace.kind === 'group' ? 'groups/' : ''}${full_path}`;
  return {
    ...namespace,
    settings: undefined,
    name: namespace.settings?.name ?? namespace.path,
    full_path,
    avatar_url: null,
    web_url,
  };
}

const showGroup = (call: RouteCall, group: Namespace): Json => ({
  ...showNamespace(call, group),
  kind: undefined,
  full_name: fullPath(call.state, group.id).replaceAll('/', ' / '),
  description: '',
  visibility: 'private',
  created_at: SEEDED_AT,
  runners_token: 'GR1348941-stand-in-group-secret',
  ...group.settings,
});

const roleIn = (call: RouteCall, { id }: Json): number => roleAt(call, byId(call.state.namespaces, Number(id)));

const FILTERS: Matchers<Json> = {
  search: mentions('name', 'full_path'),
  visibility: is('visibility'),
  top_level_only: only(({ parent_id }) => parent_id === null),
  owned: only((row, call) => roleIn(call, row) === 50),
  min_access_level: (row, level, call) => roleIn(call, row) >= Number(level),
  skip_groups: ({ id }, _one, call) => !list(call, 'skip_groups')?.includes(String(id)),
};
const LIST = `${namesIn(FILTERS)} all_available statistics order_by sort page per_page`;
const SETTINGS = 'name description visibility default_branch lfs_enabled request_access_enabled';

function listGroups(call: RouteCall, wanted: (group: Namespace) => boolean): Reply {
  const groups = call.state.namespaces.filter((each) => each.kind === 'group' && wanted(each));
  const rows = groups.map((group): Json => ({ ...showGroup(call, group), runners_token: undefined }));
  return page(call, ordered(call, where(call, rows, FILTERS), 'name path id similarity', 'asc'));
}

function expectFree({ state }: RouteCall, parent: number | null, path: string): void {
  if (findNamespace(state, fullPath(state, parent, path)))
    refuse(400, 'Failed to save group {:path=>["has already been taken"]}');
}

export const namespaces = [
  route('GET /namespaces', 'search owned_only top_level_only full_path_search page per_page', (call) => {
    const search = text(call, 'search')?.toLowerCase() ?? '';
    const rows = call.state.namespaces.filter(({ id }) => fullPath(call.state, id).includes(search));
    return page(call, rows, (namespace) => showNamespace(call, namespace));
  }),

  route('GET /namespaces/:id', '', (call) =>
    ok(showNamespace(call, found(findNamespace(call.state, call.at.id), 'Namespace'))),
  ),

  route('GET /groups/:id', 'with_projects with_custom_attributes', (call) =>
    ok(showGroup(call, advanceTransfer(call.state, groupOf(call)))),
  ),

  route('GET /groups', LIST, (call) => listGroups(call, () => true)),

  route('GET /groups/:id/subgroups', LIST, (call) => {
    const { id } = groupOf(call);
    return listGroups(call, ({ parent_id }) => parent_id === id);
  }),

  route('GET /groups/:id/descendant_groups', LIST, (call) => {
    const group = groupOf(call);
    return listGroups(call, ({ parent_id }) => lineage(call.state, parent_id).includes(group));
  }),

  route('GET /groups/:id/transfer_locations', 'search page per_page', (call) => {
    const group = groupOf(call);
    return listGroups(call, ({ id }) => id !== group.parent_id && !lineage(call.state, id).includes(group));
  }),

  route('POST /groups', `name* path* parent_id ${SETTINGS}`, (call) => {
    const [path = '', parent] = [text(call, 'path'), text(call, 'parent_id')];
    const parent_id = parent === undefined ? null : groupOf(call, parent).id;
    expectFree(call, parent_id, path);
    const group: Namespace = {
      id: ++call.state.lastId,
      path,
      kind: 'group',
      parent_id,
      settings: given(call, SETTINGS),
    };
    call.state.namespaces.push(group);
    addOwner(call, group);
    return created(showGroup(call, group));
  }),

  route('PUT /groups/:id', `path ${SETTINGS}`, (call) => {
    const group = groupOf(call);
    const path = text(call, 'path') ?? group.path;
    if (path !== group.path) expectFree(call, group.parent_id, path);
    return ok(
      showGroup(call, Object.assign(group, { path, settings: { ...group.settings, ...given(call, SETTINGS) } })),
    );
  }),

  route('POST /groups/:id/transfer', 'group_id', (call) => {
    const group = groupOf(call);
    const parentId = text(call, 'group_id');
    if (parentId !== undefined && !/^\d+$/.test(parentId)) badParameter('group_id is invalid');
    const parent = parentId === undefined ? null : groupOf(call, parentId).id;
    const destination = fullPath(call.state, parent);
    if (parent === group.parent_id) {
      refuse(400, `Transfer failed: Group is already ${parent ? 'associated to the parent group' : 'a root group'}.`);
    }
    if (`${destination}/`.startsWith(`${fullPath(call.state, group.id)}/`)) {
      refuse(400, 'Transfer failed: Cannot transfer group to one of its subgroup.');
    }
    startTransfer(call, group, destination, () => (group.parent_id = parent));
    return created(showGroup(call, group));
  }),
];
