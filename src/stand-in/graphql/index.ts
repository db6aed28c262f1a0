/** `/api/graphql`. The router loads this at the first such request. */
import { buildSchema, graphql } from 'graphql';
import type { Reply } from '../reply.js';
import { lacks, ok, type RouteCall, text } from '../route.js';
import { mutations } from './mutations.js';
import { projectMutations } from './project-mutations.js';
import { queries } from './queries.js';
import { SCHEMA } from './schema.js';

const schema = buildSchema(SCHEMA);
const rootValue = { ...queries, ...mutations, ...projectMutations };

export async function graphqlReply(call: RouteCall, demo: boolean): Promise<Reply> {
  const [source, variableValues] = [text(call, 'query') ?? '', call.params.variables as Record<string, unknown>];
  const result = await graphql({ schema, source, variableValues, rootValue, contextValue: call });
  // Without data, the document did not fit the schema.
  const misfit = !('data' in result) && result.errors?.[0]?.message;
  if (demo && misfit && !misfit.startsWith('Syntax')) lacks(`all of GitLab's GraphQL schema (${misfit})`);
  return ok(result);
}
