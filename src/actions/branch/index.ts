import { ActionError } from '../../core/errors.js';
import { choice, inProject, text } from '../../core/input/params.js';
import { rest } from '../../core/rest.js';

const branchView = ['name', 'default', 'protected', 'merged', 'can_push', 'commit.short_id', 'commit.title'];

export default [
  rest({
    id: 'branch.list',
    description: "List a project's branches.",
    route: 'GET /projects/:project_id/repository/branches',
    params: {
      ...inProject,
      search: text('Part of the name; ^start or end$ anchors it'),
      regex: text('RE2 pattern for the name'),
      order_by: choice(['name', 'updated']).notSent(),
      sort: choice(['asc', 'desc'], 'desc is for order_by updated'),
    },
    prepare: ({ order_by, sort }) => ({ sort: branchOrder(order_by, sort) }),
    list: 'branches',
    paging: 'keyset',
    show: branchView,
  }),
];

/** GitLab has one `sort` for both, and cannot sort names downwards. */
function branchOrder(orderBy: 'name' | 'updated' | undefined, sort: 'asc' | 'desc' | undefined): string | undefined {
  if (orderBy === 'updated') return `updated_${sort ?? 'desc'}`;
  if (sort === 'desc')
    throw new ActionError(
      'input',
      'GitLab sorts branch names upwards only. For the newest first, add order_by: "updated".',
    );
  return (orderBy ?? sort) && 'name_asc';
}
