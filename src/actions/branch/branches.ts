import { ActionError, choice, inProject, queued, rest, text } from '../../core/action/index.js';

const inBranch = { ...inProject, branch_name: text().required() };

const branchView = ['name', 'default', 'protected', 'merged', 'can_push', 'commit.short_id', 'commit.title'];

const branchDetail = [...branchView, 'commit.id', 'commit.author_name', 'commit.committed_date', 'web_url'];

export const branches = [
  rest({
    id: 'branch.list',
    everyday: true,
    kind: 'read',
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
  rest({
    id: 'branch.get',
    kind: 'read',
    description: 'Get one branch and its latest commit.',
    keywords: 'head tip exists info details ahead last commit',
    route: 'GET /projects/:project_id/repository/branches/:branch_name',
    params: inBranch,
    show: branchDetail,
  }),
  rest({
    id: 'branch.create',
    everyday: true,
    kind: 'write',
    description: 'Create a branch from another branch, a tag or a commit.',
    keywords: 'new checkout',
    route: 'POST /projects/:project_id/repository/branches',
    params: {
      ...inProject,
      branch_name: text().required().sentAs('branch'),
      ref: text('Branch, tag or commit to start from').required(),
    },
    show: branchDetail,
  }),
  rest({
    id: 'branch.delete',
    everyday: true,
    kind: 'destructive',
    description: 'Delete one branch.',
    route: 'DELETE /projects/:project_id/repository/branches/:branch_name',
    params: inBranch,
  }),
  rest({
    id: 'branch.delete_merged',
    kind: 'destructive',
    description: 'Delete every unprotected branch that is merged into the default branch.',
    keywords: 'clean up prune stale',
    uses: ['branch.delete'],
    route: 'DELETE /projects/:project_id/repository/merged_branches',
    params: inProject,
    reshape: queued('GitLab deletes the merged branches in the background. branch.list shows what is left.'),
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
