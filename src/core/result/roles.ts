import { isObject, type JsonObject } from '../common/json.js';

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

/** Adds to `copy` the `role` of an `access_level`, or the `group_role` of a `group_access_level`, unless GitLab has named it. */
export function nameRole(copy: JsonObject, original: JsonObject, key: string): void {
  const role = key.endsWith('access_level') && NAMES.get(original[key]);
  if (!role) return;
  const roleKey = key.replace(/access_level$/, 'role');
  if (!(roleKey in original || `${key}_description` in original)) copy[roleKey] = role;
}

export function withRoleNames<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(withRoleNames) as Value;
  if (!isObject(value)) return value;
  const copy: JsonObject = {};
  for (const key of Object.keys(value)) {
    if (key !== '__proto__') copy[key] = withRoleNames(value[key]);
    nameRole(copy, value, key);
  }
  return copy as Value;
}
