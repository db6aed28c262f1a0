// The request for a query or a mutation, with the places and objects that it names.
import { isObject, type JsonObject } from '../../common/json.js';
import type { GitLabRequest } from '../../ports/gitlab.js';
import type { GraphqlTargets, Reach } from '../footprint.js';
import { path } from '../path.js';
import { parseGlobalId } from './global-id.js';
import { camelCase, isFragment, segmentsOf } from './selection.js';

/** A value of a GraphQL enum, which a query writes without quotes. */
export class EnumValue {
  constructor(readonly name: string) {
    if (!/^\w+$/.test(name)) throw new Error(`"${name}" cannot be the value of an enum.`);
  }

  toJSON(): string {
    return this.name;
  }
}

/** One field or fragment on the way from the root of a query to what it reads. */
export interface QueryStep {
  readonly name: string;
  readonly args: JsonObject;
}

export interface GraphqlScope {
  /** By default `owned`. */
  readonly reach?: Reach;
  /** Arguments whose ids GitLab itself holds to the place of the object that is changed. */
  readonly notPlaces?: readonly string[];
}

const NAMES_A_PATH = /^(full|namespace|project|group)Paths?$|(Full|Namespace|Project|Group)Paths?$/;

/** What an object is given or filtered by. GitLab takes these only from the object's own project and groups. */
const ATTRIBUTES = /(^|[a-z])(label|milestone|iteration|assignee|user|contact|type)Ids?$|^(status|discussionId)$/i;

/** Whether GitLab's name of an argument is `id`, `ids`, or ends in `Id` or `Ids`. */
export const takesIds = (argument: string): boolean => /(^i|I)ds?$/.test(argument);

/** The names in `project(fullPath: $project_id).pipeline(iid: $pipeline_iid)`. */
export function variablesIn(field: string): string[] {
  return field.match(/(?<=\$)\w+/g) ?? [];
}

/** Fills each `$name` from `values`, and gives the other values to the last field. */
export function stepsOf(field: string, values: JsonObject): QueryStep[] {
  const steps = segmentsOf(field).map((segment) => {
    const named = [...segment.matchAll(/(\w+): ?\$(\w+)/g)].map(([, arg = '', name = '']) => [arg, values[name]]);
    return { name: segment.replace(/\(.*/, ''), args: Object.fromEntries(named) as JsonObject };
  });
  const inField = variablesIn(field);
  const others = Object.entries(values).filter(([name]) => !inField.includes(name));
  Object.assign(steps.findLast(({ name }) => name !== 'nodes')!.args, inputOf(Object.fromEntries(others)));
  return steps;
}

/** Values are written into the query, so no variable's type has to be known, and none can be dropped unseen. */
export function queryRequest(steps: readonly QueryStep[], selected: string, scope: GraphqlScope = {}): GitLabRequest {
  const body = steps.reduceRight((inner, { name, args }) => {
    const written = membersOf(args);
    return `${isFragment(name) ? '... on ' : ''}${name}${written && `(${written})`} { ${inner} }`;
  }, selected);
  // Below the root, an id only picks among what the root has.
  const targets = {
    paths: steps.flatMap(({ args }) => targetsIn(args, scope).paths),
    ids: targetsIn(steps[0]?.args, scope).ids,
    searches: steps.some(({ args }) => args.search !== undefined),
  };
  return requestOf({ query: `query { ${body} }` }, true, targets, scope);
}

/** `mutation` is its name, and in parentheses the type of its input where that is not `<Name>Input`. */
export function mutationRequest(
  mutation: string,
  values: JsonObject,
  selected: string,
  scope: GraphqlScope = {},
): GitLabRequest {
  const [name = '', inputType] = mutation.split(/[()]/);
  const type = inputType ?? `${name.charAt(0).toUpperCase()}${name.slice(1)}Input`;
  const input = inputOf(values);
  const query = `mutation($input: ${type}!) { ${name}(input: $input) { errors ${selected} } }`;
  return requestOf({ query, variables: { input } }, false, targetsIn(input, scope), scope);
}

function requestOf(json: JsonObject, reads: boolean, graphql: GraphqlTargets, scope: GraphqlScope): GitLabRequest {
  const footprint = { reach: scope.reach ?? 'owned', places: [], notPlaces: [], graphql };
  return { method: 'POST', path: path`/api/graphql`, outsideApi: true, reads, json, footprint };
}

/** Under GitLab's names. `labels_widget.label_ids` is a member of an input object. */
export function inputOf(values: JsonObject): JsonObject {
  const input: JsonObject = {};
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) continue;
    const keys = name.split('.').map(camelCase);
    const last = keys.pop()!;
    keys.reduce((holder, key) => (holder[key] ??= {}) as JsonObject, input)[last] = value;
  }
  return input;
}

function targetsIn(args: unknown, { notPlaces = [] }: GraphqlScope): { paths: string[]; ids: string[] } {
  const found = { paths: [] as string[], ids: [] as string[] };
  const visit = (value: unknown, name: string): void => {
    if (Array.isArray(value)) for (const item of value) visit(item, name);
    else if (isObject(value)) for (const [key, member] of Object.entries(value)) visit(member, key);
    else if (typeof value !== 'string' || notPlaces.includes(name)) return;
    else if (NAMES_A_PATH.test(name)) found.paths.push(value);
    else if (!ATTRIBUTES.test(name) && (parseGlobalId(value) || (takesIds(name) && value.includes('://'))))
      found.ids.push(value);
  };
  visit(args, '');
  return found;
}

function membersOf(object: JsonObject): string {
  const given = Object.entries(object).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => `${nameFor(name)}: ${literalOf(value, name)}`).join(', ');
}

function nameFor(name: string): string {
  if (/^\w+$/.test(name)) return name;
  throw new Error(`"${name}" cannot be the name of an argument.`);
}

function literalOf(value: unknown, name: string): string {
  if (value instanceof EnumValue) return value.name;
  if (Array.isArray(value)) return `[${value.map((item) => literalOf(item, name)).join(', ')}]`;
  if (isObject(value)) return `{${membersOf(value)}}`;
  // An iid is text in GraphQL. JSON's strings, numbers and null are GraphQL's too.
  return JSON.stringify(typeof value === 'number' && /^iids?$/.test(name) ? String(value) : value);
}
