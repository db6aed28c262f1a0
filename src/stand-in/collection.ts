/** The five routes of a plain list that belongs to something, such as a project's labels. */
import { type Matchers, namesIn, where } from './filters.js';
import type { Json } from './json.js';
import { rowsOf } from './lookup.js';
import { page } from './paging.js';
import type { StoredRow } from './records.js';
import { created, found, NO_CONTENT, now, ok, refuse, route, type RouteCall, type ServedRoute } from './route.js';

export interface CollectionSpec {
  /** Its last segment is the list's name in `rowsOf`. */
  at: string;
  owner: (call: RouteCall) => object;
  /** As in "404 Label Not Found". */
  noun?: string;
  /** The fields by which a path may name a row. */
  keys?: string[];
  /** What is compared of a key, where several spellings name one row. */
  spelling?: (key: string) => string;
  /** The field in which no two rows may agree, and what GitLab answers if they would. */
  unique?: [field: string, status: number, message: unknown];
  filters?: Matchers<StoredRow>;
  /** The parameters of a read, apart from filters and paging. */
  read?: string;
  /** What a read sees, if that is not just the owner's rows in their order. */
  visible?: (call: RouteCall) => StoredRow[];
  /** The parameters of each write. Without them there is no such route. */
  create?: string;
  update?: string;
  updateBy?: 'PUT' | 'PATCH';
  remove?: string;
  defaults?: (call: RouteCall) => Json;
  /** The fields that a write sets. By default, its parameters. */
  changes?: (call: RouteCall, row: StoredRow) => Json;
  /** After an update, or with no `row` after a deletion. */
  changed?: (call: RouteCall, old: StoredRow, row?: StoredRow) => void;
  show?: (call: RouteCall, row: StoredRow) => Json;
}

export function discard<Row>(rows: Row[], row: Row): void {
  if (rows.includes(row)) rows.splice(rows.indexOf(row), 1);
}

export function collection(spec: CollectionSpec): ServedRoute[] {
  const { at, keys = ['id'], filters = {}, read = '', spelling = String, show = (_call, row) => row } = spec;
  const own = (call: RouteCall): StoredRow[] => rowsOf(call.state, spec.owner(call), at.split('/').at(-1) ?? '');
  const visible = spec.visible ?? own;
  const named = (call: RouteCall, rows: StoredRow[]): StoredRow =>
    found(
      rows.find((row) => keys.some((key) => spelling(String(row[key])) === spelling(call.at.key ?? ''))),
      spec.noun,
    );

  function write(call: RouteCall, row: StoredRow): StoredRow {
    const changes = spec.changes?.(call, row) ?? call.params;
    if (spec.unique) {
      const [field, status, message] = spec.unique;
      const value = changes[field] ?? row[field];
      if (own(call).some((other) => other !== row && other[field] === value)) refuse(status, message);
    }
    return Object.assign(row, changes, { updated_at: now() });
  }

  const optional = (line: string, params: string | undefined, handle: ServedRoute['handle']): ServedRoute[] =>
    params === undefined ? [] : [route(line, params, handle)];

  return [
    route(`GET ${at}`, `${namesIn(filters)} ${read} page per_page`, (call) =>
      page(call, where(call, visible(call), filters), (row) => show(call, row)),
    ),
    route(`GET ${at}/:key`, read, (call) => ok(show(call, named(call, visible(call))))),
    ...optional(`POST ${at}`, spec.create, (call) => {
      const row = write(call, { id: ++call.state.lastId, created_at: now(), ...spec.defaults?.(call) });
      own(call).push(row);
      return created(show(call, row));
    }),
    ...optional(`${spec.updateBy ?? 'PUT'} ${at}/:key`, spec.update, (call) => {
      const row = named(call, own(call));
      const old = { ...row };
      write(call, row);
      spec.changed?.(call, old, row);
      return ok(show(call, row));
    }),
    ...optional(`DELETE ${at}/:key`, spec.remove, (call) => {
      const row = named(call, own(call));
      discard(own(call), row);
      spec.changed?.(call, row);
      return NO_CONTENT;
    }),
  ];
}
