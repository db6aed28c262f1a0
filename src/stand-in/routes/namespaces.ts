import type { Json } from '../json.js';
import { findNamespace, fullPath } from '../lookup.js';
import { page } from '../paging.js';
import { badParameter, type RouteCall, created, found, ok, refuse, route, text } from '../route.js';
import { type Namespace, SEEDED_AT } from '../state.js';
import { advanceTransfer, startTransfer } from './transfers.js';

export function showNamespace({ state, url }: RouteCall, namespace: Namespace): Json {
  const full_path = fullPath(state, namespace.id);
  const web_url = `${url}/${namespace.kind === 'group' ? 'groups/' : ''}${full_path}`;
  return { ...namespace, name: namespace.path, full_path, avatar_url: null, web_url };
}

const showGroup = (call: RouteCall, group: Namespace): Json => ({
  ...showNamespace(call, group),
  kind: undefined,
  full_name: fullPath(call.state, group.id).replaceAll('/', ' / '),
  description: '',
  visibility: 'private',
  created_at: SEEDED_AT,
  runners_token: 'GR1348941-stand-in-group-secret',
});

function groupOf({ state }: RouteCall, id: string | undefined): Namespace {
  const namespace = findNamespace(state, id);
  return found(namespace?.kind === 'group' ? namespace : undefined, 'Group');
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
    ok(showGroup(call, advanceTransfer(call.state, groupOf(call, call.at.id)))),
  ),

  route('POST /groups/:id/transfer', 'group_id', (call) => {
    const group = groupOf(call, call.at.id);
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
