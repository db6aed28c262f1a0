import { todosOf } from '../activity.js';
import { is, type Matchers, namesIn, where } from '../filters.js';
import { showIssuable } from '../issuables.js';
import type { Json } from '../json.js';
import { groupOf, projectsIn, within } from '../lookup.js';
import { page } from '../paging.js';
import { created, found, NO_CONTENT, route, type RouteCall } from '../route.js';

const idIn = (owner: unknown): string => String((owner as Json | undefined)?.id);

const FILTERS: Matchers<Json> = {
  action: is('action_name'),
  type: is('target_type'),
  state: is('state'),
  author_id: (todo, id) => idIn(todo.author) === id,
  project_id: (todo, id) => idIn(todo.project) === id,
  group_id: (todo, id, call) =>
    idIn(todo.group) === id ||
    projectsIn(call.state, groupOf(call, id)).some((each) => idIn(each) === idIn(todo.project)),
};

/** With its issue or merge request as it is now. */
export function showTodo(call: RouteCall, todo: Json): Json {
  const project = call.state.projects.find((each) => idIn(each) === idIn(todo.project));
  const rows = { Issue: project?.issues, MergeRequest: project?.mergeRequests }[String(todo.target_type)];
  const row = rows?.find((each) => idIn(each) === idIn(todo.target));
  const target = row ? showIssuable(within(call, row.project_id), row) : (todo.target as Json);
  return { ...todo, user_id: undefined, target, target_url: target.web_url };
}

export const todos = [
  route('GET /todos', `${namesIn(FILTERS)} page per_page`, (call) => {
    const rows = where({ ...call, params: { state: 'pending', ...call.params } }, todosOf(call), FILTERS);
    return page(call, rows, (todo) => showTodo(call, todo));
  }),

  route('POST /todos/:todo/mark_as_done', '', (call) => {
    const todo = found(todosOf(call).find((each) => idIn(each) === call.at.todo));
    return created(showTodo(call, Object.assign(todo, { state: 'done' })));
  }),

  route('POST /todos/mark_as_done', '', (call) => {
    for (const todo of todosOf(call)) todo.state = 'done';
    return NO_CONTENT;
  }),
];
