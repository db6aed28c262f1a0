/** What the lists of issues and of merge requests share. */
import type { Json } from './json.js';
import { projectPath } from './lookup.js';
import { type RouteCall, oneOf, text } from './route.js';
import type { ProjectRecord } from './state.js';

export const LIST_PARAMS = 'state scope labels author_username order_by sort non_archived page per_page';

/** A project's issues or merge requests, with the fields that say where each is. */
export function placed(call: RouteCall, project: ProjectRecord, kind: 'issues' | 'mergeRequests'): Json[] {
  const path = projectPath(call.state, project);
  const [sigil, page] = kind === 'issues' ? ['#', 'issues'] : ['!', 'merge_requests'];
  return project[kind].map((row) => ({
    updated_at: row.created_at,
    ...row,
    references: { short: `${sigil}${Number(row.iid)}`, full: `${path}${sigil}${Number(row.iid)}` },
    web_url: `${call.url}/${path}/-/${page}/${Number(row.iid)}`,
  }));
}

/** Whether one of `people` has that id or username. A filter that is not given lets everything pass. */
export function involves(people: unknown, wanted: string | undefined): boolean {
  const users = [people ?? []].flat() as { id: number; username: string }[];
  return wanted === undefined || users.some(({ id, username }) => wanted === String(id) || wanted === username);
}

export function filtered(call: RouteCall, rows: Json[], defaultScope: string): Json[] {
  const scope = oneOf(call, 'scope', ['created_by_me', 'assigned_to_me', 'all']) ?? defaultScope;
  const state = text(call, 'state') ?? 'all';
  const labels = text(call, 'labels')?.split(',') ?? [];
  const wanted = rows.filter(
    (row) =>
      (state === 'all' || row.state === state) &&
      (scope === 'all' || involves(scope === 'created_by_me' ? row.author : row.assignees, call.user.username)) &&
      involves(row.author, text(call, 'author_username')) &&
      labels.every((label) => (row.labels as string[]).includes(label)),
  );
  const key = oneOf(call, 'order_by', ['created_at', 'updated_at', 'due_date', 'title']) ?? 'created_at';
  const direction = oneOf(call, 'sort', ['asc', 'desc']) === 'asc' ? 1 : -1;
  const keyed = wanted.filter((row) => row[key]);
  keyed.sort((a, b) => direction * (a[key] as string).localeCompare(b[key] as string));
  return [...keyed, ...wanted.filter((row) => !row[key])];
}
