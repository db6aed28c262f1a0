// Finds the fields that a caller names in GitLab's reply. A dotted path goes through arrays: `assignees.username`.
import { isObject, type JsonObject } from '../common/json.js';

/** What people know an object by, in order of preference. */
const NAME_FIELDS = ['username', 'path_with_namespace', 'full_path', 'title', 'name'];

/** How deep a field is looked for by its own name. */
const MAX_DEPTH = 3;

export function nameFieldOf(object: JsonObject): string | undefined {
  return NAME_FIELDS.find((name) => typeof object[name] === 'string');
}

/** Without nulls. */
export function valuesAt(value: unknown, path: string): unknown[] {
  return path.split('.').reduce(childrenAt, [value].flat());
}

/** `field` itself if a row has it, and otherwise the shallowest paths that end in it. */
export function pathsTo(rows: readonly unknown[], field: string): string[] {
  let level = new Map([['', rows.filter(isObject)]]);
  for (let depth = 0; depth <= MAX_DEPTH && level.size > 0; depth++) {
    const found = [...level].filter(([, objects]) => mayHave(objects, field.split('.')));
    if (found.length > 0) return found.map(([prefix]) => prefix + field);
    level = objectsBelow(level);
  }
  return [];
}

/** Below a parent that is empty in every row, nothing tells a slip from a real field. */
function mayHave(objects: readonly JsonObject[], [key = '', ...rest]: readonly string[]): boolean {
  if (key === '*') return true;
  if (!objects.some((object) => Object.hasOwn(object, key))) return false;
  const children = childrenAt(objects, key);
  return rest.length === 0 || children.length === 0 || mayHave(children.filter(isObject), rest);
}

function childrenAt(values: readonly unknown[], key: string): unknown[] {
  return values.flatMap((value) => (isObject(value) && Object.hasOwn(value, key) ? (value[key] ?? []) : []));
}

function objectsBelow(level: ReadonlyMap<string, JsonObject[]>): Map<string, JsonObject[]> {
  const below = new Map<string, JsonObject[]>();
  for (const [prefix, objects] of level)
    for (const object of objects)
      for (const [key, value] of Object.entries(object))
        for (const child of [value].flat().filter(isObject)) {
          const path = `${prefix}${key}.`;
          if (!below.has(path)) below.set(path, []);
          below.get(path)!.push(child);
        }
  return below;
}
