// From an action's checked input to the values of its query or mutation.
import { isObject, type JsonObject } from '../../common/json.js';
import { EnumValue, inputOf, takesIds, variablesIn } from '../../gitlab/graphql/request.js';
import { camelCase } from '../../gitlab/graphql/selection.js';
import type { Call } from '../call.js';
import type { Params, ParamSpec } from '../input/param.js';
import { fullPathOf, placeIdOf } from './names.js';

/** The input with a full path for each place, or a global id where GitLab's argument is named `…Id` or `…Ids`. */
export async function withPlaces(input: JsonObject, params: Params, field: string, call: Call): Promise<JsonObject> {
  const placed = { ...input };
  for (const [name, value] of Object.entries(input)) {
    const { place, sendAs = name } = params[name]?.spec ?? {};
    if (!place || value === undefined) continue;
    const argument = new RegExp(`(\\w+): ?\\$${name}\\b`).exec(field)?.[1] ?? sendAs ?? '';
    const resolve = takesIds(camelCase(argument)) ? placeIdOf : fullPathOf;
    const names: string[] = [];
    for (const each of [value as string | string[]].flat()) names.push(await resolve(call, place, String(each)));
    placed[name] = Array.isArray(value) ? names : names[0];
  }
  return placed;
}

/** What `field` names keeps its name. An empty list would filter out everything, so a query leaves it out. */
export function argumentsOf(input: JsonObject, params: Params, field = '', isQuery = false): JsonObject {
  const inField = variablesIn(field);
  const values: JsonObject = {};
  for (const [name, value] of Object.entries(input)) {
    const spec = params[name]?.spec;
    const key = inField.includes(name) || spec?.sendAs === undefined ? name : spec.sendAs;
    const isEmptyFilter = isQuery && Array.isArray(value) && value.length === 0;
    if (key !== null && value !== undefined && !isEmptyFilter && name !== 'quick_actions')
      values[key] = spec ? encoded(value, spec) : value;
  }
  return values;
}

function encoded(value: unknown, { encode, items, members, enum: choices }: ParamSpec): unknown {
  if (value === null) return null;
  if (encode) return encode(value as never);
  if (items && Array.isArray(value)) return value.map((item) => encoded(item, items.spec));
  if (members && isObject(value)) return inputOf(argumentsOf(value, members));
  return choices && typeof value === 'string' ? new EnumValue(value) : value;
}

/** GitLab's names of the parameters that are declared to name no place. */
export function notPlacesOf(params: Params): string[] {
  return Object.entries(params).flatMap(([name, { spec }]) =>
    spec.place === false ? camelCase((spec.sendAs ?? name).replace(/.*\./, '')) : [],
  );
}
