import { isObject, type JsonObject, objectsIn, withoutNulls } from '../../common/json.js';
import type { Pagination } from '../../gitlab/paging.js';
import { keyOf, segmentsOf } from '../../gitlab/graphql/selection.js';
import { notApplied } from '../../result/not-applied.js';
import { SUCCESS } from '../../result/success.js';
import { fieldsParam, type View } from '../../result/view.js';
import { type Action, type ActionInfo, defineAction } from '../action.js';
import type { Call } from '../call.js';
import type { InputOf, Param, Params } from '../input/param.js';
import { listParams, readList } from '../lists/read-list.js';
import type { ListPage, PagePosition } from '../lists/walk-pages.js';
import { argumentsOf, notPlacesOf, withPlaces } from './arguments.js';
import { CURSOR_PARAMS, type CursorInput, pageAt, startIn } from './cursors.js';
import { graphqlGet, graphqlPage, graphqlWrite, type MutationForm } from './operations.js';

type Operation =
  /** As in `project(fullPath: $project_id).branchRules`. The other parameters are arguments of the last field. */
  | { readonly kind: 'read'; readonly query: string; readonly mutation?: never }
  /** As in `createNote.note`: the mutation, and the field of its payload to show. The parameters are its input. */
  | { readonly kind: 'write' | 'destructive'; readonly mutation: string; readonly query?: never };

export type GraphqlAction<
  P extends Params,
  Entity extends object = object,
  List extends string = string,
  Shown extends object = Entity,
> = Operation &
  Omit<ActionInfo, 'kind' | 'rest' | 'graphql'> & {
    readonly params: P;
    /** Sent with every request. */
    readonly fixed?: JsonObject;
    /** The fields to ask for. Only a mutation may go without. */
    readonly show?: View<Entity>;
    /** Further fields, which a caller can ask for with `fields`. No others can be had. */
    readonly more?: View;
    /** The result is a list, returned under this key. */
    readonly list?: List;
    /** Which way the connection pages; by default `both`. `none` is for a plain list. */
    readonly paging?: 'both' | 'forward' | 'none';
    /** The connection has a `count`. */
    readonly counted?: boolean;
    /** A note for a list with no rows, where that may not mean that there are none. */
    readonly ifEmpty?: string;
    /** For a mutation that takes a file: its body, if the call has one. */
    form?(input: InputOf<P>, call: Call): Promise<MutationForm | undefined>;
    /** Returns changes to the input, in which each place is already a full path or a global id. */
    prepare?(input: InputOf<P>, call: Call): Promise<JsonObject> | JsonObject;
    /** Reworks the object, or each row of a list. A row may become several, or none. */
    reshape?(object: Entity, input: InputOf<P>, call: Call): Shown | Shown[] | Promise<Shown | Shown[]>;
  };

type GraphqlResult<Entity, List extends string> = [List] extends [never]
  ? Partial<Entity>
  : Record<List, Partial<Entity>[]> & { pagination?: Pagination };

type AnyGraphqlAction = GraphqlAction<Params>;

const UNSHOWN = { status: 'success', message: 'GitLab reported no error, but did not show the result to this token.' };

/** Declares an action that is one GraphQL query or mutation. */
export function graphql<
  P extends Params,
  Entity extends object = object,
  List extends string = never,
  Shown extends object = Entity,
