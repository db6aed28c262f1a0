import { SUCCESS } from '../result/success.js';
import { type Action, type ActionInfo, defineAction, type Route } from './action.js';
import type { Call } from './call.js';
import { GitLabError } from '../common/errors.js';
import { objectIn, rowsIn, unexpected } from '../gitlab/api.js';
import { pageTokenQuery, type Pagination, paginationOf } from '../gitlab/paging.js';
import type { InputOf, Params } from './input/param.js';
import { bounded, choice, integer, text } from './input/params.js';
import { isObject, type JsonObject } from '../common/json.js';
import type { GitLabReply, GitLabRequest } from '../ports/gitlab.js';
import { withRoleNames } from '../result/roles.js';
import { fieldsParam, locateFields, pickFields, type View } from '../result/view.js';
import { listParams, readList } from './lists/read-list.js';
import type { ListPage, PagePosition } from './lists/walk-pages.js';
import { type Endpoint, requestFor } from './request.js';

export interface RestAction<
  P extends Params,
  Body = unknown,
  Entity extends object = object,
  List extends string = string,
> extends Omit<ActionInfo, 'rest'> {
  /** As in `GET /projects/:project_id/issues`. The parameters that are not in the path go in the query or the body. */
  readonly route: Route;
  readonly params: P;
  /** Sent with every request. */
  readonly fixed?: JsonObject;
  /** The fields worth showing. Without it the whole reply is shown. */
  readonly show?: View<Entity>;
  /** The reply is a list, returned under this key. */
  readonly list?: List;
  /** How the list is paged; by default `offset`. A `keyset` list takes both kinds. */
  readonly paging?: 'offset' | 'keyset' | 'none';
  /** Returns changes to the input, for instance an id that had to be looked up. */
  prepare?(input: InputOf<P>, call: Call): Promise<JsonObject> | JsonObject;
  /** By status, what a refusal means on this route. It replaces the general advice in the error. */
  readonly explain?: Readonly<Record<number, (input: JsonObject, call: Call) => Promise<string | undefined> | string>>;
  /** Looks into why a list is empty. It is read once more with the changes to the input that this returns. */
  readonly whenEmpty?: (input: JsonObject, call: Call) => Promise<JsonObject>;
  /** Reworks the reply's body before its fields are chosen. Annotate `body` with its entity; a 204 has none. */
  reshape?(body: Body | undefined, input: InputOf<P>, call: Call): unknown;
}

type RestInput<P extends Params, List> = InputOf<P> &
  InputOf<typeof fieldsParam> &
  ([List] extends [never] ? unknown : InputOf<typeof PAGING_PARAMS.keyset>);

/** Partial, since a result has only the fields of the view and those that the caller adds. */
type RestResult<Entity, List extends string> = [List] extends [never]
  ? Partial<Entity>
  : Record<List, Partial<Entity>[]> & { pagination?: Pagination };

const offsetParams = { page: integer(undefined, { minimum: 1 }), per_page: bounded('Default 20', 1, 100) };

export const PAGING_PARAMS = {
  none: {},
  offset: offsetParams,
  keyset: {
    ...offsetParams,
    pagination: choice(['offset', 'keyset']),
    page_token: text('next_page_token of the page before').notSent(),
  },
};

/** Some deletes answer with the deleted object. Without this message, that would read as if it still existed. */
const DELETED = { status: 'success', message: 'Deleted.' };

