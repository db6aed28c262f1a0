// What changing a protected environment does beyond what its parameters say.
import { type Call, confirmAny, fillPath, type JsonObject, storedAt } from '../../core/action/index.js';
import type { EnvironmentAccess, ProtectedEnvironment } from '../entities/protected-environment.js';

/** An entry as the caller gives it. The ids of users and groups are text. */
interface AccessChange extends Omit<EnvironmentAccess, 'user_id' | 'group_id'> {
  user_id?: string | number | null;
  group_id?: string | number | null;
  _destroy?: boolean;
}

interface AccessChanges extends JsonObject {
  required_approval_count?: number;
  deploy_access_levels?: AccessChange[];
  approval_rules?: AccessChange[];
}

const GRANTEES = ['user_id', 'group_id', 'access_level'] as const;

const kindOf = (entry: AccessChange): (typeof GRANTEES)[number] | undefined => GRANTEES.find((kind) => entry[kind]);

/** Whether `present` already admits all whom `entry` would. */
function admits(present: EnvironmentAccess, entry: AccessChange): boolean {
  const kind = kindOf(entry);
  if ((entry.group_inheritance_type ?? 0) > (present.group_inheritance_type ?? 0)) return false;
  if (!kind) return present.id === entry.id;
  if (kind !== kindOf(present)) return false;
  return kind === 'access_level' ? present[kind]! <= entry[kind]! : present[kind] === Number(entry[kind]);
}

/** Loosening needs the same yes as unprotecting. Returns what must be sent with the changes. */
export async function prepareEnvironmentUpdate(route: string, input: AccessChanges, call: Call): Promise<JsonObject> {
  const stored = await storedAt<ProtectedEnvironment>(call, fillPath(route, input));
  if (!stored) return {};
  const ruleOf = ({ id }: AccessChange): EnvironmentAccess | undefined =>
    id === undefined ? undefined : stored.approval_rules?.find((rule) => rule.id === id);
  const loosens = (change: AccessChange): boolean => {
    const rule = ruleOf(change);
    if (!rule) return false;
    const needsFewer = (change.required_approvals ?? Infinity) < (rule.required_approvals ?? 1);
    return change._destroy === true || needsFewer || !admits(rule, change);
  };
  const isNew = (entry: AccessChange): boolean =>
    !entry._destroy && !stored.deploy_access_levels?.some((present) => admits(present, entry));
  const lowersCount = (input.required_approval_count ?? Infinity) < (stored.required_approval_count ?? 0);
  await confirmAny(call, [
    input.deploy_access_levels?.some(isNew) && 'let more people deploy',
    (lowersCount || input.approval_rules?.some(loosens)) && 'make deployments easier to approve',
  ]);
  return { approval_rules: input.approval_rules?.map((change) => completed(change, ruleOf(change))) };
}

/** GitLab wants the approver with every change of a rule, and sets a number that is left out back to 1. */
function completed(change: AccessChange, rule: EnvironmentAccess | undefined): AccessChange {
  if (!rule || change._destroy) return change;
  const kind = kindOf(rule);
  const approver = kind && !kindOf(change) ? { [kind]: rule[kind] } : {};
  return { ...change, ...approver, required_approvals: change.required_approvals ?? rule.required_approvals };
}

/** GitLab leaves out each user or group that does not qualify, and answers with success. */
export function noteDropped(saved: ProtectedEnvironment | undefined, input: AccessChanges, call: Call): unknown {
  const dropped = (['deploy_access_levels', 'approval_rules'] as const).flatMap((name) =>
    (input[name] ?? []).flatMap((entry) => {
      const kind = kindOf(entry);
      if (!kind || entry._destroy || saved?.[name]?.some((row) => row[kind] === Number(entry[kind]))) return [];
      return `${kind} ${entry[kind]} in ${name}`;
    }),
  );
  if (dropped.length > 0)
    call.note(
      `GitLab accepted the request, but left out ${dropped.join(', ')}, so that is not in force. A project takes its developers and the groups that it is shared with; a group takes its maintainers, its subgroups and the groups that it is shared with.`,
    );
  return saved;
}
