// An answer to any GraphQL document, from its names alone. graphql.test.ts answers from GitLab's schema instead.
import { parse } from 'graphql';
import { actionsById } from '../../support/actions.js';
import { FOUND, GRAPHQL_LISTS, GRAPHQL_MODELS, GRAPHQL_UNSET, GRAPHQL_VALUES } from '../particulars.js';

export const GRAPHQL = '/api/graphql';

export const isQuery = ({ path, body }: any) => path === GRAPHQL && /^query\b/.test(body?.query);

/** The mutation that a request sends, or that an action declares. */
export const mutationIn = ({ body, json }: any) => /\{ (\w+)/.exec((body ?? json).query)![1];
export const mutationOf = ({ graphql }: any) => graphql?.mutation?.match(/^\w+/)[0];

/** It declares a query or a mutation, or runs an action that does. */
export const usesGraphql = ({ id, graphql, uses = [], usesWith = {} }: any): boolean =>
  graphql !== undefined ||
  ['api.query', 'pipeline.insights'].includes(id) ||
  [...uses, ...Object.values(usesWith)].some((id) => actionsById.get(id as string)?.graphql);

export const valueNamed = (name: string, owner: string) =>
  GRAPHQL_VALUES.find(([pattern]) => pattern.test(name) || pattern.test(`${owner}.${name}`))?.[1];

function objectFor({ selections }: any, owner: string): object {
  const members = selections.map(({ name, alias, selectionSet }) => {
    if (!name) return objectFor(selectionSet, owner);
    const key = (alias ?? name).value;
    if (GRAPHQL_UNSET.test(name.value)) return { [key]: null };
    if (!selectionSet) {
      const type = GRAPHQL_MODELS[owner] ?? owner.replace(/^./, (letter) => letter.toUpperCase()).replace(/s$/, '');
      return {
        [key]: name.value === 'id' ? `gid://gitlab/${type}/${FOUND}` : (valueNamed(name.value, owner) ?? 'thing'),
      };
    }
    const object = objectFor(selectionSet, name.value === 'nodes' ? owner : name.value);
    const isPayload = owner === '' && 'errors' in object;
    return { [key]: !isPayload && GRAPHQL_LISTS.test(name.value) && !('nodes' in object) ? [object] : object };
  });
  return Object.assign({}, ...members);
}

export function madeUpAnswer({ query }: any) {
  return { data: objectFor((parse(query).definitions[0] as any).selectionSet, '') };
}
