// Loosening a branch's protection needs the same yes as removing it.
import { type Call, fillPath, GitLabError, hasStatus, type JsonObject, quote, ROLES } from '../../core/action/index.js';
import type { BranchAccess, ProtectedBranch } from '../entities/protected-branch.js';
import type { Container } from './containers.js';

type BranchGrants = (BranchAccess & { _destroy?: boolean })[];

/** What a write asks for. */
interface ProtectionSettings extends JsonObject {
  allow_force_push?: boolean;
  code_owner_approval_required?: boolean;
  push_access_level?: number;
  merge_access_level?: number;
  allowed_to_push?: BranchGrants;
  allowed_to_merge?: BranchGrants;
  allowed_to_unprotect?: BranchGrants;
}

/** A rule that cannot be read counts as the strictest. */
export async function confirmLooserRule(
  { route }: Container,
  name: string,
  wanted: ProtectionSettings,
  call: Call,
): Promise<JsonObject> {
  if (loosenings(wanted, {}).length === 0) return {};
  const rule = await call.gitlab
    .get<ProtectedBranch>(fillPath(`${route}/protected_branches/:name`, { ...wanted, name }))
    .catch((error: unknown) => {
      if (error instanceof GitLabError) return {};
      throw error;
    });
  const changes = loosenings(wanted, rule);
  if (changes.length > 0) await call.confirm(`${changes.join(' and ')} on ${quote(name)}`);
  return {};
}

/** Of the rules that match a branch, GitLab applies the most permissive. So a new rule can undo an old one. */
export async function confirmOverridingRule(
  { noun, route }: Container,
  name: string,
  input: ProtectionSettings,
  call: Call,
): Promise<JsonObject> {
  const wanted = {
    allow_force_push: input.allow_force_push,
    allowed_to_push: grantsOf(input.push_access_level, input.allowed_to_push),
    allowed_to_merge: grantsOf(input.merge_access_level, input.allowed_to_merge),
  };
  // A group's rule also meets the rules of all its projects, which are too many to read. Any may admit no one.
  const inProjects = noun === 'group' ? loosenings(wanted, {}) : [];
  if (inProjects.length > 0) {
    await call.confirm(
      `${inProjects.join(' and ')} on ${quote(name)} in every project, even where it has a stricter rule`,
    );
    return {};
  }
  try {
    for await (const rule of call.gitlab.all<ProtectedBranch>(fillPath(`${route}/protected_branches`, input))) {
      // A second rule of one name is refused, unless the first is the group's.
      const meets = rule.name === name ? rule.inherited : mayOverlap(name, rule.name ?? '');
      const changes = meets ? loosenings(wanted, rule) : [];
      if (changes.length === 0) continue;
      await call.confirm(`${changes.join(' and ')} on branches that the rule ${quote(rule.name)} protects`);
      break;
    }
  } catch (error) {
    // The write will meet the same 404.
    if (!hasStatus(error, 404)) throw error;
  }
  return {};
}

/** GitLab admits maintainers where a new rule names nobody. */
function grantsOf(level: number | undefined, entries: BranchGrants = []): BranchGrants {
  return level === undefined && entries.length > 0
    ? entries
    : [{ access_level: level ?? ROLES.maintainer }, ...entries];
}

function loosenings(wanted: ProtectionSettings, rule: ProtectedBranch): string[] {
  const widens = (entries: BranchGrants = [], present: BranchAccess[] = []): boolean =>
    entries.some((entry) => !entry._destroy && !present.some((each) => includes(each, entry)) && !isNoOne(entry));
  return [
    wanted.allow_force_push && !rule.allow_force_push && 'allow force pushes',
    wanted.code_owner_approval_required === false &&
      rule.code_owner_approval_required !== false &&
      "drop the code owners' approval",
    widens(wanted.allowed_to_push, rule.push_access_levels) && 'let more people push',
    widens(wanted.allowed_to_merge, rule.merge_access_levels) && 'let more people merge',
    widens(wanted.allowed_to_unprotect, rule.unprotect_access_levels) && 'let more people remove the protection',
  ].filter((change) => typeof change === 'string');
}

const isRole = ({ user_id, group_id, deploy_key_id }: BranchAccess): boolean => !(user_id ?? group_id ?? deploy_key_id);

const isNoOne = (entry: BranchAccess): boolean => isRole(entry) && !entry.access_level;

/** Whether `present` already admits all whom `entry` would. */
function includes(present: BranchAccess, entry: BranchAccess): boolean {
  if (entry.user_id) return present.user_id === entry.user_id;
  if (entry.group_id) return present.group_id === entry.group_id;
  return isRole(present) && !isNoOne(present) && present.access_level! <= (entry.access_level ?? 0);
}

/** Whether two different rules may match one branch, by what stands before their first `*` and after their last. */
function mayOverlap(one: string, other: string): boolean {
  const [a, b] = [one.split('*'), other.split('*')];
  const admits = (pattern: string[], name: string[], end: 0 | -1): boolean =>
    pattern.length > 1 && name.at(end)![end === 0 ? 'startsWith' : 'endsWith'](pattern.at(end)!);
  return ([0, -1] as const).every((end) => admits(a, b, end) || admits(b, a, end));
}
