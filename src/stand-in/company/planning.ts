/** The labels, milestones and iteration of platform/shop and its group. */
import { byId, rowsOf } from '../lookup.js';
import type { StoredRow } from '../records.js';
import { dayAt, daysAgo } from '../days.js';
import type { ProjectRecord, State } from '../state.js';

export const MILESTONES = { last: 3601, running: 3602, next: 3603, ofGroup: 3604 };
const AREAS = ['cart', 'checkout', 'payments', 'search', 'accounts', 'orders'];

const span = (from: number, to: number): object => ({
  ...{ start_date: dayAt(from), due_date: dayAt(to) },
  ...{ created_at: daysAgo(30), updated_at: daysAgo(6) },
});

/** State 2 is "current". */
export const iteration = (): StoredRow => ({
  id: 3611,
  iid: 14,
  sequence: 14,
  group_id: 20,
  title: 'Sprint 14',
  state: 2,
  ...span(-6, 7),
});

const GROUP_LABELS = [
  ['bug', '#d9534f', 'Something does not work'],
  ['feature', '#428bca', 'Something new'],
  ['dependencies', '#808080', 'An update of a package'],
  ['priority::1', '#cc0033', 'Drop other work'],
  ['priority::2', '#ed9121', 'In the next sprint'],
  ['priority::3', '#eee600', 'When there is time'],
];
const SHOP_LABELS = [
  ['needs-triage', '#9400d3', 'Nobody has looked at it yet'],
  ['idea', '#8fbc8f', 'Not planned'],
  ['status::doing', '#5cb85c', 'Someone is on it'],
  ['status::review', '#009966', 'It has a merge request'],
  ['status::blocked', '#c21e56', 'It waits for something else'],
  ...AREAS.map((area) => [`area::${area}`, '#6699cc', `The ${area} pages and their code`]),
];

export function addPlanning(state: State, shop: ProjectRecord): void {
  const group = byId(state.namespaces, shop.namespace_id);
  const labels = (first: number, rows: string[][]): StoredRow[] =>
    rows.map(([name, color, description], index) => ({ id: first + index, name, color, description }));
  rowsOf(state, group, 'labels').push(...labels(3701, GROUP_LABELS));
  rowsOf(state, shop, 'labels').push(...labels(3721, SHOP_LABELS));

  const sprint = (id: number, iid: number, from: number, description: string): StoredRow => ({
    ...{ id, iid, project_id: shop.id, title: `Sprint ${12 + iid}`, description },
    ...{ state: from + 13 < 0 ? 'closed' : 'active', ...span(from, from + 13) },
  });
  rowsOf(state, shop, 'milestones').push(
    sprint(MILESTONES.last, 1, -20, 'Gift cards'),
    sprint(MILESTONES.running, 2, -6, 'Guest checkout and coupons'),
    sprint(MILESTONES.next, 3, 8, 'The wish list'),
  );
  const launch = { id: MILESTONES.ofGroup, iid: 1, group_id: group.id, title: 'Shop 3.0', description: 'The relaunch' };
  rowsOf(state, group, 'milestones').push({ ...launch, state: 'active', ...span(22, 90) });
  rowsOf(state, group, 'iterations').push(iteration());
}
