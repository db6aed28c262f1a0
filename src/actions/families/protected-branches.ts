import {
  type Action,
  type ActionInfo,
  flag,
  integer,
  type JsonObject,
  list,
  object,
  rest,
  text,
} from '../../core/action/index.js';
import { grantee, protectionLevel, protectionView } from '../params/protection.js';
import { confirmLooserRule, confirmOverridingRule } from './branch-loosening.js';
import type { Container } from './containers.js';

interface BranchProtectionFamily {
  readonly names: Record<'list' | 'get' | 'protect' | 'update' | 'unprotect', Pick<ActionInfo, 'id' | 'tool'>>;
  /** The parameter that names an existing rule. */
  readonly ruleParam: string;
  /** The parameter that names a new one. */
  readonly newRuleParam: string;
  readonly needs?: ActionInfo['needs'];
}

const ruleName = text('Name, or a wildcard such as release/*').required();
const switches = { allow_force_push: flag(), code_owner_approval_required: flag().needing({ tier: 'Premium' }) };
const ruleView = ['name', ...protectionView('push', 'merge'), ...Object.keys(switches)];
const withEntryIds = [...ruleView, 'push_access_levels.id', 'merge_access_levels.id'];

export function protectedBranchActions(container: Container, family: BranchProtectionFamily): Action[] {
  const { noun, params } = container;
  const { names, ruleParam, newRuleParam, needs } = family;
  const isGroup = noun === 'group';
  const route = `${container.route}/protected_branches` as const;
  const inRule = { ...params, [ruleParam]: ruleName };
  const inAll = isGroup ? ' in all projects of a top-level group' : '';

  // A group's rule takes roles, and no users or groups.
  const who = isGroup ? { access_level: grantee.access_level } : grantee;
  const changes = list(
    object({ ...who, id: integer('Of the entry to change'), _destroy: flag('Remove that entry') }),
    'Entries to add or change',
  ).needing({
    tier: 'Premium',
    instead: `Without it, use ${names.unprotect.id} and then ${names.protect.id} with the levels.`,
  });
  const entries = list(object(who)).needing({ tier: 'Premium' });
  const grants = (each: typeof changes | typeof entries): Record<string, typeof each> => ({
    allowed_to_push: each,
    allowed_to_merge: each,
    allowed_to_unprotect: each,
  });

  return [
    rest({
      ...names.list,
      needs,
      kind: 'read',
      description: `List a ${noun}'s protected branches, with who may push and merge.`,
      keywords: 'protection rules',
      route: `GET ${route}`,
      params: { ...params, search: text() },
      list: 'branches',
      show: ruleView,
    }),
    rest({
      ...names.get,
      needs,
      kind: 'read',
      description: `Get the protection of one branch${inAll}: who may push, merge and force-push.`,
      keywords: 'rule settings allowed',
      route: `GET ${route}/:${ruleParam}`,
      params: inRule,
      show: withEntryIds,
    }),
    rest({
      ...names.protect,
      needs,
      kind: 'write',
      description: `Protect a branch${inAll}, so that only some roles may push or merge to it.`,
      keywords: 'lock restrict protection rule prevent forbid force push',
      route: `POST ${route}`,
      params: {
        ...params,
        [newRuleParam]: ruleName.sentAs('name'),
        push_access_level: protectionLevel,
        merge_access_level: protectionLevel,
        unprotect_access_level: protectionLevel.needing({ tier: 'Premium' }),
        ...switches,
        ...grants(entries),
      },
      confirms: true,
      prepare: (input: JsonObject, call) =>
        confirmOverridingRule(container, input[newRuleParam] as string, input, call),
      explain: { 409: () => `To change that rule, use ${names.update.id}.` },
      show: ruleView,
    }),
    rest({
      ...names.update,
      needs,
      kind: 'write',
      description: `Change the rules of a branch that is already protected${inAll}, such as allowing force pushes.`,
      keywords: 'edit protection code owner let allow developers',
      route: `PATCH ${route}/:${ruleParam}`,
      params: { ...inRule, ...switches, ...grants(changes) },
      atLeastOne: [Object.keys({ ...switches, ...grants(changes) })],
      confirms: true,
      prepare: (input: JsonObject, call) => confirmLooserRule(container, input[ruleParam] as string, input, call),
      show: withEntryIds,
    }),
    rest({
      ...names.unprotect,
      needs,
      kind: 'destructive',
      description: `Remove a branch's protection${inAll}. The branch stays.`,
      keywords: 'unlock rule',
      route: `DELETE ${route}/:${ruleParam}`,
      params: inRule,
      // A group's route answers with the rule, as if it still stood.
      reshape: () => undefined,
    }),
  ];
}
