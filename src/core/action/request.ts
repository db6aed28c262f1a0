// From a declaration and its checked input to the request for GitLab.
import { ActionError } from '../common/errors.js';
import { isObject, type JsonObject } from '../common/json.js';
import { memoized } from '../common/memoized.js';
import { quote } from '../common/text.js';
import type { Footprint, Place, Reach } from '../gitlab/footprint.js';
import { decodedOnce, fillPath, namesInPath } from '../gitlab/path.js';
import { type GitLabRequest, isSafeMethod, type Method, type Upload } from '../ports/gitlab.js';
import { notApplied } from '../result/not-applied.js';
import type { View } from '../result/view.js';
import type { ActionInfo, Route } from './action.js';
import type { Params } from './input/param.js';

/** The part of a declaration that its request is made from. */
export interface Endpoint extends Pick<ActionInfo, 'kind' | 'reach'> {
  readonly route: Route;
  readonly params: Params;
  readonly show?: View;
}

/** The parameters that are not in the path go in the query or the body, and `extra` goes beside them. */
export function requestFor(endpoint: Endpoint, input: JsonObject, extra?: JsonObject): GitLabRequest {
  const { method, path, reads, footprint } = withoutValues(endpoint, input);
  const inPath = namesInPath(endpoint.route);
  const inQuery = isSafeMethod(method) || method === 'DELETE';
  const sent: JsonObject = {};
  for (const name in input) {
    const value = input[name];
    const isEmptyFilter = inQuery && Array.isArray(value) && value.length === 0;
    if (!inPath.includes(name) && name !== 'quick_actions' && !isEmptyFilter) sent[name] = value;
  }
  const values = Object.assign(toGitLab(sent, endpoint.params), extra);
  if (inQuery) return { method, path, reads, footprint, query: values };
  if (reads) return { method, path, reads, footprint, json: values };
  const write = { ...endpoint, input: { ...sent, quick_actions: input.quick_actions }, isUpdate: method !== 'POST' };
  return { method, path, reads, footprint, json: values, compare: (reply) => notApplied(write, reply) };
}

/** For a route whose body is a file or a form. */
export function uploadRequestFor(endpoint: Endpoint, input: JsonObject, upload: Upload): GitLabRequest {
  return { ...withoutValues(endpoint, input), upload };
}

/** As declared. By default `owned` if the route's first variable names a place, and else `instance`. */
export function reachOf({ reach, route, params }: Omit<Endpoint, 'kind'>): Reach {
  return reach ?? (params[partsOf(route).owner]?.spec.place ? 'owned' : 'instance');
}

const partsOf = memoized((route: Route) => {
  const [method, template] = route.split(' ') as [Method, string];
  const [, owner = ''] = /^\/\w+\/:(\w+)/.exec(template) ?? [];
  return { method, template, owner };
});

function withoutValues(endpoint: Endpoint, input: JsonObject): GitLabRequest {
  const { method, template } = partsOf(endpoint.route);
  if (method === 'POST') refuseEncodedNewName(template, input);
  return {
    method,
    path: fillPath(template, input, (name) => endpoint.params[name]?.spec.escapesDots),
    reads: endpoint.kind === 'read',
    footprint: footprintOf(endpoint, input),
  };
}

/** A POST to a name creates it, so no 404 would show that the name was encoded by mistake. */
function refuseEncodedNewName(template: string, input: JsonObject): void {
  const [, name = ''] = /:(\w+)$/.exec(template) ?? [];
  const value = input[name];
  if (typeof value === 'string' && decodedOnce(value) !== value)
    throw new ActionError('input', `${name} looks URL-encoded. Send it as ${quote(decodedOnce(value))}.`);
}

function footprintOf(endpoint: Endpoint, input: JsonObject): Footprint {
  const places: Place[] = [];
  const notPlaces: string[] = [];
  for (const name in input) {
    const value = input[name] as string | number | string[] | undefined;
    const spec = endpoint.params[name]?.spec;
    if (spec?.place === false) notPlaces.push(spec.sendAs ?? name);
    else if (spec?.place && value !== undefined)
      for (const id of Array.isArray(value) ? value : [value]) places.push({ kind: spec.place, id: String(id) });
  }
  return { reach: reachOf(endpoint), places, notPlaces };
}

function toGitLab(input: JsonObject, params: Params): JsonObject {
  const values: JsonObject = {};
  for (const name in input) {
    const value = input[name];
    const spec = params[name]?.spec;
    if (value === undefined || spec?.sendAs === null) continue;
    const members = spec?.members ?? spec?.items?.spec.members;
    const nested = (item: unknown): unknown => (members && isObject(item) ? toGitLab(item, members) : item);
    const plain = Array.isArray(value) ? value.map(nested) : nested(value);
    values[spec?.sendAs ?? name] = spec?.encode ? spec.encode(plain as never) : plain;
  }
  return values;
}
