import { type Action, fullPathOf, idOrPath, type JsonObject, rest } from '../../core/action/index.js';

/** GitLab stops counting here. */
const MAX_COUNT = 1000;

const COUNTS = [
  { name: 'issues', tool: 'created_issues', count: 'issues_count', what: 'issues created in' },
  { name: 'mr', tool: 'created_mr', count: 'merge_requests_count', what: 'merge requests opened in' },
  { name: 'members', tool: 'added_members', count: 'new_members_count', what: 'members added to' },
];

const group_path = idOrPath('group', 'Group path, id or URL')
  .resolving((group, { call }) => fullPathOf(call, 'group', group))
  .required();

export const activityActions: Action[] = COUNTS.map(({ name, tool, count, what }) =>
  rest({
    id: `group.analytics_${name}_count`,
    tool: `gitlab_get_recently_${tool}_count`,
    kind: 'read',
    needs: { tier: 'Premium' },
    description: `Count the ${what} a group in the last 30 days. The number may be a day old.`,
    keywords: 'how many recent new activity month',
    route: `GET /analytics/group_activity/${count}`,
    reach: 'owned',
    params: { group_path },
    reshape(counts: JsonObject | undefined, _input, call) {
      if (counts?.[count] === MAX_COUNT) call.note(`GitLab counts no further than ${MAX_COUNT}, so there may be more.`);
      return counts;
    },
  }),
);
