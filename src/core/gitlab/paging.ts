import { isObject, type JsonObject } from '../common/json.js';
import type { GitLabReply } from '../ports/gitlab.js';

export interface Pagination {
  page: number;
  per_page: number;
  /** Null where GitLab does not count: above 10,000 rows, and on keyset pages. */
  total_items: number | null;
  total_pages: number | null;
  next_page: number;
  prev_page: number;
  has_more: boolean;
  next_page_token?: string;
}

export function isPagination(value: unknown): value is Pagination {
  return isObject(value) && 'has_more' in value;
}

/** GitLab's, for REST. */
export const DEFAULT_PAGE_SIZE = 20;

/** Each keyset list names its cursor in its own way. Nothing else is taken from a link or from a caller's token. */
const CURSOR_NAMES = ['cursor', 'id_after', 'id_before'];

export function paginationOf({ headers }: GitLabReply<unknown>, query: JsonObject): Pagination {
  const count = (name: string): number | undefined => (headers[name] ? Number(headers[name]) : undefined);
  const numbered = count('x-next-page');
  // The link to a numbered page repeats the filters, and `id_after` is one of those too.
  const next = numbered ? undefined : nextLinkQuery(headers.link);
  const token = next && pageTokenOf(next);
  const nextPage = numbered ?? (token ? 0 : Number(next?.get('page') ?? 0));
  const pagination: Pagination = {
    page: count('x-page') ?? Number(query.page ?? 1),
    per_page: count('x-per-page') ?? Number(query.per_page ?? DEFAULT_PAGE_SIZE),
    total_items: count('x-total') ?? null,
    total_pages: count('x-total-pages') ?? null,
    next_page: nextPage,
    prev_page: count('x-prev-page') ?? 0,
    has_more: nextPage > 0 || token !== undefined,
  };
  if (token) pagination.next_page_token = token;
  return pagination;
}

/** The query that asks for the page behind a `next_page_token`. */
export function pageTokenQuery(token: string): JsonObject {
  const name = CURSOR_NAMES.find((cursor) => token.startsWith(`${cursor}:`));
  return { pagination: 'keyset', ...(name ? { [name]: token.slice(name.length + 1) } : { page_token: token }) };
}

/** Links may name another host than the one called, so only their query is used. */
function nextLinkQuery(link: string | undefined): URLSearchParams | undefined {
  const target = link?.split(/,\s*(?=<)/).find((entry) => entry.includes('rel="next"'));
  return target === undefined ? undefined : new URLSearchParams(target.slice(target.indexOf('?'), target.indexOf('>')));
}

function pageTokenOf(query: URLSearchParams): string | undefined {
  const name = CURSOR_NAMES.find((cursor) => query.has(cursor));
  if (name && query.get('pagination') !== 'offset' && !query.has('page_token')) return `${name}:${query.get(name)}`;
  return query.get('page_token') ?? undefined;
}