>(
  declared: GraphqlAction<P, Entity, List, Shown>,
): Action<InputOf<P> & InputOf<typeof fieldsParam> & CursorInput, GraphqlResult<Shown, List>>;
export function graphql(declared: AnyGraphqlAction): Action {
  const { query, mutation, show, list, paging = 'both' } = declared;
  const params = {
    ...declared.params,
    ...(query && list && { ...CURSOR_PARAMS[paging], ...listParams }),
    ...(show && fieldsParam),
  };
  const reach = declared.reach ?? (Object.values(params).some(({ spec }) => spec.place) ? 'owned' : 'instance');
  return defineAction<Params>({
    ...declared,
    params,
    reach,
    graphql: { query, mutation, show, list },
    async run(given: JsonObject, call) {
      const placed = await withPlaces(given, params, query ?? '', call);
      const input = { ...placed, ...(await declared.prepare?.(placed, call)) };
      const values = { ...argumentsOf(input, params, query, query !== undefined), ...declared.fixed };
      const view = viewFor(declared, input, call);
      const options = { reach, notPlaces: notPlacesOf(params), allowsGaps: true, counted: declared.counted };
      const reshaped = async (value: unknown): Promise<object[]> => {
        const objects = objectsIn([value].flat());
        return (
          await Promise.all(objects.map(async (each) => (await declared.reshape?.(each, input, call)) ?? each))
        ).flat();
      };
      const shown = <Value>(value: Value): Value => (input.fields ? value : withoutNulls(value));

      if (query === undefined) {
        const form = await declared.form?.(input, call);
        const written = await graphqlWrite(call, mutation, values, view, { ...options, form });
        if (!written) return show ? UNSHOWN : SUCCESS;
        const objects = await reshaped(written);
        if (list) return { [list]: shown(objects) };
        warnIfNotApplied(declared, input, objects[0], call);
        return shown(objects[0] ?? SUCCESS);
      }
      if (!list) return shown((await reshaped(await graphqlGet(call, query, values, view, options)))[0] ?? {});

      const { backwards, ...start } = paging === 'none' ? { backwards: false } : startIn(input);
      const readPage = async (position: PagePosition): Promise<ListPage> => {
        if (paging === 'none') return { rows: await reshaped(await graphqlGet(call, query, values, view, options)) };
        const { args, paginationOf } = pageAt({ ...start, ...position }, backwards);
        const page = await graphqlPage(call, query, { ...values, ...args }, view, options);
        if (declared.ifEmpty && page.rows.length === 0) call.note(declared.ifEmpty);
        return { rows: await reshaped(page.rows), pagination: paginationOf(page) };
      };
      return readList({ name: list, readPage, view: shown, secrets: declared.secrets }, { ...input, ...start }, call);
    },
  });
}

/** A caller chooses only among declared fields: any other could lead through the graph to what policy withholds. */
function viewFor({ show = [], more = [] }: AnyGraphqlAction, input: JsonObject, call: Call): View {
  const { fields = [], count_by = [] } = input as { fields?: string[]; count_by?: string[] };
  if (fields.includes('*')) return [...show, ...more];
  const has = (path: string, field: string): boolean => segmentsOf(path).map(keyOf).includes(keyOf(field));
  const missing = fields.filter((field) => ![...show, ...more].some((path) => has(path, field)));
  if (missing.length > 0)
    call.note(`This action has no field ${missing.join(', ')}. fields: ["*"] shows all that it has.`);
  return [...show, ...more.filter((path) => [...fields, ...count_by].some((field) => has(path, field)))];
}

/** As for REST. A place was respelled on the way, an enum is compared in lower case, and a nested name by its end. */
function warnIfNotApplied(declared: AnyGraphqlAction, given: JsonObject, result: unknown, call: Call): void {
  const params: Record<string, Param> = {};
  const input: JsonObject = { quick_actions: given.quick_actions };
  for (const [name, param] of Object.entries(declared.params)) {
    const { place, sendAs, enum: choices } = param.spec;
    const value = given[name];
    if (place || value === null) continue;
    params[name] = sendAs ? param.sentAs(sendAs.replace(/.*\./, '')) : param;
    input[name] = choices && typeof value === 'string' ? value.toLowerCase() : value;
  }
  const isUpdate = !/create/i.test(declared.mutation ?? '');
  const warning = isObject(result) && notApplied({ params, input, isUpdate }, result);
  if (warning) call.note(warning);
}
