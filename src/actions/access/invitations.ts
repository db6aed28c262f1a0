import { type Action, ActionError, date, fields, integer, rest, text } from '../../core/action/index.js';
import type { ServiceReply } from '../entities/service-reply.js';
import { type Container, GROUP, PROJECT } from '../families/containers.js';
import { confirmRoleChange } from '../families/members.js';
import { accessLevel } from '../params/access-level.js';
import { userParam } from '../params/lookups.js';

function actionsOf({ noun, route, params, managerRole }: Container, uses: string[]): Action[] {
  const needs = { role: managerRole } as const;
  return [
    rest({
      id: `access.invite_list_${noun}`,
      tool: `gitlab_${noun}_invite_list_pending`,
      kind: 'read',
      description: `List a ${noun}'s pending invitations: the email addresses that have not accepted yet.`,
      keywords: 'invited outstanding',
      needs,
      route: `GET ${route}/invitations`,
      params: { ...params, query: text('A whole email address') },
      list: 'invitations',
      show: fields('invite_email access_level created_at expires_at created_by_name'),
    }),
    rest({
      id: `access.invite_${noun}`,
      tool: `gitlab_${noun}_invite`,
      kind: 'write',
      confirms: true,
      description: `Invite people to a ${noun} by email, even without a GitLab account. Anyone who is a member already gets this role.`,
      keywords: 'invitation send address external contractor',
      needs,
      uses,
      route: `POST ${route}/invitations`,
      params: {
        ...params,
        // GitLab matches private addresses too, so no read can tell whether one is a member's.
        email: text('One address, or several with commas')
          .reading((list) => list.trim().replace(/[\s,;]+/g, ','))
          .confirming(
            () => 'give that role to whoever has the address, also in place of the role that a member has now',
          ),
        user_id: userParam,
        access_level: accessLevel.required(),
        expires_at: date('YYYY-MM-DD; when their access ends'),
        member_role_id: integer('A custom role').needing({ tier: 'Ultimate', version: '16.6' }).repliedAs(null),
      },
      atLeastOne: [['email', 'user_id']],
      async prepare(input, call) {
        if (input.user_id) await confirmRoleChange(call, route, { ...input, user_ids: [input.user_id] });
        return {};
      },
      reshape: outcomeOf,
    }),
  ];
}

/** GitLab answers 201 also where it refused some or all, or where an administrator must approve the role. */
function outcomeOf(body: (ServiceReply & { queued_users?: object }) | undefined): unknown {
  if (body?.status === 'error') {
    const reasons = JSON.stringify(body.message ?? '');
    throw new ActionError('failed', `GitLab did not invite everyone: ${reasons}. List the invitations to see who was.`);
  }
  if (!body?.queued_users) return body;
  return { ...body, status: 'queued', message: 'An administrator must approve the role of queued_users first.' };
}

export const invitationActions = [
  ...actionsOf(PROJECT, ['project.member_add', 'project.member_edit']),
  ...actionsOf(GROUP, ['group.group_member_add', 'group.group_member_edit']),
];
