import {
  type Action,
  ActionError,
  type ActionInfo,
  type Call,
  choice,
  date,
  fields,
  fillPath,
  flag,
  integer,
  type JsonObject,
  list,
  rest,
  storedAt,
  text,
} from '../../core/action/index.js';
import { accessLevel } from '../params/access-level.js';
import type { Member } from '../entities/user.js';
import type { ServiceReply } from '../entities/service-reply.js';
import type { Container } from './containers.js';
import { userIdOf, username, userParam, usersFor } from '../params/lookups.js';

const memberRow = fields('id username name state access_level member_role.name expires_at');
const memberView = [...memberRow, 'created_at', 'created_by.username', 'web_url'];

type Names = Record<'list' | 'get' | 'inherited' | 'add' | 'edit' | 'remove', Pick<ActionInfo, 'id' | 'tool'>>;

export function memberActions({ noun, route, params }: Container, names: Names): Action[] {
  const one = { params: { ...params, user_id: userParam.required() } };
  const role = {
    access_level: accessLevel.required(),
    member_role_id: integer('A custom role').needing({ tier: 'Ultimate' }),
  };
  return [
    rest({
      ...names.list,
      everyday: noun === 'project',
      kind: 'read',
      description: `List a ${noun}'s members and their roles, inherited members too.`,
      keywords: 'who has access collaborators team people permissions maintainers owners',
      route: `GET ${route}/members/all`,
      params: {
        ...params,
        query: text('Part of a name or username'),
        users: usersFor('user_ids'),
        user_ids: list(integer()),
        state: choice(['active', 'awaiting']).needing({ tier: 'Premium' }),
      },
      list: 'members',
      show: memberRow,
    }),
    rest({
      ...names.get,
      ...one,
      kind: 'read',
      description: `Get one direct member of a ${noun}. Someone who has access only through a parent group is not found.`,
      route: `GET ${route}/members/:user_id`,
      show: memberView,
    }),
    rest({
      ...names.inherited,
      ...one,
      kind: 'read',
      description: `Get a user's effective role in a ${noun}, whether direct or inherited from a parent group.`,
      keywords: 'member permission access level check counting including',
      route: `GET ${route}/members/all/:user_id`,
      show: memberView,
    }),
    rest({
      ...names.add,
      kind: 'write',
      description: `Add a user to a ${noun} as a member, with a role.`,
      keywords: 'invite grant give access collaborator developer maintainer reporter guest onboard',
      route: `POST ${route}/members`,
      params: {
        ...params,
        user_id: userParam,
        // For several usernames, the reply has no member to compare these with.
        username: username().repliedAs(null),
        ...role,
        access_level: role.access_level.repliedAs(null),
        expires_at: date().repliedAs(null),
      },
      exactlyOne: [['user_id', 'username']],
      confirms: true,
      prepare: (input, call) => usersToAdd(route, input, call),
      reshape: outcomeOf,
      show: memberView,
    }),
    rest({
      ...names.edit,
      ...one,
      kind: 'write',
      description: `Change the role or expiry date of a ${noun}'s direct member.`,
      keywords:
        'update promote demote bump downgrade permission access level maintainer developer reporter guest owner expire',
      route: `PUT ${route}/members/:user_id`,
      params: { ...one.params, ...role, access_level: accessLevel, expires_at: date() },
      atLeastOne: [['access_level', 'expires_at', 'member_role_id']],
      async prepare(input, call) {
        if (input.access_level !== undefined) return {};
        // GitLab wants the role with every change.
        const now = await call.gitlab.get<Member>(fillPath(`${route}/members/:user_id`, input));
        return {
          access_level: now.access_level,
          member_role_id: input.member_role_id ?? now.member_role?.id,
        };
      },
      reshape: outcomeOf,
      show: memberView,
    }),
    rest({
      ...names.remove,
      ...one,
      kind: 'destructive',
      description: `Remove a direct member from a ${noun}. Access inherited from a parent group stays.`,
      keywords: 'revoke kick user collaborator access offboard left',
      route: `DELETE ${route}/members/:user_id`,
      params: {
        ...one.params,
        unassign_issuables: flag('Also unassign their issues and merge requests'),
        ...(noun === 'group' && { skip_subresources: flag('Keep their memberships of subgroups and projects') }),
      },
    }),
  ];
}

async function usersToAdd(route: string, input: JsonObject & { username?: string }, call: Call): Promise<JsonObject> {
  const names = input.username?.split(',') ?? [];
  const takesNames = names.length === 0 || (await call.gitlabHas({ version: '17.1' }));
  if (takesNames && names.length < 2) return {};
  const user_ids: number[] = [];
  for (const name of names) {
    try {
      user_ids.push(await userIdOf(call, `@${name.trim().replace(/^@/, '')}`));
    } catch (error) {
      // Where GitLab takes names, it reports an unknown one and adds the others.
      if (!takesNames || !(error instanceof ActionError) || error.kind !== 'input') throw error;
    }
  }
  if (names.length > 1) await confirmRoleChange(call, route, { ...input, user_ids });
  return takesNames ? {} : { username: undefined, user_id: user_ids.join(',') };
}

/** GitLab refuses to add one member again. But in an invitation, or among several, a member gets the new role. */
export async function confirmRoleChange(
  call: Call,
  route: string,
  input: JsonObject & { user_ids: (string | number)[] },
): Promise<void> {
  for (const user_id of input.user_ids) {
    const member = await storedAt<Member>(call, fillPath(`${route}/members/:user_id`, { ...input, user_id }));
    if (member?.access_level && member.access_level !== input.access_level)
      return call.confirm('change the role of someone who is a member already');
  }
}

/** GitLab answers 2xx also where it refused some of several users, or where an administrator must approve the role. */
function outcomeOf(body: ServiceReply | undefined): unknown {
  const reason = JSON.stringify(body?.message ?? '');
  if (body?.status !== 'error') {
    if (!/queued/i.test(reason)) return body;
    return { status: 'queued', message: 'Nothing has changed yet: an administrator must approve the role first.' };
  }
  throw new ActionError('failed', `GitLab did not add every user: ${reason}. List the members to see who was added.`);
}
