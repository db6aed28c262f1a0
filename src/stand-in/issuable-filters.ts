/** The filters of the lists of issues and of merge requests. */
import { dayAt } from './days.js';
import { holds, is, type Matchers, namesIn, ordered, period, where } from './filters.js';
import type { Json } from './json.js';
import { findUser, projectOf, rowsOf, within } from './lookup.js';
import type { IssuableRecord } from './records.js';
import { list, oneOf, type RouteCall } from './route.js';
import { reviewFor } from './threads.js';

type IssuableMatchers = Matchers<IssuableRecord>;

/** Whether `wanted` is among what a row has, or is GitLab's `None` or `Any`. */
function among(values: unknown[], wanted: string): boolean {
  const present = values.filter((value) => value !== undefined && value !== null).map(String);
  if (/^(none|any)$/i.test(wanted)) return present.length > 0 === /any/i.test(wanted);
  return present.includes(wanted);
}

const has =
  (field: string, key?: string) =>
  (row: Json, wanted: string): boolean =>
    among(key ? [row[field] ?? []].flat().map((each) => (each as Json)[key]) : [row[field]].flat(), wanted);

const isNow = (span: unknown): boolean => {
  const { start_date, due_date } = (span ?? {}) as Record<string, string | undefined>;
  return Boolean(start_date && start_date <= dayAt() && (due_date ?? dayAt()) >= dayAt());
};

