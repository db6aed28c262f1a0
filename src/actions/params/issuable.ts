// The parameters that issues and merge requests have in common.
import {
  choice,
  commaList,
  flag,
  integer,
  type JsonObject,
  list,
  markdown,
  type Param,
  text,
} from '../../core/action/index.js';

export function username(): Param<string, false> {
  return text().reading((name) => name.trim().replace(/^@/, ''));
}

export function stateFilter(...states: string[]): Param<string, false> {
  return choice(['opened', 'closed', ...states, 'all'], 'Default all').reading((state) =>
    state.trim().toLowerCase() === 'open' ? 'opened' : state,
  );
}

export const commonFilters = {
  search: text('In title and description'),
  labels: commaList('All must match; None or Any'),
  not_labels: commaList().sentAs('not[labels]'),
  milestone: text('Its title; None or Any'),
  author_id: integer(),
  author_username: username(),
  assignee_id: text('A user id; None or Any'),
  assignee_username: username(),
  created_after: text('ISO 8601'),
  created_before: text(),
  updated_after: text(),
  updated_before: text(),
};

export const sameUserTwice = [
  ['author_id', 'author_username'],
  ['assignee_id', 'assignee_username'],
];

/** Across projects GitLab looks only at what the caller created, which would hide most of another person's work. */
export function widenScope(input: JsonObject): JsonObject {
  const namesSomeone = Object.keys(input).some((name) => /^(author|assignee|reviewer)_/.test(name));
  return namesSomeone && input.scope === undefined ? { scope: 'all' } : {};
}

export const commonChanges = {
  description: markdown('Replaces it; "" clears').keepingEmpty(),
  state_event: choice(['close', 'reopen']),
  labels: commaList('Replaces all; [] clears'),
  add_labels: commaList(),
  remove_labels: commaList(),
  assignee_id: integer(),
  assignee_ids: list(integer(), 'Replaces all; [] clears'),
  milestone_id: integer('0 clears'),
  discussion_locked: flag(),
};

export function stateAliases(domain: string): Record<string, JsonObject> {
  return { [`${domain}.close`]: { state_event: 'close' }, [`${domain}.reopen`]: { state_event: 'reopen' } };
}
