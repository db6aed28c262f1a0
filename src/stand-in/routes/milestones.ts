/** Milestones, and iterations, which can only be read. */
import { collection } from '../collection.js';
import { dayAt } from '../days.js';
import { is, type Matchers, mentions, period, where } from '../filters.js';
import { nextIid } from '../issuable-changes.js';
import { inBrief, listed } from '../issuables.js';
import type { Json } from '../json.js';
import { byId, fullPath, type Holder, HOLDERS, inherited, projectPath, projectsIn, rowsOf } from '../lookup.js';
import { page } from '../paging.js';
import type { StoredRow } from '../records.js';
import { flag, given, list, oneOf, refuse, route, type RouteCall } from '../route.js';

const FILTERS: Matchers<StoredRow> = {
  state: (row, state) => state === 'all' || row.state === state,
  title: is('title'),
  search: mentions('title', 'description'),
  search_title: mentions('title'),
  iids: ({ iid }, _one, call) => list(call, 'iids')?.includes(String(iid)) ?? true,
  containing_date: ({ start_date, due_date }, day) => String(start_date) <= day && day <= String(due_date),
  ...period('updated'),
};

const ITERATION_STATES: Record<string, number[]> = { upcoming: [1], current: [2], closed: [3], opened: [1, 2] };
const ITERATION_FILTERS: Matchers<StoredRow> = {
  state: (row, state) => ITERATION_STATES[state]?.includes(Number(row.state)) ?? true,
  search: mentions('title'),
};

export function showMilestone(call: RouteCall, row: StoredRow): Json {
  const { state, url } = call;
  const home = row.group_id
    ? `groups/${fullPath(state, Number(row.group_id))}`
    : projectPath(state, byId(state.projects, Number(row.project_id)));
  const expired = typeof row.due_date === 'string' && row.due_date < dayAt();
  return { ...row, expired, web_url: `${url}/${home}/-/milestones/${Number(row.iid)}` };
}

function visible(call: RouteCall, holder: Holder): StoredRow[] {
  const withAbove = flag(call, 'include_ancestors') || flag(call, 'include_parent_milestones');
  const rows = withAbove ? inherited(call.state, holder, 'milestones') : rowsOf(call.state, holder, 'milestones');
  const below = flag(call, 'include_descendants') ? projectsIn(call.state, holder) : [];
  return [...rows, ...below.flatMap((project) => rowsOf(call.state, project, 'milestones'))].sort(
    (a, b) => b.id - a.id,
  );
}

export const milestones = HOLDERS.flatMap(([at, owner]) => [
  ...collection({
    at: `${at}/milestones`,
    owner,
    unique: ['title', 400, { title: ['already being used for another group or project milestone.'] }],
    filters: FILTERS,
    read: 'include_ancestors include_parent_milestones include_descendants',
    visible: (call) => visible(call, owner(call)),
    create: 'title* description start_date due_date',
    update: 'title description start_date due_date state_event',
    remove: '',
    defaults: (call) => ({
      iid: nextIid(rowsOf(call.state, owner(call), 'milestones')),
      ['kind' in owner(call) ? 'group_id' : 'project_id']: owner(call).id,
      ...{ state: 'active', description: null, start_date: null, due_date: null },
    }),
    changes(call, row) {
      const event = oneOf(call, 'state_event', ['close', 'activate']);
      const next = { ...row, ...given(call, 'title description start_date due_date') } as Record<string, unknown>;
      if (next.start_date && next.due_date && (next.due_date as string) <= (next.start_date as string)) {
        refuse(400, { due_date: ['must be greater than start date'] });
      }
      return { ...next, ...(event && { state: event === 'close' ? 'closed' : 'active' }) };
    },
    show: showMilestone,
  }),

  ...(['issues', 'mergeRequests'] as const).map((kind) =>
    route(`GET ${at}/milestones/:key/${kind === 'issues' ? kind : 'merge_requests'}`, 'page per_page', (call) => {
      const { id } = byId(rowsOf(call.state, owner(call), 'milestones'), call.at.key);
      const all = listed(call, projectsIn(call.state, owner(call)), kind);
      const rows = all.filter(({ milestone }) => (milestone as Json | null)?.id === id);
      return page(call, rows, inBrief);
    }),
  ),

  route(`GET ${at}/iterations`, 'state search in include_ancestors include_descendants page per_page', (call) =>
    page(call, where(call, inherited(call.state, owner(call), 'iterations'), ITERATION_FILTERS)),
  ),
]);
