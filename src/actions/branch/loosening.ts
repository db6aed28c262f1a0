// Loosening a branch's protection needs the same yes as removing it.
import { type Call, GitLabError, hasStatus, type JsonObject, path, quote } from '../../core/action/index.js';
import type { BranchAccess, ProtectedBranch } from '../entities/protected-branch.js';

const MAINTAINER = 40;

/** What a write asks for. */
interface ProtectionSettings {
  project_id: string;
  branch_name: string;
  allow_force_push?: boolean;
  code_owner_approval_required?: boolean;
  allowed_to_push?: (BranchAccess & { _destroy?: boolean })[];
  allowed_to_merge?: (BranchAccess & { _destroy?: boolean })[];
}

/** A rule that cannot be read counts as the strictest. */
export async function confirmLooserRule(wanted: ProtectionSettings, call: Call): Promise<JsonObject> {
  if (loosenings(wanted, {}).length === 0) return {};
  const rule = await call.gitlab
    .get<ProtectedBranch>(path`/projects/${wanted.project_id}/protected_branches/${wanted.branch_name}`)
    .catch((error: unknown) => {
      if (error instanceof GitLabError) return {};
      throw error;
    });
  const changes = loosenings(wanted, rule);
  if (changes.length > 0) await call.confirm(`${changes.join(' and ')} on ${quote(wanted.branch_name)}`);
  return {};
}

/** Of the rules that match a branch, GitLab applies the most permissive. So a new rule can undo an old one. */
export async function confirmOverridingRule(
  input: ProtectionSettings & { push_access_level?: number; merge_access_level?: number },
  call: Call,
): Promise<JsonObject> {
  const { project_id, branch_name, allow_force_push } = input;
  const wanted = {
    project_id,
    branch_name,
    allow_force_push,
    allowed_to_push: [{ access_level: input.push_access_level ?? MAINTAINER }],
    allowed_to_merge: [{ access_level: input.merge_access_level ?? MAINTAINER }],
  };
  try {
    for await (const rule of call.gitlab.all<ProtectedBranch>(path`/projects/${project_id}/protected_branches`)) {
      const changes = mayOverlap(branch_name, rule.name ?? '') ? loosenings(wanted, rule) : [];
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

function loosenings(wanted: ProtectionSettings, rule: ProtectedBranch): string[] {
  const widens = (entries: ProtectionSettings['allowed_to_push'] = [], present: BranchAccess[] = []): boolean =>
    entries.some((entry) => !entry._destroy && !present.some((each) => includes(each, entry)) && !isNoOne(entry));
  return [
    wanted.allow_force_push && !rule.allow_force_push && 'allow force pushes',
    wanted.code_owner_approval_required === false &&
      rule.code_owner_approval_required !== false &&
      "drop the code owners' approval",
    widens(wanted.allowed_to_push, rule.push_access_levels) && 'let more people push',
    widens(wanted.allowed_to_merge, rule.merge_access_levels) && 'let more people merge',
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
  return one !== other && ([0, -1] as const).every((end) => admits(a, b, end) || admits(b, a, end));
}
