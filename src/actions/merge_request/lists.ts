import {
  ActionError,
  type Call,
  choice,
  flag,
  inGroup,
  inProject,
  integer,
  type JsonObject,
  list,
  object,
  rest,
  text,
} from '../../core/action/index.js';
import { checkFilterNames } from '../params/empty-lists.js';
import { commonExclusions, commonFilters, rivalFilters, stateFilter, widenScope } from '../params/issuable.js';
import { currentUser, userIdFilter, usernameFilter } from '../params/lookups.js';
import { PREMIUM } from '../params/needs.js';
import { direction } from '../params/sorting.js';
import { acrossProjects } from '../entities/project.js';
import { mergeRequestRowView } from '../entities/merge-request.js';
import { pastTime } from '../params/time.js';

const MERGE_TIMES = { version: '19.3', instead: 'Use state: "merged" with updated_after.' } as const;

/** GitLab drops the rest without a word. */
const MAX_APPROVERS = 5;

const filters = {
  state: stateFilter('merged', 'locked'),
  ...commonFilters,
  reviewer_id: userIdFilter,
  reviewer_username: usernameFilter,
  // GitLab's own `approved` was behind a feature flag, and is gone in 19.
  approved: flag('Has an approval, which may not be enough')
    .needing(PREMIUM, [true, false])
    .sentAs('approved_by_ids')
    .encoded((approved) => (approved ? 'Any' : 'None')),
  approved_by_usernames: list(usernameFilter.described(''), 'All must have approved')
    .needing(PREMIUM)
    .reading((names, _context, name) => {
      if (names.length <= MAX_APPROVERS) return names;
      throw new ActionError('input', `${name} takes at most ${MAX_APPROVERS} users.`);
    }),
  merge_user_username: usernameFilter.described('Who merged it').needing({ version: '17.0' }),
  merged_after: pastTime().needing(MERGE_TIMES),
  merged_before: pastTime().needing(MERGE_TIMES),
  environment: text('Deployed to it'),
  deployed_after: pastTime(),
  deployed_before: pastTime(),
  not: object({ ...commonExclusions, reviewer_username: usernameFilter.described('') }, 'Leave out what matches'),
  scope: choice(['created_by_me', 'assigned_to_me', 'reviews_for_me', 'all']),
  source_branch: text(),
  target_branch: text(),
  // Older servers ignore `draft`, and all know `wip`.
  draft: flag()
    .sentAs('wip')
    .encoded((draft) => (draft ? 'yes' : 'no')),
  order_by: choice([
    'created_at',
    'updated_at',
    'merged_at',
    'title',
    'priority',
    'label_priority',
    'milestone_due',
    'popularity',
  ]).needing({ version: '17.2', instead: 'updated_at comes nearest.' }, ['merged_at']),
  sort: direction,
};

/** Before 18.4, GitLab lacks this scope. */
async function reviewsForMe(input: JsonObject, call: Call): Promise<JsonObject> {
  if (input.scope !== 'reviews_for_me' || (await call.gitlabHas({ version: '18.4' }))) return {};
  if ((input.reviewer_id ?? input.reviewer_username) !== undefined)
    throw new ActionError('input', 'scope: "reviews_for_me" makes you the reviewer. Give it or a reviewer, not both.');
  return { scope: 'all', reviewer_id: String((await currentUser(call)).id) };
}

const lists = {
  prepare: reviewsForMe,
  list: 'merge_requests',
  whenEmpty: checkFilterNames,
  atMostOne: [...rivalFilters, ['reviewer_id', 'reviewer_username'], ['approved', 'approved_by_usernames']],
  show: acrossProjects(mergeRequestRowView),
};

export default [
  rest({
    ...lists,
    id: 'merge_request.list',
    tool: 'gitlab_mr_list',
    everyday: true,
    kind: 'read',
    description: "List a project's merge requests, filtered by state, author, reviewer, label or branch.",
    keywords: 'open merged find pull requests draft closed',
    route: 'GET /projects/:project_id/merge_requests',
    params: { ...inProject, ...filters, iids: list(integer()) },
    show: mergeRequestRowView,
  }),
  rest({
    ...lists,
    id: 'merge_request.list_group',
    tool: 'gitlab_mr_list_group',
    kind: 'read',
    description: 'List the merge requests of all projects in a group.',
    keywords: 'open organization pull requests',
    route: 'GET /groups/:group_id/merge_requests',
    params: { ...inGroup, ...filters, non_archived: flag('false: also those of archived projects') },
  }),
  rest({
    ...lists,
    id: 'merge_request.list_global',
    tool: 'gitlab_mr_list_global',
    kind: 'read',
    description:
      'List merge requests across all projects: yours, those assigned to you, or those waiting for your review.',
    keywords: 'my mine me everywhere queue pull requests',
    route: 'GET /merge_requests',
    reach: 'mixed',
    params: {
      ...filters,
      non_archived: flag('Leave out those of archived projects'),
      scope: filters.scope.described('Default created_by_me, or all if a person is named'),
    },
    prepare: async (input, call) => ({ ...widenScope(input), ...(await reviewsForMe(input, call)) }),
  }),
];
