import { fields, inMergeRequest, rest, text } from '../../core/action/index.js';
import { mergeRequest } from '../families/parents.js';
import { headToApprove } from './head.js';

const show = fields(`
  approved approvals_required approvals_left approval_rules_left.name approval_rules_left.rule_type
  approved_by.user.username user_has_approved user_can_approve`);

export const approve = rest({
  id: 'merge_request.approve',
  tool: 'gitlab_mr_approve',
  everyday: true,
  kind: 'write',
  description: 'Approve a merge request.',
  keywords: 'LGTM sign off pull request',
  route: `POST ${mergeRequest.path}/approve`,
  params: { ...inMergeRequest, sha: text('Approve only if this is still its head') },
  prepare: async (input, call) => ({ sha: await headToApprove(call, input) }),
  explain: {
    401: () =>
      'GitLab also answers so if you have approved already or may not approve: see merge_request.approval_config.',
  },
  show,
});

export default [
  rest({
    id: 'merge_request.approval_config',
    tool: 'gitlab_mr_approval_config',
    knownAs: 'approval',
    kind: 'read',
    description: 'Get who has approved a merge request, how many approvals it still needs, and which rules are unmet.',
    keywords: 'approvers status required',
    route: `GET ${mergeRequest.path}/approvals`,
    params: inMergeRequest,
    show: [...show, 'suggested_approvers.username'],
  }),
  approve,
  rest({
    id: 'merge_request.unapprove',
    tool: 'gitlab_mr_unapprove',
    kind: 'destructive',
    description: 'Withdraw your approval of a merge request.',
    keywords: 'revoke remove undo take back',
    route: `POST ${mergeRequest.path}/unapprove`,
    params: inMergeRequest,
    explain: { 404: () => 'GitLab also answers so if you have not approved it.' },
    show,
  }),
  rest({
    id: 'merge_request.approval_reset',
    tool: 'gitlab_mr_approval_reset',
    kind: 'destructive',
    description: "Clear everyone's approvals of a merge request. Only a project or group token may do this.",
    keywords: 'dismiss reviews all everyone wipe',
    route: `PUT ${mergeRequest.path}/reset_approvals`,
    params: inMergeRequest,
  }),
];
