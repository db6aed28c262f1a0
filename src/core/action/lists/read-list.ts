// A list as its caller asked for it: one page, `max_rows` rows over several, or counts in place of rows.
import { unescape } from 'node:querystring';
import { ActionError } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { quote } from '../../common/text.js';
import { DEFAULT_PAGE_SIZE, type Pagination } from '../../gitlab/paging.js';
import { withRoleNames } from '../../result/roles.js';
import { withoutSecrets } from '../../result/secrets.js';
import { MAX_RESULT_BYTES, sizeOf } from '../../result/size-cap.js';
import type { Call } from '../call.js';
import type { InputOf } from '../input/param.js';
import { bounded, list, text } from '../input/params.js';
import { Tally } from './tally.js';
import { type PagePosition, type ReadPage, walkPages } from './walk-pages.js';

const MAX_ROWS = 5000;

/** What is left of a result for its rows. */
const ROW_BYTES = MAX_RESULT_BYTES - 500;

/** Counting needs every page, so several are asked for at once. */
const PAGES_AT_ONCE = 4;

const NEEDS_ITS_MAX_ROWS = 'This continue_at goes with the max_rows of the call that gave it.';

export const listParams = {
  max_rows: bounded('Follow pages', 1, MAX_ROWS).notSent(),
  count_by: list(text(), 'Fields to count all rows by').notSent(),
};

export interface ListSource {
  /** The key of the rows in the result. */
  readonly name: string;
  readonly readPage: ReadPage;
  /** Leaves the fields that the caller is to see. */
  readonly view: (rows: unknown[]) => unknown[];
  /** The action's secret fields, by which nothing may be counted. */
  readonly secrets?: readonly string[];
}

type ListInput = InputOf<typeof listParams> & PagePosition;

/** Where a list that filled a result goes on. It travels in `continue_at`. */
interface Bookmark {
  /** The rows given so far, and those of them that are on the page at `position`. */
  readonly given: number;
  readonly skip: number;
  /** The list's length then, or 0 where GitLab did not count. */
  readonly total: number;
  readonly position: PagePosition;
}

export async function readList(source: ListSource, input: ListInput, call: Call): Promise<JsonObject> {
  if (input.count_by?.length) return countRows(source, input.count_by, input, call);
  if (input.max_rows !== undefined) return gatherRows(source, input.max_rows, input, call);
  if (call.bookmark) throw new ActionError('input', NEEDS_ITS_MAX_ROWS);
  const { rows, pagination } = await source.readPage({});
  return pagination ? { [source.name]: source.view(rows), pagination } : { [source.name]: source.view(rows) };
}

async function countRows(source: ListSource, fields: string[], input: ListInput, call: Call): Promise<JsonObject> {
  const limit = input.max_rows ?? MAX_ROWS;
  const tally = new Tally(fields);
  let more: Pagination | boolean = false;
  for await (const { rows, pagination } of walkPages(
    source.readPage,
    startOf(input, limit),
    limit,
    call,
    PAGES_AT_ONCE,
  )) {
    const counted = rows.slice(0, limit - tally.rows);
    const visible = withoutSecrets({ counted }, '', { declared: source.secrets }).counted as unknown[];
    tally.add(withRoleNames(visible));
    more = (counted.length < rows.length || pagination?.has_more === true) && (pagination ?? true);
  }
  if (more)
    call.note(`Only the first ${tally.rows} rows${ofTotal(more)} were counted. Narrow the filters for whole counts.`);
  return { counted: tally.rows, counts: tally.counts() };
}

/** Stops where the result is full, so that going on from there reads no page twice but that one. */
async function gatherRows(source: ListSource, limit: number, input: ListInput, call: Call): Promise<JsonObject> {
  const start = startOf(input, limit);
  const from = call.bookmark === undefined ? undefined : readBookmark(call.bookmark);
  const wanted = limit - (from?.given ?? 0);
  if (wanted <= 0) throw new ActionError('input', NEEDS_ITS_MAX_ROWS);
  const gathered: unknown[] = [];
  let skip = from?.skip ?? 0;
  let room = ROW_BYTES;
  let more: Pagination | boolean = false;
  const pages = walkPages(source.readPage, { ...start, ...from?.position }, wanted + skip, call);
  for await (const { rows, pagination, position, repeated } of pages) {
    const total = pagination?.total_items ?? 0;
    if (from && total > 0 && total < from.total)
      call.note(`The list has shrunk from ${from.total} to ${total} rows, so some were passed over. Start again.`);
    const shown = source.view(rows.slice(skip, skip + wanted - gathered.length));
    for (const [index, row] of shown.entries()) {
      room -= sizeOf(row) + 2;
      if (room < 0 && gathered.length > 0) {
        const given = limit - wanted + gathered.length;
        const bookmark = writeBookmark({ given, skip: repeated + skip + index, total, position });
        call.suggest(
          `The result is full after row ${given}${ofTotal(pagination)}. For the rest, call again with the same parameters and continue_at: "${bookmark}".`,
        );
        return { [source.name]: gathered };
      }
      gathered.push(row);
    }
    more = (skip + shown.length < rows.length || pagination?.has_more === true) && (pagination ?? true);
    skip = 0;
  }
  if (more)
    call.suggest(
      `More exist${totalOf(more) ? `, ${totalOf(more)} in all` : ''}: raise max_rows, or narrow the filters.`,
    );
  return { [source.name]: gathered };
}

/** A later `page` keeps its usual size, since the size decides where it starts. */
function startOf({ page, per_page, page_token }: ListInput, limit: number): PagePosition {
  return {
    page,
    page_token,
    per_page: per_page ?? (page !== undefined && page > 1 ? DEFAULT_PAGE_SIZE : Math.min(100, limit)),
  };
}

function totalOf(pagination: Pagination | true | undefined): number | undefined {
  return typeof pagination === 'object' ? (pagination.total_items ?? undefined) : undefined;
}

function ofTotal(pagination: Pagination | true | undefined): string {
  return totalOf(pagination) ? ` of ${totalOf(pagination)}` : '';
}

function writeBookmark({ given, skip, total, position: { page = 1, page_token } }: Bookmark): string {
  return `@${given}.${skip}.${total}.${page}${page_token ? `.${encodeURIComponent(page_token)}` : ''}`;
}

function readBookmark(bookmark: string): Bookmark {
  const [, given, skip, total, page, token] = /^@(\d+)\.(\d+)\.(\d+)\.(\d+)(?:\.(.+))?$/.exec(bookmark) ?? [];
  if (page === undefined)
    throw new ActionError('input', `continue_at ${quote(bookmark)} names nothing in this list. Call again without it.`);
  const position = token ? { page_token: unescape(token) } : { page: Number(page) };
  return { given: Number(given), skip: Number(skip), total: Number(total), position };
}
