// Lays out any result as compact Markdown that tells all that the data does.
import { isPagination, type Pagination } from '../gitlab/paging.js';
import { isObject, type JsonObject } from '../common/json.js';
import { fenced } from '../common/text.js';

/** Below this many rows, naming a shared value once saves nothing. */
const MIN_ROWS_TO_SHARE = 3;

/** Rows that each have their own keys would give a table of rows × rows cells. */
const MAX_COLUMNS = 150;

/** A value under its dotted name: a scalar, a list of scalars, or a list of objects. */
type Flat = Map<string, unknown>;

export function resultText({ pagination, ...data }: JsonObject): string {
  const paging = isPagination(pagination) ? pagination : undefined;
  const entries = Object.entries(data);
  const [[name = '', rows] = []] = entries;
  const isEmptyList = entries.length === 1 && Array.isArray(rows) && rows.length === 0;
  const lines = isEmptyList ? [emptyListLine(name.replaceAll('_', ' '), paging)] : recordLines(flatten(data, false), 2);
  if (paging) lines.push('', pageLine(paging));
  else if (pagination !== undefined) lines.push(`pagination: ${JSON.stringify(pagination)}`);
  return lines.join('\n').trim();
}

/** GitLab hides some rows after paging, and a page may lie past the end. Neither means that there are none. */
function emptyListLine(noun: string, paging?: Pagination): string {
  const isAll = !paging || paging.total_items === 0 || (paging.page === 1 && !paging.has_more);
  return isAll ? `No ${noun} found.` : `No ${noun} on this page.`;
}

function pageLine({ page, per_page, total_items, total_pages, has_more }: Pagination): string {
  const position = total_pages ? `Page ${page} of ${total_pages}` : `Page ${page}${has_more ? '' : ' (the last)'}`;
  return [position, ...(total_items === null ? [] : [`${total_items} items total`]), `${per_page} per page`].join(
    ' | ',
  );
}

function flatten(object: JsonObject, inRow: boolean, prefix = '', flat: Flat = new Map()): Flat {
  for (const key in object) {
    const value = object[key];
    if (value === undefined) continue;
    if (isObject(value) && Object.keys(value).length > 0) flatten(value, inRow, `${prefix}${key}.`, flat);
    else if (!inRow || !Array.isArray(value) || value.length > 0) {
      // `[{username}, {username}]` reads best as `assignees.username: a, b`.
      const only = (inRow || Object.keys(object).length > 1) && isRows(value) ? onlyKey(value) : undefined;
      if (only === undefined) flat.set(prefix + key, value);
      else
        flat.set(
          `${prefix}${key}.${only}`,
          (value as JsonObject[]).map((row) => row[only]),
        );
    }
  }
  return flat;
}

function isRows(value: unknown): value is JsonObject[] {
  return Array.isArray(value) && value.length > 0 && value.every(isObject);
}

function onlyKey(rows: JsonObject[]): string | undefined {
  const [key = ''] = Object.keys(rows[0] ?? {});
  return rows.every((row) => Object.keys(row).length === 1 && ['string', 'number'].includes(typeof row[key]))
    ? key
    : undefined;
}

function isBlock(value: unknown): boolean {
  return isRows(value) || (typeof value === 'string' && /[\r\n]/.test(value));
}

function recordLines(flat: Flat, depth: number): string[] {
  const lines: string[] = [];
  const blocks: string[] = [];
  for (const [key, value] of flat) {
    const name = inline(key);
    if (isRows(value))
      blocks.push('', `${'#'.repeat(depth)} ${name} (${value.length})`, ...rowLines(name, value, depth + 1));
    else if (isBlock(value)) blocks.push(`${name}:`, fenced(value as string));
    else lines.push(`${name}: ${inline(value)}`);
  }
  return [...lines, ...blocks];
}

function rowLines(name: string, objects: JsonObject[], depth: number): string[] {
  const rows = objects.map((row) => flatten(row, true));
  const names = new Set(rows.flatMap((row) => [...row.keys()]));
  const isTable = rows.length > 1 && names.size <= MAX_COLUMNS && !rows.some((row) => [...row.values()].some(isBlock));
  if (isTable) return tableLines(rows, names);
  if (rows.length === 1) return rows.flatMap((row) => recordLines(row, depth));
  return rows.flatMap((row, index) => [`${'#'.repeat(depth)} ${name} ${index + 1}`, ...recordLines(row, depth + 1)]);
}

function tableLines(rows: Flat[], names: ReadonlySet<string>): string[] {
  const columns = [...names].map((name) => ({ name: cell(name), cells: rows.map((row) => cell(row.get(name))) }));
  const isShared = ({ cells }: { cells: string[] }, index: number): boolean =>
    index > 0 && cells.length >= MIN_ROWS_TO_SHARE && cells.every((text) => text === cells[0]);
  const shared = columns.filter(isShared).map(({ name, cells }) => `${name}=${cells[0]}`);
  const varying = columns.filter((column, index) => !isShared(column, index));
  return [
    ...(shared.length > 0 ? [`In every row: ${shared.join(' | ')}`, ''] : []),
    varying.map(({ name }) => name).join('|'),
    varying.map(() => '-').join('|'),
    ...rows.map((_row, index) => varying.map(({ cells }) => cells[index]).join('|')),
  ];
}

function cell(value: unknown): string {
  if (typeof value === 'boolean' || typeof value === 'number') return String(value);
  if (typeof value === 'string' && !/[\\|\r\n]/.test(value)) return value;
  return value === undefined ? '' : inline(value).replace(/[\\|]/g, '\\$&');
}

/** On one line. Where plain text would be ambiguous, JSON is used. */
function inline(value: unknown): string {
  if (typeof value === 'string' && !isBlock(value)) return value;
  const isPlain = (item: unknown): boolean =>
    typeof item === 'number' || (typeof item === 'string' && !/[,\r\n]/.test(item));
  return Array.isArray(value) && value.length > 0 && value.every(isPlain) ? value.join(', ') : JSON.stringify(value);
}
