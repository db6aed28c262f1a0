import {
  type Action,
  type ActionInfo,
  choice,
  flag,
  idOrPath,
  integer,
  list,
  object,
  rest,
  ROLES,
  text,
} from '../../core/action/index.js';
import { DEPLOYMENT_TIERS } from '../entities/environment.js';
import { protectedEnvironmentRow, protectedEnvironmentView } from '../entities/protected-environment.js';
import { numericId, userParam } from '../params/lookups.js';
import type { Container } from './containers.js';
import { noteDropped, prepareEnvironmentUpdate } from './environment-access.js';

const { reporter, developer, maintainer, admin } = ROLES;

const who = {
  access_level: integer('reporter, developer, maintainer or admin').named({ reporter, developer, maintainer, admin }),
  user_id: userParam,
  group_id: idOrPath('group', 'Group id or path')
    .resolving(async (group, { call }) => String(await numericId(call, 'groups', group)))
    .encoded(Number),
  group_inheritance_type: integer("1 adds the group's inherited members", { minimum: 0, maximum: 1 }),
};
const approver = { ...who, required_approvals: integer('Default 1', { minimum: 1, maximum: 5 }) };
const existing = { id: integer('Of the entry to change'), _destroy: flag('Remove that entry') };

const required_approval_count = integer('Newer GitLabs take only 0: use approval_rules', { minimum: 0, maximum: 5 });

const changes = {
  deploy_access_levels: list(object({ ...who, ...existing }), 'Who may deploy: entries to add or change'),
  approval_rules: list(object({ ...approver, ...existing }), 'Who must approve: entries to add or change'),
  required_approval_count,
};

export function protectedEnvironmentActions(
  container: Container,
  named: (verb: string) => Pick<ActionInfo, 'id' | 'tool'>,
): Action[] {
  const { noun, params, managerRole } = container;
  const isGroup = noun === 'group';
  const route = `${container.route}/protected_environments` as const;
  const needs = { tier: 'Premium', role: managerRole } as const;
  const name = isGroup
    ? choice(DEPLOYMENT_TIERS, 'The deployment tier').required()
    : text("The environment's name").required();
  const one = { ...params, environment: name };
  const subject = isGroup ? "a deployment tier in all of a group's projects" : 'an environment';
  return [
    rest({
      ...named('list'),
      kind: 'read',
      needs,
      description: `List a ${noun}'s protected environments, with who may deploy and who must approve.`,
      route: `GET ${route}`,
      params,
      list: 'environments',
      show: protectedEnvironmentRow,
    }),
    rest({
      ...named('get'),
      kind: 'read',
      needs,
      description: `Get the protection of ${subject}: who may deploy, and who must approve.`,
      keywords: 'production approvers allowed',
      route: `GET ${route}/:environment`,
      params: one,
      show: protectedEnvironmentView,
    }),
    rest({
      ...named('protect'),
      kind: 'write',
      needs,
      description: `Protect ${subject}, so that only some people may deploy, or deployments need approval.`,
      keywords: 'lock restrict production require approvers environment',
      route: `POST ${route}`,
      params: {
        ...params,
        name,
        deploy_access_levels: list(object(who), 'Who may deploy, one in each entry; default maintainers'),
        approval_rules: list(object(approver), 'Who must approve'),
        required_approval_count,
      },
      prepare: ({ deploy_access_levels }) =>
        deploy_access_levels?.length ? {} : { deploy_access_levels: [{ access_level: maintainer }] },
      explain: { 409: () => `To change that protection, use ${named('update').id}.` },
      reshape: noteDropped,
      show: protectedEnvironmentView,
    }),
    rest({
      ...named('update'),
      kind: 'write',
      needs,
      confirms: true,
      description: `Change who may deploy to, or must approve for, ${subject} that is already protected.`,
      keywords: 'edit add remove approver deployer production environment',
      route: `PUT ${route}/:environment`,
      params: { ...one, ...changes },
      atLeastOne: [Object.keys(changes)],
      prepare: (input, call) => prepareEnvironmentUpdate(`${route}/:environment`, input, call),
      reshape: noteDropped,
      show: protectedEnvironmentView,
    }),
    rest({
      ...named('unprotect'),
      kind: 'destructive',
      needs,
      description: `Remove the protection and the approval rules of ${subject}. No environment is deleted.`,
      keywords: 'unlock',
      route: `DELETE ${route}/:environment`,
      params: one,
    }),
  ];
}