function inTimebox(row: IssuableRecord, wanted: string): boolean {
  const start = (row.milestone as Json | null)?.start_date as string | undefined;
  if (/^#?started$/i.test(wanted)) return isNow(row.milestone);
  return /^#?upcoming$/i.test(wanted) ? (start ?? '') > dayAt() : has('milestone', 'title')(row, wanted);
}

function isDue({ due_date }: IssuableRecord, when: string): boolean {
  if (typeof due_date !== 'string') return when === '0';
  const monday = -((new Date().getUTCDay() + 6) % 7);
  const nextMonth = new Date(Date.UTC(new Date().getUTCFullYear(), new Date().getUTCMonth() + 1)).toISOString();
  const spans: Record<string, boolean> = {
    any: true,
    today: due_date === dayAt(),
    tomorrow: due_date === dayAt(1),
    overdue: due_date < dayAt(),
    week: due_date >= dayAt(monday) && due_date <= dayAt(monday + 6),
    month: due_date.startsWith(dayAt().slice(0, 7)),
    next_month_and_previous_two_weeks: due_date >= dayAt(-14) && due_date.slice(0, 7) <= nextMonth.slice(0, 7),
  };
  return spans[when] ?? false;
}

/** Each word must be somewhere. */
export function isAbout(row: IssuableRecord, terms: string, call: RouteCall): boolean {
  const texts = (list(call, 'in') ?? ['title', 'description']).map((field) => row[field]);
  return terms.split(/\s+/).every((term) => holds(texts, term.replaceAll('"', '')));
}

const SHARED: IssuableMatchers = {
  state: (row, state) => state === 'all' || row.state === state,
  labels: has('labels'),
  milestone: inTimebox,
  author_id: has('author', 'id'),
  author_username: has('author', 'username'),
  assignee_id: has('assignees', 'id'),
  assignee_username: has('assignees', 'username'),
  search: isAbout,
  my_reaction_emoji(row, name, call) {
    const { issues, mergeRequests } = projectOf(within(call, row.project_id));
    const stored = [...issues, ...mergeRequests].find(({ id }) => id === row.id) ?? row;
    const mine = rowsOf(call.state, stored, 'award_emoji').filter(({ user }) => (user as Json).id === call.user.id);
    return has('mine', 'name')({ mine }, name);
  },
  ...period('created'),
  ...period('updated'),
};

export const ISSUE_FILTERS: IssuableMatchers = {
  ...SHARED,
  milestone_id: inTimebox,
  confidential: is('confidential'),
  issue_type: is('issue_type'),
  due_date: isDue,
  closed_by_id: has('closed_by', 'id'),
  weight: has('weight'),
  epic_id: has('epic', 'id'),
  health_status: has('health_status'),
  iteration_id: (row, id) => (/^current$/i.test(id) ? isNow(row.iteration) : has('iteration', 'id')(row, id)),
  iteration_title: has('iteration', 'title'),
};

function approvalOf(row: IssuableRecord, call: RouteCall): Json {
  const { approvers, rule } = reviewFor(projectOf(within(call, row.project_id)), row);
  const users = (ids: number[]): unknown[] => ids.map((id) => findUser(call.state, id));
  return { by: users(approvers), eligible: users(rule?.eligible ?? []) };
}

const isDraft = ({ draft }: IssuableRecord, wanted: string): boolean => Boolean(draft) === /yes|true/.test(wanted);

export const MERGE_REQUEST_FILTERS: IssuableMatchers = {
  ...SHARED,
  reviewer_id: has('reviewers', 'id'),
  reviewer_username: has('reviewers', 'username'),
  merge_user_id: has('merge_user', 'id'),
  merge_user_username: has('merge_user', 'username'),
  source_branch: is('source_branch'),
  source_project_id: is('source_project_id'),
  target_branch: is('target_branch'),
  wip: isDraft,
  draft: isDraft,
  approved: (row, answer, call) => has('by', 'id')(approvalOf(row, call), answer === 'yes' ? 'Any' : 'None'),
  approved_by_ids: (row, id, call) => has('by', 'id')(approvalOf(row, call), id),
  approved_by_usernames: (row, name, call) => has('by', 'username')(approvalOf(row, call), name),
  approver_ids: (row, id, call) => has('eligible', 'id')(approvalOf(row, call), id),
  ...period('merged'),
};

const NEGATABLE =
  `labels milestone milestone_id iids author_id author_username assignee_id assignee_username reviewer_id
  reviewer_username my_reaction_emoji weight iteration_id iteration_title`.split(/\s+/);

export function paramsOf(filters: IssuableMatchers): string {
  const negated = NEGATABLE.filter((name) => name in filters || name === 'iids').map((name) => `not[${name}]`);
  return `${namesIn(filters)} ${negated.join(' ')} iids in scope non_archived`;
}

const SCOPES: Record<string, string> = {
  created_by_me: 'author',
  assigned_to_me: 'assignees',
  reviews_for_me: 'reviewers',
};

export function filtered(call: RouteCall, rows: IssuableRecord[], filters: IssuableMatchers): IssuableRecord[] {
  // Only the lists of the whole instance are one's own by default.
  const scope = oneOf(call, 'scope', ['all', ...Object.keys(SCOPES)]) ?? (call.at.id ? 'all' : 'created_by_me');
  const [role, iids, notIids] = [SCOPES[scope], list(call, 'iids'), list(call, 'not[iids]')];
  const split = ['labels', 'not[labels]', 'assignee_username', 'not[assignee_username]'].map(
    (name) => [name, list(call, name)] as const,
  );
  const inScope = rows
    .filter((row) => !role || has(role, 'id')(row, String(call.user.id)))
    .filter(({ iid }) => (iids?.includes(String(iid)) ?? true) && !notIids?.includes(String(iid)));
  return where({ ...call, params: { ...call.params, ...Object.fromEntries(split) } }, inScope, filters);
}

export function inOrder(call: RouteCall, rows: IssuableRecord[]): IssuableRecord[] {
  const keyed = rows.map((row) => {
    const milestone_due = (row.milestone as Json | null)?.due_date;
    const priority = row.labels.filter((name) => name.startsWith('priority::')).sort()[0];
    const ranks = { milestone_due, priority, label_priority: priority, popularity: row.upvotes };
    return { ...row, ...ranks, relative_position: row.iid, row };
  });
  const keys = 'created_at updated_at due_date title merged_at weight popularity priority label_priority milestone_due';
  return ordered(call, keyed, `${keys} relative_position`).map(({ row }) => row);
}
