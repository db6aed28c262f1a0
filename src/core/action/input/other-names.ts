// What GitLab, other tools or a neighbouring action call a parameter. A caller who uses that name means ours.
import type { JsonObject } from '../../common/json.js';
import { isBlank } from './coerce.js';
import type { Params } from './param.js';

/** By the name given, ours. The first that the action has counts. */
const OURS = new Map(
  Object.entries({
    project: 'project_id project_path full_path',
    project_id: 'project_path full_path',
    project_path: 'project_id full_path',
    group: 'group_id full_path',
    group_id: 'full_path',
    url: 'project_id project_path group_id full_path snippet_id',
    iid: 'issue_iid merge_request_iid work_item_iid epic_iid milestone_iid',
    mr_iid: 'merge_request_iid',
    branch: 'branch_name ref ref_name',
    branch_name: 'branch',
    tag: 'tag_name',
    ref: 'ref_name',
    path: 'file_path',
    file_path: 'path',
    start_line: 'range_start',
    end_line: 'range_end',
    role: 'access_level',
    state: 'state_event',
    assignee: 'assignees assignee_username',
    reviewer: 'reviewers reviewer_username',
    author: 'author_username',
    label: 'labels',
    iteration: 'iteration_title',
    limit: 'max_rows',
    old_string: 'old_text',
    new_string: 'new_text',
    content: 'new_text',
  }).map(([name, ours]) => [name, ours.split(' ')]),
);

/** By a state, the events that lead to it. */
const EVENTS = new Map([
  ['closed', ['close']],
  ['open', ['reopen', 'activate']],
  ['opened', ['reopen', 'activate']],
  ['active', ['activate']],
]);

/** The parameter that holds an action's project. */
export function projectParamOf(params: Params): string {
  return !params.project_id && params.project_path?.spec.place ? 'project_path' : 'project_id';
}

/** Gives each value under our name. One whose parameter is given too keeps its name, and is then refused as unknown. */
export function withOurNames(given: JsonObject, params: Params): JsonObject {
  const values = { ...given };
  for (const name in given) {
    const value = given[name];
    const ours = Object.hasOwn(params, name) ? undefined : ourNameFor(name, value, params);
    if (!ours || !isBlank(values[ours])) continue;
    delete values[name];
    values[ours] = ours === 'state_event' ? eventFor(value, params) : value;
  }
  return values;
}

function ourNameFor(name: string, value: unknown, params: Params): string | undefined {
  const text = typeof value === 'string' ? value.trim() : '';
  if (name === 'iteration' && /^(\d+|current|none|any)$/i.test(text || JSON.stringify(value)))
    return params.iteration_id && 'iteration_id';
  const [ours, other] = OURS.get(name)?.filter((each) => params[each]) ?? [];
  // A project and a group may have the same number, but never the same path.
  if (ours === 'full_path' && /^\d*$/.test(text)) return undefined;
  if (name === 'url' && !/^https?:\/\//i.test(text)) return undefined;
  // Only beside a revision is `path` one in a repository. Elsewhere it is a project's or a group's URL.
  if (name === 'file_path' && !(params.ref ?? params.ref_name ?? params.sha)) return undefined;
  // On an update, one label is more likely meant as one more than as the only one.
  if (name === 'label' && params.add_labels) return undefined;
  return name === 'iid' && other ? undefined : ours;
}

function eventFor(state: unknown, params: Params): unknown {
  const events = typeof state === 'string' ? EVENTS.get(state.trim().toLowerCase()) : undefined;
  return events?.find((event) => params.state_event?.spec.enum?.includes(event)) ?? state;
}
