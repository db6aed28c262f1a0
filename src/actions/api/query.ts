import { defineAction, freeForm, graphqlReplyOf, path, queryFailure, text } from '../../core/action/index.js';
import { removalNote, withoutFields } from './secret-names.js';

export const apiQuery = defineAction({
  id: 'api.query',
  kind: 'read',
  description: 'Run a GraphQL query, to read what no other action covers. It takes no mutation.',
  keywords: 'raw graphql gql',
  showsCiOutput: true,
  // A query can walk from any project to any other.
  reach: 'instance',
  params: { query: text('The GraphQL document').required(), variables: freeForm() },
  readsAnything: () => undefined,
  async run(input, call) {
    const { checkQuery } = await import('./document.js');
    const { query, secretKeys } = checkQuery(input.query);
    const json = { query, variables: input.variables };
    const reply = await call.gitlab.request({
      method: 'POST',
      path: path`/api/graphql`,
      outsideApi: true,
      reads: true,
      json,
    });
    const { data, problem } = graphqlReplyOf(reply);
    if (problem && Object.values(data).every((value) => value === null)) throw queryFailure(problem);
    if (problem) call.note(`GitLab left something out: ${problem}.`);

    const removed = new Set<string>();
    const shown = withoutFields(data, (key) => secretKeys.has(key), removed);
    if (removed.size > 0) call.note(removalNote(removed));
    return { data: shown };
  },
});
