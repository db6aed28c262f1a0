// People know names, and GitLab wants ids. A parameter that declares `resolving` is looked up before its action runs.
import { ahead } from '../../common/ahead.js';
import { ActionError } from '../../common/errors.js';
import { isObject, type JsonObject } from '../../common/json.js';
import type { NameContext, Params, ParamSpec } from './param.js';

/** Whether `resolveNames` has anything to do. */
export function holdsNames(values: JsonObject, params: Params): boolean {
  return Object.keys(values).some((name) => holdsName(values[name], params[name]?.spec));
}

function holdsName(value: unknown, spec: ParamSpec | undefined): boolean {
  if (!spec || value === undefined) return false;
  if (spec.resolve ?? spec.standsFor) return true;
  if (Array.isArray(value)) return value.some((item) => holdsName(item, spec.items?.spec));
  return isObject(value) && spec.members !== undefined && holdsNames(value, spec.members);
}

/** The changes to `values`, in which `undefined` removes one. The changed input is valid input itself. */
export async function resolveNames(values: JsonObject, params: Params, context: NameContext): Promise<JsonObject> {
  const changes: JsonObject = {};
  for (const [name, value] of Object.entries(values)) {
    const spec = params[name]?.spec;
    if (!spec || !holdsName(value, spec)) continue;
    const { standsFor = name } = spec;
    if (standsFor !== name && values[standsFor] !== undefined) {
      // An empty value beside its alternative is a model filling in every field.
      if ([value].flat().some(Boolean))
        throw new ActionError('input', `${name} and ${standsFor} cannot be used together. Give one of them.`);
      changes[name] = undefined;
    } else Object.assign(changes, { [name]: undefined, [standsFor]: ahead(resolved(value, spec, context)) });
  }
  // They are looked up side by side, and awaited in order, so that the error does not depend on which is quicker.
  for (const name of Object.keys(changes)) changes[name] = await changes[name];
  return changes;
}

export function withChanges(values: JsonObject, changes: JsonObject): JsonObject {
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) delete values[name];
    else values[name] = value;
  }
  return values;
}

async function resolved(
  value: unknown,
  { resolve, items, members }: ParamSpec,
  context: NameContext,
): Promise<unknown> {
  if (resolve) return resolve(value as never, context);
  if (members && isObject(value)) return withChanges({ ...value }, await resolveNames(value, members, context));
  if (!items || !Array.isArray(value)) return value;
  const ids: unknown[] = [];
  for (const item of value) ids.push(await resolved(item, items.spec, context));
  return ids;
}
