// A read that was cut can be called again with `continue_at`, which gives the rest of one value.
import { hash } from 'node:crypto';
import { ActionError } from '../common/errors.js';
import { isObject, type JsonObject } from '../common/json.js';
import { quote } from '../common/text.js';
import { capSize, type Cut, type Cuttable, fits, MAX_RESULT_BYTES, type Position } from './size-cap.js';

const MAX_CUTS_DESCRIBED = 3;

/** `<path>:<offset>:<digest of what came before>:<digest of the rows that it is in, if any>` */
const CURSOR = /^(?<path>[^:]*):(?<offset>\d+)(?::(?<digest>\w+))?(?::(?<rows>\w+))?$/;

export interface ResultPart {
  readonly data: JsonObject;
  readonly notes: string[];
  readonly cuts: readonly Cut[];
  /** The value that `data` is a part of: no path for the result itself. */
  readonly path: readonly string[];
}

/** A list's bookmark starts with `@`, and says which rows to read. A cut in those rows may follow it, after a `|`. */
export function splitCursor(cursor: unknown): { bookmark?: string; cut?: string } {
  if (typeof cursor !== 'string' || !cursor) return {};
  if (!cursor.trim().startsWith('@')) return { cut: cursor };
  const [bookmark, cut] = cursor.trim().split('|');
  return { bookmark, cut };
}

/** The start of a result, or the part that `cursor` names. Only a `repeatable` call can be continued. */
export function partOf(
  result: JsonObject,
  repeatable: boolean,
  cursor?: string,
  again = 'call again with the same parameters',
): ResultPart {
  if (!cursor && fits(result, MAX_RESULT_BYTES)) return { data: result, notes: [], cuts: [], path: [] };
  const { bookmark, cut } = splitCursor(cursor);
  const { whole, path, offset, hasChanged } = cut === undefined ? startOf(result) : resume(result, cut);
  const cursorFor = (each: Cut): string => `${bookmark ? `${bookmark}|` : ''}${cursorOf(each, result)}`;
  const { part, cuts } = capSize(whole, { path, offset });
  const restarted = `${nameOf(path)} has changed since the part before, so this starts again from its beginning.`;
  return {
    data: path.length === 0 ? (part as JsonObject) : { [path.join('.')]: part },
    notes: [...(hasChanged ? [restarted] : []), ...notesOn(cuts, cursorFor, repeatable && again)],
    cuts,
    path,
  };
}

interface Start extends Cut {
  readonly hasChanged?: boolean;
}

function startOf(result: JsonObject): Start {
  return { whole: result, path: [], offset: 0 };
}

function resume(result: JsonObject, cursor: string): Start {
  const found = CURSOR.exec(cursor.trim())?.groups;
  const path = found?.path ? found.path.split('.').map(unescapeKey) : [];
  const whole = path.reduce<unknown>(childOf, result);
  if (!found || !isCuttable(whole) || (found.rows && found.rows !== rowsDigestOf(result, path))) {
    throw new ActionError(
      'input',
      `continue_at ${quote(cursor)} names nothing in this result, which may have changed. Call again without it.`,
    );
  }
  const cut = { whole, path, offset: Number(found.offset) };
  const hasChanged = found.digest !== undefined && found.digest !== digestOf(cut);
  return hasChanged ? { ...cut, offset: 0, hasChanged } : cut;
}

function childOf(value: unknown, key: string): unknown {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key)
    ? (value as JsonObject)[key]
    : undefined;
}

function isCuttable(value: unknown): value is Cuttable {
  return typeof value === 'string' || (typeof value === 'object' && value !== null);
}

function notesOn(cuts: readonly Cut[], cursorFor: (cut: Cut) => string, again: string | false): string[] {
  const notes = cuts.slice(0, MAX_CUTS_DESCRIBED).map((cut) => {
    const advice = again ? `${again} and continue_at: "${cursorFor(cut)}"` : 'read the object';
    return `Too large: ${nameOf(cut.path)} was cut after ${cut.offset} of ${extentOf(cut.whole)}. For the rest, ${advice}.`;
  });
  const others = cuts.slice(MAX_CUTS_DESCRIBED);
  if (others.length === 0) return notes;
  const named = others.map((cut) => (again ? `continue_at: "${cursorFor(cut)}"` : nameOf(cut.path)));
  return [...notes, `Also cut: ${named.join(', ')}.`];
}

function nameOf(path: Position['path']): string {
  return path.join('.') || 'the result';
}

function extentOf(whole: Cuttable): string {
  if (typeof whole === 'string') return `${whole.length} characters`;
  return Array.isArray(whole) ? `${whole.length} items` : `${Object.keys(whole).length} fields`;
}

function cursorOf(cut: Cut, result: JsonObject): string {
  const rows = rowsDigestOf(result, cut.path);
  return `${cut.path.map(escapeKey).join('.')}:${cut.offset}:${digestOf(cut)}${rows ? `:${rows}` : ''}`;
}

/** A key may be a file's name, or anything else. */
function escapeKey(key: string): string {
  return key.replace(/[^\w-]/g, (unit) => `%${unit.charCodeAt(0).toString(16).padStart(4, '0')}`) || '%';
}

function unescapeKey(key: string): string {
  return key.replace(/%([\da-f]{4})?/g, (_escape, code?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : '',
  );
}

/** Of what was shown before the cut. A row counts by its id, since its status or duration may change meanwhile. */
function digestOf({ whole, offset }: Cut): string {
  const identityOf = (item: unknown): unknown => idOf(item) ?? item;
  const units = typeof whole === 'string' ? whole : Array.isArray(whole) ? whole.map(identityOf) : Object.keys(whole);
  return shortHash(units.slice(0, offset));
}

/** A path names a row by its place in the list, where another may stand by the next call. */
function rowsDigestOf(result: JsonObject, path: Position['path']): string | undefined {
  const ids: unknown[] = [];
  let value: unknown = result;
  for (const key of path) {
    const child = childOf(value, key);
    if (Array.isArray(value) && idOf(child) !== undefined) ids.push(idOf(child));
    value = child;
  }
  return ids.length > 0 ? shortHash(ids) : undefined;
}

function idOf(row: unknown): unknown {
  return isObject(row) ? (row.id ?? row.iid) : undefined;
}

function shortHash(value: unknown): string {
  return hash('sha256', JSON.stringify(value)).slice(0, 6);
}
