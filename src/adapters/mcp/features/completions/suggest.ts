import type { CallOrigin } from '../../../../core/call/request.js';
import { ActionError } from '../../../../core/common/errors.js';
import type { JsonObject } from '../../../../core/common/json.js';
import type { Reads } from '../reads.js';
import { type CompletionSource, sourcesOf } from './sources.js';

const MAX_VALUES = 20;

/** An argument that is being typed. */
export interface Typing {
  readonly name: string;
  readonly value: string;
  /** The names of all arguments of its prompt or template, and the values of those that are filled in. */
  readonly siblings: readonly string[];
  readonly earlier: Readonly<Record<string, string>>;
}

export interface Suggestions {
  values: string[];
  hasMore: boolean;
}

const NONE: Suggestions = { values: [], hasMore: false };

/** Values from GitLab, those that begin with what was typed first. */
export async function suggest(typing: Typing, reads: Reads, origin: CallOrigin): Promise<Suggestions> {
  // As in @alice, !12 and #7.
  const typed = typing.value.trim().replace(/^[@!#]/, '');
  const found: Suggestions[] = [];
  for (const source of sourcesOf(typing.name, typing.siblings)) {
    if (!(await reads.isOn(source.action))) continue;
    found.push(await read(source, typed, typing.earlier, reads, origin).catch(asNone));
  }
  const all = [...new Set(found.flatMap(({ values }) => values))];
  const begins = (value: string): number => Number(value.toLowerCase().startsWith(typed.toLowerCase()));
  return {
    values: all.sort((a, b) => begins(b) - begins(a)).slice(0, MAX_VALUES),
    hasMore: all.length > MAX_VALUES || found.some(({ hasMore }) => hasMore),
  };
}

async function read(
  source: CompletionSource,
  typed: string,
  earlier: Typing['earlier'],
  reads: Reads,
  origin: CallOrigin,
): Promise<Suggestions> {
  const { action: id, value, label, searchBy, filters, within } = source;
  const params = {
    ...filters,
    ...(within && { [within]: earlier[within] }),
    ...(searchBy && { [searchBy]: typed || undefined }),
    max_rows: searchBy ? MAX_VALUES + 1 : 100,
  };
  const { action, data } = await reads.run(id, params, origin);
  const rows = data[action.rest!.list!] as JsonObject[];
  const wanted = typed.toLowerCase();
  const textOf = (row: JsonObject, field: string): string => String((row[field] as string | number | undefined) ?? '');
  const matches = (row: JsonObject): boolean =>
    textOf(row, value).toLowerCase().startsWith(wanted) ||
    (!/^\d+$/.test(typed) && textOf(row, label!).toLowerCase().includes(wanted));
  return {
    values: (searchBy ? rows : rows.filter(matches)).map((row) => textOf(row, value)),
    hasMore: rows.length === params.max_rows,
  };
}

/** An earlier argument may be half typed or not there yet, and an error would pop up at each key. */
function asNone(error: unknown): Suggestions {
  if (error instanceof ActionError) return NONE;
  throw error;
}