/** Declares an action that is one REST call. */
export function rest<P extends Params, Body = unknown, Entity extends object = object, List extends string = never>(
  declared: RestAction<P, Body, Entity, List>,
): Action<RestInput<P, List>, RestResult<Entity, List>>;
export function rest(declared: RestAction<Params>): Action {
  const { kind, reach, route, show, list, fixed, paging = list && kind === 'read' ? 'offset' : 'none' } = declared;
  const params = {
    ...declared.params,
    ...PAGING_PARAMS[paging],
    ...(list && kind === 'read' && listParams),
    ...(show && fieldsParam),
  };
  const endpoint = { kind, reach, route, params, show };
  return defineAction<Params>({
    ...declared,
    params,
    rest: { route, show, list, fixed },
    async run(given: JsonObject, call) {
      const input: JsonObject = Object.assign({}, given, await declared.prepare?.(given, call));
      if (!list) {
        const request = requestFor(endpoint, input, fixed);
        return objectResult(await send(request, declared, input, call), request, show, input, call);
      }
      const readPage = async (position: PagePosition, mayCorrect = true): Promise<ListPage> => {
        const request = pageRequest(endpoint, Object.assign({}, input, paging !== 'none' && position), fixed);
        const reply = await send(request, declared, input, call);
        if (paging === 'none') return { rows: rowsIn(reply) };
        const page = { rows: rowsIn(reply), pagination: paginationOf(reply, request.query ?? {}) };
        const isEmpty = page.rows.length === 0 && (page.pagination.page === 1 || page.pagination.total_items === 0);
        const changes = isEmpty && mayCorrect && (await declared.whenEmpty?.(input, call));
        if (!changes || Object.keys(changes).length === 0) return page;
        Object.assign(input, changes);
        return readPage(position, false);
      };
      const view = (rows: unknown[]): unknown[] => applyView(rows, show, input, call);
      return await readList({ name: list, readPage, view, secrets: declared.secrets }, input, call);
    },
  });
}

function pageRequest(endpoint: Endpoint, input: JsonObject, fixed: JsonObject | undefined): GitLabRequest {
  if (input.page_token === undefined) return requestFor(endpoint, input, fixed);
  const { page_token, ...values } = input;
  return requestFor(endpoint, values, { ...fixed, ...(page_token ? pageTokenQuery(page_token as string) : {}) });
}

async function send(
  request: GitLabRequest,
  declared: RestAction<Params>,
  input: JsonObject,
  call: Call,
): Promise<GitLabReply<unknown>> {
  let reply: GitLabReply<unknown>;
  try {
    reply = await call.gitlab.request(request);
  } catch (error) {
    throw await explained(error, declared.explain, input, call);
  }
  return declared.reshape ? { ...reply, body: await declared.reshape(reply.body ?? undefined, input, call) } : reply;
}

/** Applies a view and the caller's `fields`. */
export function applyView<Value>(value: Value, show: View | undefined, input: { fields?: unknown }, call: Call): Value {
  if (!show) return value;
  const fields = input.fields as string[] | undefined;
  if (!fields) return pickFields(value, show);
  const named = withRoleNames(value);
  const { paths, missing } = locateFields(named, fields);
  if (missing.length > 0)
    call.note(`GitLab's reply has no field ${missing.join(', ')}. fields: ["*"] shows all that it has.`);
  return fields.includes('*') ? value : pickFields(named, show, paths);
}

async function explained(
  error: unknown,
  explain: RestAction<Params>['explain'],
  input: JsonObject,
  call: Call,
): Promise<unknown> {
  if (!(error instanceof GitLabError)) return error;
  // A look-up that fails must not hide the refusal itself.
  const meaning = await Promise.resolve(explain?.[error.fault.status ?? 0]?.(input, call)).catch(() => undefined);
  if (!meaning) return error;
  const facts = error.message.replace(error.fault.guess ?? '', '').trimEnd();
  return new GitLabError('gitlab', `${facts} ${meaning}`, error.fault);
}

function objectResult(
  reply: GitLabReply<unknown>,
  { method, reads }: GitLabRequest,
  show: View | undefined,
  input: JsonObject,
  call: Call,
): JsonObject {
  if (reply.status === 304) return { status: 'unchanged', message: 'It was already so; nothing changed.' };
  // A 200 to a POST is a success only if it has the object. A gateway may send a bare 200, and a proxy that turns the
  // POST into a GET gets a list.
  const mustShow = method === 'POST' && reply.status === 200 && show !== undefined;
  if (!reads && !mustShow && !isObject(reply.body)) return SUCCESS;
  const body = objectIn(reply);
  const result = applyView(body, show, input, call);
  // A reply with none of the expected fields, such as a bare message, is shown as it is.
  if (Object.keys(result).length > 0) return method === 'DELETE' && show ? { ...DELETED, ...result } : result;
  if (mustShow) throw unexpected('the expected fields', reply.status);
  return Object.keys(body).length > 0 || reads ? body : SUCCESS;
}
