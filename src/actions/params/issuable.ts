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
import { milestoneParam } from './by-name.js';
import { userIdFilter, usernameFilter, usersFor } from './lookups.js';
import { somePeople } from './people-changes.js';
import { pastTime } from './time.js';

export function stateFilter(...states: string[]): Param<string, false> {
  return choice(['opened', 'closed', ...states, 'all'], 'Default all').reading((state) =>
    state.trim().toLowerCase() === 'open' ? 'opened' : state,
  );
}

export const commonFilters = {
  search: text('In title and description'),
  in: choice(['title', 'description'], 'Where search looks'),
  labels: commaList('All must match; None or Any'),
  not_labels: commaList().sentAs('not[labels]'),
  milestone: text('Its title; None or Any'),
  author_id: integer(),
  author_username: usernameFilter,
  assignee_id: userIdFilter,
  assignee_username: usernameFilter,
  my_reaction_emoji: text(),
  created_after: pastTime('ISO 8601'),
  created_before: pastTime(),
  updated_after: pastTime(),
  updated_before: pastTime(),
};

/** What `not` takes for both. */
export const commonExclusions = {
  labels: commaList(),
  milestone: text(),
  author_username: usernameFilter.described(''),
  assignee_username: usernameFilter.described(''),
};

/** Two ways to give the same filter. */
export const rivalFilters = [
  ['author_id', 'author_username'],
  ['assignee_id', 'assignee_username'],
  ['not', 'not_labels'],
];

/** Across projects GitLab looks only at what the caller created, which would hide most of another person's work. */
export function widenScope(input: JsonObject): JsonObject {
  const names = Object.keys({ ...input, ...(input.not as JsonObject | undefined) });
  const namesSomeone = names.some((name) =>
    /^(author|assignee|reviewer|approved_by|approver|merge_user|closed_by)_/.test(name),
  );
  return namesSomeone && input.scope === undefined ? { scope: 'all' } : {};
}

/** For a new issue or merge request. */
export const assignment = {
  assignees: usersFor('assignee_ids'),
  assignee_ids: list(integer()),
  milestone: milestoneParam,
  milestone_id: integer(),
};

/** GitLab would drop one of the two. */
export const rivalAssignees = ['assignee_id', 'assignees'];

export const commonChanges = {
  description: markdown('Replaces it; "" clears').keepingEmpty(),
  state_event: choice(['close', 'reopen']),
  labels: commaList('Replaces all; [] clears'),
  add_labels: commaList(),
  remove_labels: commaList(),
  assignees: usersFor('assignee_ids', 'Usernames or me. Replaces all; [] clears'),
  add_assignees: somePeople,
  remove_assignees: somePeople,
  assignee_id: integer(),
  assignee_ids: list(integer(), 'Replaces all; [] clears'),
  milestone: milestoneParam.described('Its title; "" clears').keepingEmpty(),
  milestone_id: integer('0 clears'),
  discussion_locked: flag(),
};

export function stateAliases(domain: string): Record<string, JsonObject> {
  return { [`${domain}.close`]: { state_event: 'close' }, [`${domain}.reopen`]: { state_event: 'reopen' } };
}
