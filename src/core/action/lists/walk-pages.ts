import type { Pagination } from '../../gitlab/paging.js';
import type { Call } from '../call.js';

/** Laid over the caller's input, so an empty one is the page that the caller asked for. */
export interface PagePosition {
  readonly page?: number;
  readonly per_page?: number;
  readonly page_token?: string;
}

/** A list without `pagination` has one page. */
export interface ListPage {
  readonly rows: unknown[];
  readonly pagination?: Pagination;
}

export type ReadPage = (position: PagePosition) => Promise<ListPage>;

interface WalkedPage extends ListPage {
  readonly position: PagePosition;
  /** How many of its rows were left out because the page before had them too. */
  readonly repeated: number;
}

/** GitLab hides some rows after paging, so a list of few rows can still have very many pages. */
const MAX_PAGES = 250;

/** The pages from `start` on, until `limit` rows have come, with a frame for each page that is not the only one. */
export async function* walkPages(
  readPage: ReadPage,
  start: PagePosition,
  limit: number,
  call: Call,
  atOnce = 1,
): AsyncGenerator<WalkedPage> {
  let positions = [start];
  let previous = new Set<string>();
  let count = 0;
  let pageCount = 0;
  let total: number | undefined;
  while (positions.length > 0) {
    const pages = await Promise.all(positions.map(async (position) => ({ ...(await readPage(position)), position })));
    for (const { rows: all, pagination, position } of pages) {
      // A row that is added meanwhile pushes one of the page before onto this one.
      const texts = all.map((row) => JSON.stringify(row));
      const rows = all.filter((_row, index) => !previous.has(texts[index]!));
      previous = new Set(texts);
      count += rows.length;
      if (++pageCount === 1) total = rowsFrom(pagination);
      if (pageCount > 1 || (pagination?.has_more && count < limit)) report(call, count, limit, total);
      yield { rows, pagination, position, repeated: all.length - rows.length };
      if (!pagination?.has_more || count >= limit || pageCount >= MAX_PAGES || call.windingDown) return;
      positions = positionsAfter(pagination, start, Math.min(atOnce, Math.ceil((limit - count) / pagination.per_page)));
    }
  }
}

/** How many rows this page and the later ones have, where GitLab counts. */
function rowsFrom(pagination: Pagination | undefined): number | undefined {
  if (!pagination?.total_items) return undefined;
  return pagination.total_items - (pagination.page - 1) * pagination.per_page;
}

function report(call: Call, count: number, limit: number, listed: number | undefined): void {
  const total = listed === undefined ? undefined : Math.min(listed, limit);
  const progress = Math.min(count, total ?? limit);
  call.progress.report({ progress, total, message: `Read ${progress}${total ? ` of ${total}` : ''} rows` });
}

/** Only numbered pages that GitLab has counted can be asked for ahead. */
function positionsAfter(last: Pagination, { per_page }: PagePosition, most: number): PagePosition[] {
  const { next_page, next_page_token, total_pages } = last;
  if (!next_page) return [{ per_page, page: undefined, page_token: next_page_token }];
  const length = Math.max(1, Math.min(most, (total_pages ?? 0) - next_page + 1));
  return Array.from({ length }, (_item, index) => ({ per_page, page: next_page + index }));
}
