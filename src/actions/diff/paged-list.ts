import {
  type ApiPath,
  type GitLabApi,
  type GitLabReply,
  type JsonObject,
  objectsIn,
  paginationOf,
  rowsIn,
} from '../../core/action/index.js';

const PAGES_AT_ONCE = 6;

export interface ListAddress<Row> {
  readonly path: ApiPath;
  readonly query?: JsonObject;
  readonly perPage: number;
  readonly rowOf?: (row: JsonObject) => Row;
}

/**
 * A list of numbered pages from a position on, read only as far as it is needed. A position counts as if every page
 * were full, which one need not be: GitLab hides some rows after paging.
 */
export class PagedList<Row> {
  /** Those that have been read. */
  readonly rows: Row[] = [];
  /** Of each of those. */
  readonly positions: number[] = [];
  private nextPage?: number;
  private pagesRead = 0;
  private total?: number;
  private reading?: Promise<void>;

  constructor(
    private readonly gitlab: GitLabApi,
    private readonly address: ListAddress<Row>,
    private readonly start = 0,
  ) {
    this.nextPage = Math.floor(start / address.perPage) + 1;
  }

  get hasMore(): boolean {
    return this.nextPage !== undefined;
  }

  /** How many rows are still to be read, where GitLab counts. */
  get unread(): number | undefined {
    if (this.nextPage === undefined) return 0;
    return this.total && Math.max(0, this.total - (this.nextPage - 1) * this.address.perPage);
  }

  /** `rows[index]`, if the list is that long. It reads ahead no further than it has come. */
  async at(index: number): Promise<Row | undefined> {
    while (index >= this.rows.length && this.hasMore) await this.readMore(this.pagesRead);
    return this.rows[index];
  }

  /** Reads until there are that many rows, or no more. */
  async readTo(count: number): Promise<void> {
    while (this.rows.length < count && this.hasMore)
      await this.readMore(Math.ceil((count - this.rows.length) / this.address.perPage));
  }

  async all(): Promise<Row[]> {
    await this.readTo(Infinity);
    return this.rows;
  }

  /** One page at first. Once that has told how many there are, several side by side. */
  readMore(most = PAGES_AT_ONCE): Promise<void> {
    return (this.reading ??= this.readPages(most).finally(() => (this.reading = undefined)));
  }

  private async readPages(most: number): Promise<void> {
    const first = this.nextPage;
    if (first === undefined) return;
    const { path, query, perPage, rowOf = (row) => row as Row } = this.address;
    const length = Math.max(1, Math.min(most, PAGES_AT_ONCE, Math.ceil((this.unread ?? 0) / perPage)));
    const readPage = (page: number): Promise<GitLabReply<unknown>> =>
      this.gitlab.request({ method: 'GET', reads: true, path, query: { ...query, page, per_page: perPage } });
    const replies = await Promise.all(Array.from({ length }, (_, index) => readPage(first + index)));

    for (const [index, rows] of replies.map((reply) => objectsIn(rowsIn(reply))).entries()) {
      for (const [offset, row] of rows.entries()) {
        const position = (first + index - 1) * perPage + offset;
        if (position < this.start) continue;
        this.rows.push(rowOf(row));
        this.positions.push(position);
      }
    }
    const { next_page, total_items } = paginationOf(replies.at(-1)!, {});
    this.nextPage = next_page >= first + length ? next_page : undefined;
    this.total = total_items ?? undefined;
    this.pagesRead += length;
  }
}
