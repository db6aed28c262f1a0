/** Global ids and connections. */
import type { Json } from '../json.js';

export const NOT_AVAILABLE =
  "The resource that you are attempting to access does not exist or you don't have permission to perform this action";

export const gid = (model: string, id: number | string): string => `gid://gitlab/${model}/${id}`;

export function idIn(model: string, globalId: string): string {
  const prefix = gid(model, '');
  if (globalId.startsWith(prefix)) return globalId.slice(prefix.length);
  throw new Error(`"${globalId}" does not represent an instance of ${model}`);
}

export const PAGE = 'first: Int, after: String';

export const connection = (type: string, more = ''): string =>
  `type ${type}Connection { nodes: [${type}], pageInfo: PageInfo! ${more} }`;

export type PageArgs = { first?: number; after?: string };

/** A cursor is the number of rows before it. */
export function connectionOf<Row>(
  rows: Row[],
  show: (row: Row) => unknown,
  { first = 100, after }: PageArgs = {},
): Json {
  const start = after ? Number(atob(after)) : 0;
  const end = Math.min(start + Math.min(first, 100), rows.length);
  const nodes = rows.slice(start, end).map((row) => show(row));
  return {
    count: rows.length,
    nodes,
    edges: () => nodes.map((node) => ({ node })),
    pageInfo: { hasNextPage: end < rows.length, endCursor: end > start ? btoa(String(end)) : null },
  };
}
