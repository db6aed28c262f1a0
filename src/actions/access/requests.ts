import {
  type Action,
  type ActionInfo,
  ActionError,
  fields,
  fillPath,
  rest,
  unlessMissing,
} from '../../core/action/index.js';
import { type Container, GROUP, PROJECT } from '../families/containers.js';
import { accessLevel } from '../params/access-level.js';
import { ifReadable, userParam } from '../params/lookups.js';

const requesterRow = fields('id username name state requested_at');

function actionsOf({ noun, route, params, managerRole }: Container, addMember: string): Action[] {
  const requests = `${route}/access_requests` as const;
  const one = { ...params, user_id: userParam.required() };
  const needs = { role: managerRole } as const;
  const named = (name: string, verb: string): Pick<ActionInfo, 'id' | 'tool' | 'knownAs'> => ({
    id: `access.${name}_${noun}`,
    tool: `gitlab_access_request_${verb}_${noun}`,
    knownAs: `${noun}_access_request_${verb === 'request' ? 'create' : verb}`,
  });
  return [
    rest({
      ...named('request_list', 'list'),
      kind: 'read',
      description: `List the pending access requests of a ${noun}: who has asked to join it.`,
      keywords: 'waiting',
      needs,
      route: `GET ${requests}`,
      params,
      list: 'access_requests',
      show: requesterRow,
    }),
    rest({
      ...named('request', 'request'),
      kind: 'write',
      description: `Request access to a ${noun} for yourself.`,
      keywords: 'ask join me',
      route: `POST ${requests}`,
      params,
      show: requesterRow,
    }),
    rest({
      ...named('approve', 'approve'),
      kind: 'write',
      description: `Approve a user's request to join a ${noun}. They become a Developer unless you give a role.`,
      keywords: 'accept let in into pending admit',
      needs,
      uses: [addMember],
      route: `PUT ${requests}/:user_id/approve`,
      params: { ...one, access_level: accessLevel },
      // GitLab answers 201 also where it refused: with nothing, or with the member that it could not save.
      async reshape(member: object | undefined, input, call) {
        const stored = fillPath(`${route}/members/:user_id`, input);
        const isMissing = await ifReadable(call, async (gitlab) => !(await unlessMissing(gitlab.get(stored))));
        if (member && !isMissing) return member;
        throw new ActionError(
          'failed',
          'GitLab did not approve the request, and gave no reason. No seat may be free, membership may be locked, or the role may be below one that the user inherits.',
        );
      },
      show: fields('id username name state access_level'),
    }),
    rest({
      ...named('deny', 'deny'),
      kind: 'destructive',
      description: `Deny a user's request to join a ${noun}, or withdraw your own.`,
      keywords: 'reject decline refuse cancel',
      needs,
      route: `DELETE ${requests}/:user_id`,
      params: one,
    }),
  ];
}

export const accessRequestActions = [
  ...actionsOf(PROJECT, 'project.member_add'),
  ...actionsOf(GROUP, 'group.group_member_add'),
];
