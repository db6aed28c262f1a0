// Scripted GraphQL replies. Where GitLab's schema is at hand, each document must also be valid in it.
import type { StandIn } from '../../src/stand-in/index.js';
import { answerFrom } from '../catalogue/graphql/schema-gitlab.js';
import { hasSchemas, newestSchema } from '../catalogue/graphql/schemas.js';

export const GRAPHQL = '/api/graphql';

export const connection = (nodes: unknown[], endCursor?: string) => ({
  nodes,
  pageInfo: { hasNextPage: endCursor !== undefined, endCursor },
});

export function useGraphql(gitlab: StandIn) {
  const rules: [RegExp, any][] = [];
  const problems: string[] = [];
  const sent = () => gitlab.requests.filter(({ path }) => path === GRAPHQL).map(({ body }) => body as any);

  beforeEach(() => {
    rules.length = problems.length = 0;
    gitlab.on('GET', '/version', { json: { version: '19.3.0-ee', enterprise: true } });
    gitlab.on('POST', GRAPHQL, ({ body }: any) => {
      if (hasSchemas) problems.push(...answerFrom(newestSchema(), body).problems);
      const [, reply] = rules.findLast(([pattern]) => pattern.test(body.query)) ?? [];
      if (!reply) problems.push(`Nothing answers ${body.query}`);
      return { json: reply };
    });
  });
  afterEach(() => expect(problems).toEqual([]));

  return {
    /** The latest rule that matches the document counts. */
    on: (pattern: RegExp, data: unknown, errors?: string[]) =>
      void rules.push([pattern, { data, errors: errors?.map((message) => ({ message })) }]),
    queries: () => sent().flatMap(({ query, variables }) => (variables ? [] : query)),
    inputs: () => sent().flatMap(({ variables }) => variables?.input ?? []),
  };
}
