import { list, text } from '../action/input/params.js';
import { isObject, type JsonObject } from '../common/json.js';
import { nameFieldOf, pathsTo, valuesAt } from './field-paths.js';

/** The fields worth showing, as dotted paths. A path goes through arrays: `assignees.username`. */
export type View<Entity extends object = object> = readonly string[] & { readonly typeOnly?: Entity };

/** A view from names with white space between them. Name the entity to type the action's result for workflows. */
export function fields<Entity extends object = object>(names: string): View<Entity> {
  return names.trim().split(/\s+/);
}

export const fieldsParam = { fields: list(text(), 'More GitLab fields to show; ["*"] for all').notSent() };

/** A field to keep: whole, or with only some of its own. */
interface KeptField {
  readonly key: string;
  readonly members?: readonly KeptField[];
  /** The caller named it or something in it, so it is shown even if it is null. */
  readonly isAsked: boolean;
}

/** Keeps the view's fields and those that the caller adds. Absent and null fields are left out unless asked for. */
export function pickFields<Value>(value: Value, view: View, fields: readonly string[] = []): Value {
  if (fields.includes('*')) return value;
  return pick(
    value,
    fields.length > 0 ? fieldsIn(treeOf([...view, ...fields]), treeOf(fields)) : fieldsOf(view),
  ) as Value;
}

/** Where the caller's fields are in a reply. Those that are `missing` get a note, so that a slip does not pass for an empty value. */
export function locateFields(value: unknown, fields: readonly string[]): { paths: string[]; missing: string[] } {
  const rows = [value].flat();
  const located = fields.map((field) => ({ field, paths: pathsTo(rows, field) }));
  const paths = located
    .flatMap(({ paths }) => paths)
    .map((path) => (Array.isArray(value) ? asColumn(rows, path) : path));
  const missing = located.filter(({ paths }) => paths.length === 0 && rows.some(isObject)).map(({ field }) => field);
  return { paths: paths.map((path) => path.replace(/\.\*$/, '')), missing };
}

/** In a list's rows, a person, or a list of people or the like, is shown by name, which keeps the table. `reviewers.*` shows all. */
function asColumn(rows: readonly unknown[], path: string): string {
  const isList = rows.some((row) => isObject(row) && Array.isArray(row[path]));
  const [first] = valuesAt(rows, path);
  const name = isObject(first) && nameFieldOf(first);
  return name && (isList || name === 'username') ? `${path}.${name}` : path;
}

const byView = new WeakMap<View, KeptField[]>();

function fieldsOf(view: View): KeptField[] {
  let kept = byView.get(view);
  if (!kept) byView.set(view, (kept = fieldsIn(treeOf(view))));
  return kept;
}

type Tree = Map<string, Tree | true>;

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

/** `asked` is the part of `tree` that the caller added. */
function fieldsIn(tree: Tree, asked?: Tree | true): KeptField[] {
  return [...tree].map(([key, branch]) => {
    const askedBelow = asked === true || asked?.get(key);
    return { key, members: branch === true ? undefined : fieldsIn(branch, askedBelow), isAsked: Boolean(askedBelow) };
  });
}

function pick(value: unknown, tree: readonly KeptField[]): unknown {
  if (Array.isArray(value)) return value.map((item) => pick(item, tree));
  if (!isObject(value)) return value;
  // A variable's value is known for a secret by the key beside it, so it never leaves without one.
  const picked: JsonObject = 'key' in value && tree.some(({ key }) => key === 'value') ? { key: value.key } : {};
  for (const { key, members, isAsked } of tree) {
    const child = Object.hasOwn(value, key) ? value[key] : undefined;
    if (child !== undefined && (child !== null || isAsked)) picked[key] = members ? pick(child, members) : child;
  }
  return picked;
}
