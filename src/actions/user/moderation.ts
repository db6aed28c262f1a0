import { type Action, ActionError, type ActionInfo, rest } from '../../core/action/index.js';
import { refuseOwnAccount } from '../families/user-deletion.js';
import { userParam } from '../params/lookups.js';

function stateChange(
  verb: string,
  outcome: string,
  info: Pick<ActionInfo, 'kind' | 'description' | 'keywords'>,
): Action {
  return rest({
    ...info,
    id: `user.${verb}`,
    tool: `gitlab_${verb}_user`,
    needs: { role: 'administrator' },
    route: `POST /users/:user_id/${verb}`,
    params: { user_id: userParam.required() },
    prepare: info.kind === 'destructive' ? refuseOwnAccount : undefined,
    // The reply is a bare boolean or, after a rejection, the user's whole record.
    reshape(body: unknown) {
      if (body !== false) return { status: 'success', message: `The user is ${outcome}.` };
      throw new ActionError(
        'failed',
        `GitLab did not ${verb} the user, who may be so already. user.get shows their state.`,
      );
    },
  });
}

export const moderationActions = [
  stateChange('block', 'blocked', {
    kind: 'destructive',
    description: 'Block a user from signing in and from using Git or the API. What they wrote stays.',
    keywords: 'suspend disable account offboard left company lock',
  }),
  stateChange('unblock', 'active', {
    kind: 'write',
    description: 'Unblock a blocked user, who can then sign in again.',
    keywords: 'restore account',
  }),
  stateChange('ban', 'banned', {
    kind: 'destructive',
    description: 'Ban a user: block them, and hide their issues, merge requests and comments.',
    keywords: 'spam spammer abuse',
  }),
  stateChange('unban', 'active', { kind: 'write', description: 'Lift the ban on a user.' }),
  stateChange('deactivate', 'deactivated', {
    kind: 'destructive',
    description: 'Deactivate a dormant user, to free their seat. Signing in activates them again.',
    keywords: 'inactive license account',
  }),
  stateChange('activate', 'active', {
    kind: 'write',
    description: 'Activate a deactivated user.',
    keywords: 'reactivate account',
  }),
  stateChange('approve', 'approved', {
    kind: 'write',
    description: 'Approve the sign-up of a user who is pending approval.',
    keywords: 'accept registration new account',
  }),
  stateChange('reject', 'rejected, and will be deleted', {
    kind: 'destructive',
    description: 'Reject the sign-up of a user who is pending approval, and delete the account.',
    keywords: 'deny decline registration',
  }),
];
