import { choice, fields, flag, inProject, integer, rest, text } from '../../core/action/index.js';
import { stateFilter } from '../params/issuable.js';
import { usernameFilter } from '../params/lookups.js';
import { sorting } from '../params/sorting.js';
import { mergeRequestRowView } from '../entities/merge-request.js';
import { pastTime } from '../params/time.js';

const deploymentRow = fields('id status environment.name ref sha user.username created_at');
const deploymentView = [
  ...deploymentRow,
  ...fields('iid updated_at deployable.id deployable.name deployable.pipeline.id pending_approval_count'),
];

const one = { ...inProject, deployment_id: integer('Its id, not iid').required() };
const status = choice(['running', 'success', 'failed', 'canceled']).required();

const mergeRequestOrder = sorting('created_at', 'updated_at', 'merged_at', 'title');

export const deploymentActions = [
  rest({
    id: 'environment.deployment_list',
    tool: 'gitlab_deployment_list',
    kind: 'read',
    description: "List a project's deployments, newest first.",
    keywords: 'deploys history recent last rollout went out shipped released production',
    route: 'GET /projects/:project_id/deployments',
    params: {
      ...inProject,
      environment: text("The environment's name"),
      status: choice(['created', 'running', 'success', 'failed', 'canceled', 'skipped', 'blocked']),
      updated_after: pastTime('ISO 8601'),
      updated_before: pastTime('ISO 8601'),
      finished_after: pastTime('ISO 8601; successful ones only'),
      finished_before: pastTime(),
      ...sorting('id', 'iid', 'created_at', 'updated_at', 'finished_at'),
    },
    // GitLab starts with the oldest. It refuses a filter on a time in any other order, and on finished_at without success.
    prepare({ sort = 'desc', order_by, status, updated_after, updated_before, finished_after, finished_before }) {
      if (finished_after ?? finished_before)
        return { sort, order_by: order_by ?? 'finished_at', status: status ?? 'success' };
      return { sort, order_by: order_by ?? ((updated_after ?? updated_before) && 'updated_at') };
    },
    list: 'deployments',
    show: deploymentRow,
  }),
  rest({
    id: 'environment.deployment_get',
    tool: 'gitlab_deployment_get',
    kind: 'read',
    description: 'Get one deployment, with its commit, job and pipeline.',
    keywords: 'details status who deployed',
    route: 'GET /projects/:project_id/deployments/:deployment_id',
    params: one,
    show: deploymentView,
  }),
  rest({
    id: 'environment.deployment_create',
    tool: 'gitlab_deployment_create',
    kind: 'write',
    description: 'Record a deployment that was made outside GitLab CI. It deploys nothing.',
    keywords: 'log manual external by hand',
    route: 'POST /projects/:project_id/deployments',
    params: {
      ...inProject,
      environment: text("The environment's name").required(),
      ref: text('Branch or tag').required(),
      sha: text().required(),
      status,
      tag: flag('Whether ref is a tag; default false'),
    },
    prepare: ({ tag = false }) => ({ tag }),
    show: deploymentView,
  }),
  rest({
    id: 'environment.deployment_update',
    tool: 'gitlab_deployment_update',
    kind: 'write',
    description: "Set a deployment's status.",
    keywords: 'mark',
    route: 'PUT /projects/:project_id/deployments/:deployment_id',
    params: { ...one, status },
    explain: { 400: () => 'It may have that status already, or one that cannot change to it.' },
    show: deploymentView,
  }),
  rest({
    id: 'environment.deployment_delete',
    tool: 'gitlab_deployment_delete',
    kind: 'destructive',
    description: "Delete the record of a deployment that is neither running nor its environment's latest.",
    route: 'DELETE /projects/:project_id/deployments/:deployment_id',
    params: one,
  }),
  rest({
    id: 'environment.deployment_approve_or_reject',
    tool: 'gitlab_deployment_approve_or_reject',
    knownAs: 'deployment_approve',
    needs: { tier: 'Premium' },
    kind: 'write',
    description: 'Approve or reject a blocked deployment to a protected environment. Approving does not start its job.',
    keywords: 'go ahead let proceed allow',
    route: 'POST /projects/:project_id/deployments/:deployment_id/approval',
    params: {
      ...one,
      status: choice(['approved', 'rejected']).required(),
      comment: text(),
      represented_as: text('The user, group or role to approve as, if several rules apply'),
    },
    show: fields('status user.username comment created_at'),
  }),
  rest({
    id: 'environment.deployment_merge_requests',
    tool: 'gitlab_list_deployment_merge_requests',
    kind: 'read',
    description: 'List the merge requests that a deployment shipped.',
    keywords: 'included changes went out',
    route: 'GET /projects/:project_id/deployments/:deployment_id/merge_requests',
    params: {
      ...one,
      state: stateFilter('locked', 'merged'),
      search: text('In title and description'),
      author_username: usernameFilter,
      target_branch: text(),
      ...mergeRequestOrder,
      order_by: mergeRequestOrder.order_by.needing({ version: '17.2' }, ['merged_at']),
    },
    list: 'merge_requests',
    show: mergeRequestRowView,
  }),
];
