// A view, read as a GraphQL selection. Beside plain names, a path may hold:
//   labels.nodes.title          a connection, which the result has as a plain list
//   widgets.WorkItemWidgetX.y   a fragment on a type
//   path:full_path              another name for a field
//   reference(full:true)        arguments
//   weight@Premium@17.2         what GitLab must have for the path to be asked for
import { isObject, type JsonObject } from '../../common/json.js';
import type { View } from '../../result/view.js';
import type { Requirement, Version } from '../edition.js';
import { plainId } from './global-id.js';

/** What is asked of an object, by the segment that names each field or fragment. */
export type Selection = Map<string, Selection>;

const NEEDS = /@(Premium|Ultimate|\d+\.\d+)/g;
const NAMES_AN_ID = /(^|_)ids?$/;

export function camelCase(name: string): string {
  return name.replace(/(?<=[a-zA-Z\d])_([a-z\d])/g, (_match, letter: string) => letter.toUpperCase());
}

export const isFragment = (segment: string): boolean => /^[A-Z]/.test(segment);

/** The segments of a dotted path. A dot in parentheses belongs to an argument. */
export function segmentsOf(path: string): string[] {
  return path.replace(NEEDS, '').match(/(?:[^.(]|\([^)]*\))+/g) ?? [];
}

/** The name under which the result has a segment's field. */
export const keyOf = (segment: string): string => /^\w*/.exec(segment)![0];

export function requirementsOf(path: string): Requirement[] {
  return [...path.matchAll(NEEDS)].map(([, need]) =>
    need === 'Premium' || need === 'Ultimate' ? { tier: need } : { version: need as Version },
  );
}

/** The paths of `names`, each below `prefix`. */
export function under(prefix: string, names: View | string): View {
  return (typeof names === 'string' ? names.trim().split(/\s+/) : names).map((name) => `${prefix}.${name}`);
}

export function selectionOf(view: View): Selection {
  const root: Selection = new Map();
  for (const path of view) {
    let node = root;
    for (const segment of segmentsOf(path)) {
      if (!node.has(segment)) node.set(segment, new Map());
      node = node.get(segment)!;
    }
  }
  return root;
}

/** Each field is aliased to its name in the view, so the reply is in snake case as REST's are. */
export function printSelection(selection: Selection): string {
  const fields = [...selection].map(([segment, below]) => {
    const inner = below.size > 0 ? ` { ${printSelection(below)} }` : '';
    if (isFragment(segment)) return `... on ${segment}${inner}`;
    const key = keyOf(segment);
    const [, name = '', args] = /^(?:\w+:)?(\w+)(.*)$/.exec(segment) ?? [];
    const field = camelCase(name);
    return `${field === key ? '' : `${key}: `}${field}${args}${inner}`;
  });
  return [...fields, ...(selection.has('nodes') ? ['pageInfo { hasNextPage }'] : [])].join(' ');
}

/** A reply with plain ids, and with lists in place of connections. `onCut` is told of each list that has more. */
export function tidy(value: unknown, selection: Selection, onCut: (name: string) => void, name = ''): unknown {
  if (Array.isArray(value))
    return value.filter((item) => item !== null).map((item) => tidy(item, selection, onCut, name));
  if (selection.size === 0) return NAMES_AN_ID.test(name) ? plainId(value) : value;
  if (!isObject(value)) return value;
  if (isObject(value.pageInfo) && value.pageInfo.hasNextPage) onCut(name);
  const object: JsonObject = {};
  for (const [segment, below] of selection) {
    const key = keyOf(segment);
    if (isFragment(segment)) Object.assign(object, tidy(value, below, onCut, name));
    else if (value[key] !== undefined) object[key] = tidy(value[key], below, onCut, key);
  }
  return selection.size === 1 && selection.has('nodes') ? (object.nodes ?? []) : object;
}
