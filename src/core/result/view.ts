import { list, text } from '../action/input/params.js';
import { isObject, type JsonObject } from '../common/json.js';

/** The fields worth showing, as dotted paths. A path goes through arrays: `assignees.username`. */
export type View<Entity extends object = object> = readonly string[] & { readonly typeOnly?: Entity };

/** A view from names with white space between them. Name the entity to type the action's result for workflows. */
export function fields<Entity extends object = object>(names: string): View<Entity> {
  return names.trim().split(/\s+/);
}

export const fieldsParam = { fields: list(text(), 'More GitLab fields to show; ["*"] for all').notSent() };

type Tree = Map<string, Tree | true>;

/** Keeps the view's fields and those that the caller adds. Absent and null fields are left out unless asked for. */
export function pickFields<Value>(value: Value, view: View, fields: readonly string[] = []): Value {
  if (fields.includes('*')) return value;
  return pick(value, fields.length > 0 ? treeOf([...view, ...fields]) : treeFor(view), fields.length > 0) as Value;
}

/** The fields that the caller asked for and no row has, so that a slip does not pass for an empty value. */
export function missingFields(value: unknown, fields: readonly string[] = []): string[] {
  const rows = [value].flat().filter(isObject);
  const isMissing = (field: string): boolean => !rows.some((row) => Object.hasOwn(row, field.split('.')[0] ?? ''));
  return rows.length > 0 ? fields.filter((field) => field !== '*' && isMissing(field)) : [];
}

const trees = new WeakMap<View, Tree>();

function treeFor(view: View): Tree {
  const tree = trees.get(view) ?? treeOf(view);
  trees.set(view, tree);
  return tree;
}

function treeOf(paths: readonly string[]): Tree {
  const root: Tree = new Map();
  for (const path of paths) {
    const keys = path.split('.');
    let node: Tree | true = root;
    for (const [depth, key] of keys.entries()) {
      if (node === true) break;
      const child: Tree | true = depth === keys.length - 1 ? true : (node.get(key) ?? new Map());
      node.set(key, child);
      node = child;
    }
  }
  return root;
}

function pick(value: unknown, tree: Tree, keepNulls: boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => pick(item, tree, keepNulls));
  if (!isObject(value)) return value;
  // A variable's value is known for a secret by the key beside it, so it never leaves without one.
  const picked: JsonObject = tree.has('value') && 'key' in value ? { key: value.key } : {};
  for (const [key, branch] of tree) {
    const child = Object.hasOwn(value, key) ? value[key] : undefined;
    if (child === undefined || (child === null && !keepNulls)) continue;
    picked[key] = branch === true ? child : pick(child, branch, keepNulls);
  }
  return picked;
}
