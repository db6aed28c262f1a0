/** The writes that issues and merge requests share. */
import { addTodo, logEvent, settleTodos, targeting, typeOf } from './activity.js';
import type { Json } from './json.js';
import { findUser, inherited, projectOf, rowsOf, showUser } from './lookup.js';
import type { IssuableRecord, UserRef } from './records.js';
import { given, list, now, oneOf, refuse, type RouteCall, text } from './route.js';

export const COMMON_PARAMS =
  'description labels add_labels remove_labels assignee_id assignee_ids milestone_id milestone';
const DRAFT_PREFIX = /^\s*(draft:|\[draft\]|\(draft\))/i;

function logChange(call: RouteCall, row: IssuableRecord, kind: string, more: Json): void {
  const event = { id: ++call.state.lastId, user: showUser(call), created_at: now(), resource_type: typeOf(row) };
  rowsOf(call.state, row, `resource_${kind}_events`).push({ ...event, resource_id: row.id, ...more });
}

export function changeState(call: RouteCall, row: IssuableRecord, state: string): void {
  if (row.state === state || row.state === 'merged') return;
  const closed = state === 'closed';
  Object.assign(row, { state, updated_at: now(), closed_at: closed ? now() : null });
  row.closed_by = closed ? showUser(call) : null;
  logChange(call, row, 'state', { state: state === 'opened' ? 'reopened' : state });
  if (state !== 'merged') logEvent(call, state, targeting(row));
  if (closed) settleTodos(call, row);
}

/** GitLab creates a label that it does not know. */
function changeLabels(call: RouteCall, row: IssuableRecord): void {
  const [project, removed] = [projectOf(call), list(call, 'remove_labels') ?? []];
  const wanted = new Set([...(list(call, 'labels') ?? row.labels), ...(list(call, 'add_labels') ?? [])]);
  // Of the labels of one scope, the last stays.
  const byScope = new Map([...wanted].map((name) => [/^.+::/.exec(name)?.[0] ?? name, name]));
  const labels = [...byScope.values()].filter((name) => !removed.includes(name));
  for (const name of new Set([...row.labels, ...labels])) {
    if (row.labels.includes(name) === labels.includes(name)) continue;
    if (!inherited(call.state, project, 'labels').some((label) => label.name === name)) {
      rowsOf(call.state, project, 'labels').push({ id: ++call.state.lastId, name, color: '#6699cc' });
    }
    logChange(call, row, 'label', { action: labels.includes(name) ? 'add' : 'remove', label: { name } });
  }
  row.labels = labels;
}

/** An id that is nobody's is dropped without a word, as on GitLab. */
function changePeople(call: RouteCall, row: IssuableRecord, role: 'assignees' | 'reviewers', ids?: string[]): void {
  if (!ids) return;
  const people: UserRef[] = ids.flatMap((id) => findUser(call.state, id) ?? []).map((user) => showUser(call, user));
  for (const { id } of people) {
    if (row[role]?.some((old) => old.id === id)) continue;
    addTodo(call, id, role === 'assignees' ? 'assigned' : 'review_requested', row);
  }
  row[role] = people;
}

function changeMilestone(call: RouteCall, row: IssuableRecord): void {
  if (!('milestone_id' in call.params || 'milestone' in call.params)) return;
  const all = inherited(call.state, projectOf(call), 'milestones');
  const next = all.find(
    ({ id, title }) => String(id) === text(call, 'milestone_id') || title === call.params.milestone,
  );
  const milestone = next ?? all.find(({ id }) => id === row.milestone_id);
  if (milestone && next?.id !== row.milestone_id) {
    logChange(call, row, 'milestone', { action: next ? 'add' : 'remove', milestone });
  }
  row.milestone_id = next?.id ?? null;
}

/** `plain` names the parameters that are stored as they come. */
export function change(call: RouteCall, row: IssuableRecord, plain: string): void {
  const event = oneOf(call, 'state_event', ['close', 'reopen']);
  const title = text(call, 'title')?.trim();
  if (title === '') refuse(400, { title: ["can't be blank"] });
  Object.assign(row, given(call, `description ${plain}`), { title: title ?? row.title, updated_at: now() });
  if (typeOf(row) === 'MergeRequest') row.draft = DRAFT_PREFIX.test(row.title);
  changeLabels(call, row);
  changePeople(call, row, 'assignees', list(call, 'assignee_ids') ?? list(call, 'assignee_id'));
  changePeople(call, row, 'reviewers', list(call, 'reviewer_ids'));
  changeMilestone(call, row);
  if (event) changeState(call, row, event === 'close' ? 'closed' : 'opened');
}

export const nextIid = (rows: Json[]): number => rows.reduce((last, { iid }) => Math.max(last, Number(iid)), 0) + 1;

export function open<Row extends IssuableRecord>(call: RouteCall, rows: Row[], own: Json, plain: string): Row {
  const row = {
    ...{ id: ++call.state.lastId, iid: nextIid(rows), project_id: projectOf(call).id, title: '', description: null },
    ...{ state: 'opened', labels: [], author: showUser(call), assignees: [], milestone: null, created_at: now() },
    ...own,
  } as IssuableRecord as Row;
  change(call, row, plain);
  rows.push(row);
  logEvent(call, 'opened', targeting(row));
  return row;
}
