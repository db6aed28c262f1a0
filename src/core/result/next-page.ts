// What to tell a caller about the pages around the one that it got.
import { hash } from 'node:crypto';
import type { CallRequest } from '../call/request.js';
import { HOUR_MS } from '../common/time.js';
import type { Pagination } from '../gitlab/paging.js';
import type { Store } from '../ports/store.js';

/** How long a caller may take over one page. */
const KEEP_MS = HOUR_MS;

/** The parameters that do not change which rows a list has. */
const NOT_FILTERS = ['page', 'per_page', 'fields', 'continue_at'];

export function nextPageStep({ next_page, has_more, next_page_token }: Pagination): string | undefined {
  if (next_page) return `More exist: call again with page: ${next_page}.`;
  return has_more ? `More exist: call again with page_token: ${JSON.stringify(next_page_token)}.` : undefined;
}

/** Rows that leave a list pull later ones onto pages already read. Says so, by the total that the caller last saw. */
export async function shrinkageNote(store: Store, request: CallRequest, now: Pagination): Promise<string | undefined> {
  const { page, per_page, total_items: total, has_more } = now;
  if (total === null || (page === 1 && !has_more)) return undefined;
  if (total > 0 && (page - 1) * per_page >= total)
    return `This page is past the end: ${total} remain, on earlier pages. Start again with page: 1.`;
  const key = keyOf(request);
  // Only advice depends on it, so a list is served without the store.
  const before = page > 1 ? Number(await store.get(key).catch(() => undefined)) : total;
  if (has_more) void store.set(key, String(total), KEEP_MS).catch(() => undefined);
  if (total === 0 || !(before > total)) return undefined;
  return `The list has shrunk from ${before} to ${total} rows since the page before, so up to ${before - total} that you have not seen may now be on earlier pages. Start again with page: 1.`;
}

function keyOf({ caller, action, params }: CallRequest): string {
  const filters = Object.keys(params)
    .filter((name) => !NOT_FILTERS.includes(name))
    .sort()
    .map((name) => [name, params[name]]);
  return `list-total:${hash('sha256', JSON.stringify([caller.id, action.id, filters]), 'base64url')}`;
}
