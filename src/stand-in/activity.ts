/** The traces that a write leaves: events and to-dos. */
import type { Json } from './json.js';
import { projectOf, projectPath, showUser } from './lookup.js';
import type { IssuableRecord } from './records.js';
import { now, type RouteCall } from './route.js';

export const typeOf = (row: IssuableRecord): string => ('source_branch' in row ? 'MergeRequest' : 'Issue');

export const targeting = (row: IssuableRecord): Json => ({
  ...{ target_type: typeOf(row), target_id: row.id },
  ...{ target_iid: row.iid, target_title: row.title },
});

export function logEvent(call: RouteCall, action_name: string, more: Json): void {
  const about = { id: ++call.state.lastId, project_id: projectOf(call).id, author_id: call.user.id };
  call.state.events.unshift({ ...about, action_name, created_at: now(), ...more });
}

export function addTodo(
  call: RouteCall,
  user_id: number,
  action_name: string,
  target: IssuableRecord,
  body = target.title,
): Json {
  const project = projectOf(call);
  const todo = {
    ...{ id: ++call.state.lastId, user_id, action_name, state: 'pending', body, created_at: now() },
    project: { id: project.id, path_with_namespace: projectPath(call.state, project) },
    author: showUser(call),
    target_type: typeOf(target),
    target,
  };
  call.state.todos.unshift(todo);
  return todo;
}

/** A to-do that names no user is the first user's. */
export const todosOf = ({ state, user }: RouteCall): Json[] =>
  state.todos.filter(({ user_id = 1 }) => user_id === user.id);

export const pendingOn = (call: RouteCall, { id }: IssuableRecord): Json[] =>
  todosOf(call).filter(({ state, target }) => state === 'pending' && (target as Json).id === id);

/** GitLab takes a comment, an approval, a close or a merge as the answer to one's to-dos there. */
export function settleTodos(call: RouteCall, row: IssuableRecord): void {
  for (const todo of pendingOn(call, row)) todo.state = 'done';
}
