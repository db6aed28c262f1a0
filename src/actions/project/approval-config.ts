import { fields, inProject, integer, rest } from '../../core/action/index.js';
import { reauthentication, safeguard, selectiveRemovals } from '../params/approval-settings.js';

const settings = {
  reset_approvals_on_push: safeguard('push', false),
  selective_code_owner_removals: selectiveRemovals,
  merge_requests_author_approval: safeguard('author', true, 'Authors may approve'),
  merge_requests_disable_committers_approval: safeguard('committer', false),
  disable_overriding_approvers_per_merge_request: safeguard('override', false),
  require_reauthentication_to_approve: reauthentication,
  approvals_before_merge: integer('Deprecated; use project.approval_rule_create', { minimum: 0 }),
};

const show = fields(Object.keys(settings).join(' '));

export const approvalConfigActions = [
  rest({
    id: 'project.approval_config_get',
    kind: 'read',
    needs: { tier: 'Premium' },
    description:
      "Get a project's approval configuration: whether authors may approve, and whether a push resets approvals.",
    keywords: 'settings self',
    route: 'GET /projects/:project_id/approvals',
    params: inProject,
    show,
  }),
  rest({
    id: 'project.approval_config_change',
    uses: ['merge_request.approval_settings_project_update'],
    kind: 'write',
    needs: { tier: 'Premium', role: 'Maintainer' },
    description:
      "Change a project's approval configuration, such as resetting approvals on a push or preventing self-approval.",
    keywords: 'settings update author committer',
    route: 'POST /projects/:project_id/approvals',
    params: { ...inProject, ...settings },
    atLeastOne: [Object.keys(settings)],
    show,
  }),
];
