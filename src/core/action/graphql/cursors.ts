// A connection's cursors, under the parameters and in the `pagination` that REST lists have.
import { ActionError } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { DEFAULT_PAGE_SIZE, type Pagination } from '../../gitlab/paging.js';
import type { InputOf } from '../input/param.js';
import { bounded, text } from '../input/params.js';
import type { PagePosition } from '../lists/walk-pages.js';
import type { ConnectionPage } from './operations.js';

/** `<page>:<direction>:<cursor>`. A cursor alone does not tell which page it leads to. */
const TOKEN = /^(\d+):(after|before):(.+)$/;

const forward = {
  per_page: bounded('Default 20', 1, 100).notSent(),
  page_token: text('next_page_token of the page before').notSent(),
  first: bounded('Same as per_page', 1, 100).notSent(),
  after: text('Same as page_token').notSent(),
};

export const CURSOR_PARAMS = {
  none: {},
  forward,
  both: {
    ...forward,
    last: bounded('Rows from the end', 1, 100).notSent(),
    before: text('page_token, with last').notSent(),
  },
};

export type CursorInput = InputOf<typeof CURSOR_PARAMS.both>;

/** Where the caller wants to start, whichever names they used. */
export function startIn(input: CursorInput): PagePosition & { readonly backwards: boolean } {
  const backwards = input.last !== undefined || input.before !== undefined;
  if (backwards && (input.first ?? input.after) !== undefined)
    throw new ActionError('input', 'first and after page forwards, last and before backwards. Give one pair.');
  const page_token = input.page_token ?? input.after ?? input.before;
  return { per_page: input.last ?? input.first ?? input.per_page, page_token, backwards };
}

/** The arguments that ask for a page, and how to describe the page that comes. */
export function pageAt(
  { per_page = DEFAULT_PAGE_SIZE, page_token }: PagePosition,
  backwards: boolean,
): { args: JsonObject; paginationOf: (page: ConnectionPage<unknown>) => Pagination } {
  const [, number = page_token ? 2 : 1, direction = backwards ? 'before' : 'after', cursor = page_token] =
    TOKEN.exec(page_token ?? '') ?? [];
  const page = Number(number);
  return {
    args: { [direction === 'after' ? 'first' : 'last']: per_page, [direction]: cursor },
    paginationOf: ({ next, count }) => ({
      page,
      per_page,
      total_items: count ?? null,
      total_pages: null,
      next_page: 0,
      prev_page: 0,
      has_more: next !== undefined,
      ...(next !== undefined && { next_page_token: `${page + 1}:${direction}:${next}` }),
    }),
  };
}
