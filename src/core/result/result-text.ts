// Lays out any result as compact Markdown that tells all that the data does.
import { isPagination, type Pagination } from '../gitlab/paging.js';
import { isObject, type JsonObject } from '../common/json.js';
import { fenced } from '../common/text.js';

/** Below this many rows, naming a shared value once saves nothing. */
const MIN_ROWS_TO_SHARE = 3;

/** Rows that each have their own keys would give a table of rows × rows cells. */
const MAX_COLUMNS = 150;

/** Takes a value under its dotted name: a scalar, a list of scalars, or a list of objects. */
type Take = (name: string, value: unknown) => void;

export function resultText(result: JsonObject): string {
  const { pagination } = result;
  const paging = isPagination(pagination) ? pagination : undefined;
  const data: JsonObject = {};
  for (const name in result) if (name !== 'pagination') data[name] = result[name];
  const names = Object.keys(data);
  const rows = data[names[0] ?? ''];
  const isEmptyList = names.length === 1 && Array.isArray(rows) && rows.length === 0;
  let text = isEmptyList ? emptyListLine(names.join().replaceAll('_', ' '), paging) : recordText(data, false, 2);
  if (paging) text += `\n\n${pageLine(paging)}`;
  else if (pagination !== undefined) text += `\npagination: ${JSON.stringify(pagination)}`;
  return text.trim();
}

/** GitLab hides some rows after paging, and a page may lie past the end. Neither means that there are none. */
function emptyListLine(noun: string, paging?: Pagination): string {
  const isAll = !paging || paging.total_items === 0 || (paging.page === 1 && !paging.has_more);
  return isAll ? `No ${noun} found.` : `No ${noun} on this page.`;
}

function pageLine({ page, per_page, total_items, total_pages, has_more }: Pagination): string {
  const position = total_pages ? `Page ${page} of ${total_pages}` : `Page ${page}${has_more ? '' : ' (the last)'}`;
  return `${position}${total_items === null ? '' : ` | ${total_items} items total`} | ${per_page} per page`;
}

function flatten(object: JsonObject, inRow: boolean, prefix: string, take: Take): void {
  for (const key in object) {
    const value = object[key];
    const name = prefix + key;
    if (typeof value !== 'object' || value === null) {
      if (value !== undefined) take(name, value);
    } else if (Array.isArray(value)) takeList(value, name, inRow, inRow || Object.keys(object).length > 1, take);
    else if (Object.keys(value).length > 0) flatten(value as JsonObject, inRow, `${name}.`, take);
    else take(name, value);
  }
}

/** `[{username}, {username}]` reads best as `assignees.username: a, b`. */
function takeList(list: unknown[], name: string, inRow: boolean, mayShorten: boolean, take: Take): void {
  if (inRow && list.length === 0) return;
  const only = mayShorten && isRows(list) ? onlyKey(list) : undefined;
  if (only === undefined) return take(name, list);
  const values = (list as JsonObject[]).map((row) => row[only]);
  take(`${name}.${only}`, values);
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

/** Each line starts with its line break, here and below. */
function recordText(object: JsonObject, inRow: boolean, depth: number): string {
  let lines = '';
  let blocks = '';
  flatten(object, inRow, '', (key, value) => {
    const name = inline(key);
    if (isRows(value))
      blocks += `\n\n${'#'.repeat(depth)} ${name} (${value.length})${rowsText(name, value, depth + 1)}`;
    else if (isBlock(value)) blocks += `\n${name}:\n${fenced(value as string)}`;
    else lines += `\n${name}: ${inline(value)}`;
  });
  return lines + blocks;
}

function rowsText(name: string, rows: JsonObject[], depth: number): string {
  if (rows.length === 1) return recordText(rows[0]!, true, depth);
  const columns = columnsOf(rows);
  if (columns) return tableText(columns, rows.length);
  const heading = `\n${'#'.repeat(depth)} ${name}`;
  return rows.map((row, index) => `${heading} ${index + 1}${recordText(row, true, depth + 1)}`).join('');
}

interface Column {
  readonly name: string;
  readonly cells: string[];
}

/** `undefined` where the rows make no table. */
function columnsOf(rows: JsonObject[]): Column[] | undefined {
  const columns: Column[] = [];
  let row = 0;
  let next = 0;
  let isTable = true;
  const take: Take = (name, value) => {
    const text = cell(value);
    // Most rows have their fields in the same order.
    let index = columns[next]?.name === name ? next : columns.findIndex((column) => column.name === name);
    if (index < 0 && columns.length < MAX_COLUMNS) index = columns.push({ name, cells: rows.map(() => '') }) - 1;
    if (index < 0 || text === undefined) isTable = false;
    else columns[index]!.cells[row] = text;
    next = index + 1;
  };
  for (; row < rows.length && isTable; row++, next = 0) flatten(rows[row]!, true, '', take);
  return isTable ? columns : undefined;
}

function tableText(columns: Column[], rowCount: number): string {
  const shared: string[] = [];
  const varying = columns.filter(({ name, cells }, index) => {
    const isShared = index > 0 && rowCount >= MIN_ROWS_TO_SHARE && cells.every((text) => text === cells[0]);
    if (isShared) shared.push(`${escaped(name)}=${cells[0]}`);
    return !isShared;
  });
  let text = shared.length > 0 ? `\nIn every row: ${shared.join(' | ')}\n` : '';
  text += `\n${varying.map(({ name }) => escaped(name)).join('|')}\n${'-|'.repeat(varying.length).slice(0, -1)}`;
  for (let row = 0; row < rowCount; row++) {
    text += '\n';
    for (let index = 0; index < varying.length; index++) text += (index > 0 ? '|' : '') + varying[index]!.cells[row];
  }
  return text;
}

/** `undefined` for a value that takes several lines. */
function cell(value: unknown): string | undefined {
  if (typeof value === 'boolean' || typeof value === 'number') return `${value}`;
  if (typeof value === 'string' && !/[\\|\r\n]/.test(value)) return value;
  return isBlock(value) ? undefined : escaped(value);
}

function escaped(value: unknown): string {
  return inline(value).replace(/[\\|]/g, '\\$&');
}

/** On one line. Where plain text would be ambiguous, JSON is used. */
function inline(value: unknown): string {
  if (typeof value === 'string' && !isBlock(value)) return value;
  const isPlain = (item: unknown): boolean =>
    typeof item === 'number' || (typeof item === 'string' && !/[,\r\n]/.test(item));
  return Array.isArray(value) && value.length > 0 && value.every(isPlain) ? value.join(', ') : JSON.stringify(value);
}
