import { isObject } from '../common/json.js';

/** GitLab's number for each role. */
export const ROLES = {
  minimal: 5,
  guest: 10,
  planner: 15,
  reporter: 20,
  security_manager: 25,
  developer: 30,
  maintainer: 40,
  owner: 50,
  admin: 60,
} as const;

const NAMES = new Map<unknown, string>(Object.entries(ROLES).map(([name, level]) => [level, name]));

/** Puts `role` after each `access_level`, and `group_role` after `group_access_level`, unless GitLab has named it. */
export function withRoleNames<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(withRoleNames) as Value;
  if (!isObject(value)) return value;
  const entries = Object.entries(value).flatMap(([key, child]): [string, unknown][] => {
    const role = key.endsWith('access_level') && NAMES.get(child);
    if (!role) return [[key, withRoleNames(child)]];
    const roleKey = key.replace(/access_level$/, 'role');
    const isNamed = roleKey in value || `${key}_description` in value;
    return isNamed ? [[key, child]] : Object.entries({ [key]: child, [roleKey]: role });
  });
  return Object.fromEntries(entries) as Value;
}
