// Queries and mutations, for `graphql()` and for look-ups and handlers.
import { isObject, type JsonObject, objectsIn, textAt, valueAt } from '../../common/json.js';
import type { GitLabApi } from '../../gitlab/api.js';
import { graphqlReplyOf, payloadOf, queryFailure, valueAfter } from '../../gitlab/graphql/reply.js';
import { type GraphqlScope, mutationRequest, queryRequest, stepsOf } from '../../gitlab/graphql/request.js';
import {
  printSelection,
  requirementsOf,
  segmentsOf,
  type Selection,
  selectionOf,
  tidy,
} from '../../gitlab/graphql/selection.js';
import type { Upload } from '../../ports/gitlab.js';
import type { View } from '../../result/view.js';
import type { Call } from '../call.js';

export interface QueryOptions extends GraphqlScope {
  /** Where GitLab fails on some fields, the rest is returned with a note. Never for a read that a write depends on. */
  readonly allowsGaps?: boolean;
  /** The connection has a `count`, which is then read too. */
  readonly counted?: boolean;
  /** In place of the call's, as in one attempt of a poll. */
  readonly gitlab?: GitLabApi;
}

/** Makes a multipart body of a mutation's document and variables, for one that takes a file. */
export type MutationForm = (operation: JsonObject) => Upload;

export interface ConnectionPage<Entity> {
  readonly rows: Entity[];
  /** The cursor at the far end, if more follow in the direction that was read. */
  readonly next?: string;
  readonly count?: number;
}

/**
 * Reads one object: `graphqlGet(call, 'project(fullPath: $path).pipeline(iid: $iid)', { path, iid }, view)`.
 * Values that `field` does not name are arguments of its last field. What is missing or forbidden throws as a 404.
 */
export async function graphqlGet<Entity extends object = JsonObject>(
  call: Call,
  field: string,
  values: JsonObject,
  view: View<Entity>,
  options?: QueryOptions,
): Promise<Entity> {
  const selection = await selectionFor(call, view);
  return tidied(call, await read(call, field, values, printSelection(selection), options), selection) as Entity;
}

/** Reads one page of a connection. With `last` among the values, it reads backwards. */
export async function graphqlPage<Entity extends object = JsonObject>(
  call: Call,
  field: string,
  values: JsonObject,
  view: View<Entity>,
  options: QueryOptions = {},
): Promise<ConnectionPage<Entity>> {
  const selection = await selectionFor(call, view);
  const [hasMore, cursor] = values.last ? ['hasPreviousPage', 'startCursor'] : ['hasNextPage', 'endCursor'];
  const selected = `nodes { ${printSelection(selection)} } pageInfo { ${hasMore} ${cursor} }`;
  const connection = await read(call, field, values, options.counted ? `count ${selected}` : selected, options);
  const count = valueAt(connection, 'count');
  return {
    rows: tidied(call, objectsIn(valueAt(connection, 'nodes')), selection) as Entity[],
    next: valueAt(connection, `pageInfo.${hasMore}`) ? textAt(connection, `pageInfo.${cursor}`) : undefined,
    count: typeof count === 'number' ? count : undefined,
  };
}

/** Reads a whole connection, a page at a time as the loop advances. */
export async function* graphqlAll<Entity extends object = JsonObject>(
  call: Call,
  field: string,
  values: JsonObject,
  view: View<Entity>,
  options?: QueryOptions,
): AsyncGenerator<Entity> {
  let after: string | undefined;
  do {
    const { rows, next } = await graphqlPage(call, field, { first: 100, ...values, after }, view, options);
    yield* rows;
    after = next === after ? undefined : next;
  } while (after);
}

/**
 * Sends a mutation, once: `graphqlWrite(call, 'workItemUpdate.workItem', { id, title }, view)`. After the dot comes the
 * field of the payload that the view is of. The result is `undefined` where GitLab made the change and shows nothing.
 */
export async function graphqlWrite<Entity extends object = JsonObject>(
  call: Call,
  mutation: string,
  input: JsonObject,
  view: View<Entity> = [],
  { form, ...scope }: GraphqlScope & { readonly form?: MutationForm } = {},
): Promise<Entity | undefined> {
  const [name = '', field] = segmentsOf(mutation);
  const selection = await selectionFor(call, view);
  const selected =
    field && selection.size > 0 ? `${field} { ${printSelection(selection)} }` : printSelection(selection);
  const { json = {}, ...request } = mutationRequest(name, input, selected, scope);
  const reply = graphqlReplyOf(
    await call.gitlab.request({ ...request, ...(form ? { upload: form(json) } : { json }) }),
  );
  const payload = payloadOf(reply);
  if (reply.problem) call.note(`The change was made, but GitLab could not show all of it: ${reply.problem}.`);
  if (selection.size === 0) return undefined;
  const object = field ? payload[field] : payload;
  return isObject(object) || Array.isArray(object) ? (tidied(call, object, selection) as Entity) : undefined;
}

async function read(
  call: Call,
  field: string,
  values: JsonObject,
  selected: string,
  options: QueryOptions = {},
): Promise<unknown> {
  const steps = stepsOf(field, values);
  const reply = graphqlReplyOf(await (options.gitlab ?? call.gitlab).request(queryRequest(steps, selected, options)));
  const value = valueAfter(steps, reply);
  if (!reply.problem) return value;
  if (!options.allowsGaps) throw queryFailure(reply.problem);
  call.note(`Some rows or fields are missing, since GitLab could not answer all of it: ${reply.problem}.`);
  return value;
}

/** One field that GitLab lacks would fail the whole document. */
async function selectionFor(call: Call, view: View): Promise<Selection> {
  const paths: string[] = [];
  for (const path of view) {
    const met = await Promise.all(requirementsOf(path).map((requirement) => call.gitlabHas(requirement)));
    if (met.every(Boolean)) paths.push(path);
  }
  return selectionOf(paths);
}

function tidied(call: Call, value: unknown, selection: Selection): unknown {
  return tidy(value, selection, (name) => call.note(`A list of ${name} has more than the result shows.`));
}
