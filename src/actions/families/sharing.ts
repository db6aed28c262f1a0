// Sharing a project or a group with a group, which GitLab also calls inviting that group.
import {
  type Action,
  ActionError,
  type ActionInfo,
  type Call,
  choice,
  date,
  fields,
  fillPath,
  idOrPath,
  integer,
  type JsonObject,
  list,
  type Param,
  rest,
  text,
} from '../../core/action/index.js';
import { groupRowView } from '../entities/group.js';
import type { SharedGroup } from '../entities/group-link.js';
import { accessLevel } from '../params/access-level.js';
import { ifReadable, numericId } from '../params/lookups.js';
import type { Container } from './containers.js';

type SharingNames = Pick<ActionInfo, 'id' | 'tool' | 'uses'>;

const invited: Param<string, true> = idOrPath('group', 'Id or path of the invited group')
  .resolving(async (group, { call }) => String(await numericId(call, 'groups', group)))
  .encoded(Number)
  .required();

const needsOf = ({ managerRole }: Container): ActionInfo['needs'] => ({ role: managerRole });

/** `groupParam` is the name of the parameter that holds the invited group. */
export function shareAction(container: Container, groupParam: string, names: SharingNames): Action {
  const { noun, route, params } = container;
  const isGroup = noun === 'group';
  const terms = {
    expires_at: date(),
    member_role_id: integer('A custom role').needing({ tier: 'Ultimate' }),
  };
  return rest({
    ...names,
    kind: 'write',
    needs: needsOf(container),
    description: `Share a ${noun} with ${isGroup ? 'another' : 'a'} group, whose members all get access up to a role.`,
    keywords: 'invite team grant give access',
    route: `POST ${route}/share`,
    params: {
      ...params,
      [groupParam]: invited.sentAs('group_id'),
      group_access: accessLevel.required(),
      ...terms,
      // A group's route answers with the group, in which these are not found by name.
      ...(isGroup && {
        expires_at: terms.expires_at.repliedAs(null),
        member_role_id: terms.member_role_id.repliedAs(null),
      }),
    },
    explain: {
      404: () =>
        `GitLab also answers so if you may not share this ${noun}, may not use the invited group, or sharing outside the top-level group is off.`,
      409: () => 'To change the role or the expiry of a share, remove it and share again.',
    },
    reshape: (body: SharedGroup | undefined, input: JsonObject, call) =>
      isGroup ? linkIn(body, Number(input[groupParam]), input, call) : body,
    show: fields(`group_id ${isGroup ? 'group_full_path group_access_level' : 'group_access'} expires_at`),
  });
}

function linkIn(group: SharedGroup | undefined, id: number, input: JsonObject, call: Call): unknown {
  const link = group?.shared_with_groups?.find(({ group_id }) => group_id === id);
  if (link && input.member_role_id && link.member_role_id !== input.member_role_id)
    call.note('GitLab shared the group, but without member_role_id (it needs GitLab Ultimate).');
  return link;
}

export function unshareAction(container: Container, groupParam: string, names: SharingNames): Action {
  const { noun, route, params } = container;
  return rest({
    ...names,
    kind: 'destructive',
    needs: needsOf(container),
    description: `Stop sharing a ${noun} with an invited group, whose members lose that access.`,
    keywords: 'unshare uninvite revoke remove team access',
    route: `DELETE ${route}/share/:${groupParam}`,
    params: { ...params, [groupParam]: invited },
    async reshape(body, input: JsonObject, call) {
      if (noun !== 'group') return body;
      // A group's route answers 204 also where the role is too low, and then removes nothing.
      const group = await ifReadable(call, (gitlab) =>
        gitlab.get<SharedGroup>(fillPath(route, input), { with_projects: false }),
      );
      if (!group?.shared_with_groups?.some(({ group_id }) => group_id === Number(input[groupParam]))) return body;
      throw new ActionError(
        'failed',
        'GitLab accepted the request, but the group is still shared. It needs the Owner role.',
      );
    },
  });
}

export function invitedGroupsAction({ noun, route, params }: Container, names: SharingNames): Action {
  return rest({
    ...names,
    kind: 'read',
    needs: { version: noun === 'group' ? '17.3' : '17.4' },
    description: `List the groups that a ${noun} is shared with: those invited to it.`,
    keywords: 'teams who has access groups have access',
    route: `GET ${route}/invited_groups`,
    params: {
      ...params,
      search: text('Part of the name'),
      min_access_level: accessLevel.described('Only groups in which you have this role or a higher one'),
      relation: list(choice(['direct', 'inherited'])),
    },
    list: 'groups',
    show: groupRowView,
  });
}
