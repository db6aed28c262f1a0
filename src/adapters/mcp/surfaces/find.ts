import { type Action, defineAction } from '../../../core/action.js';
import type { Catalog } from '../../../core/catalog.js';
import { bounded, text } from '../../../core/input/params.js';
import { inputSchema } from '../../../core/input/schema.js';
import type { Policy } from '../../../core/policy.js';
import type { ActionIndex } from '../../../core/search/action-index.js';

const DEFAULT_LIMIT = 5;

/** The search tool. It is an action itself, so its arguments and its result go through the runner like any other's. */
export function findAction(catalog: Catalog, policy: Policy): Action {
  let index: Promise<ActionIndex> | undefined;
  const buildIndex = async (): Promise<ActionIndex> => {
    const { ActionIndex } = await import('../../../core/search/action-index.js');
    return new ActionIndex(await policy.offered(await catalog.all()));
  };

  return defineAction({
    id: 'catalog.find',
    tool: 'gitlab_find_action',
    kind: 'read',
    description: 'Find the GitLab action for a task. Returns ids and input schemas for gitlab_execute_action.',
    params: { query: text('The task, in plain words').required(), limit: bounded(`Default ${DEFAULT_LIMIT}`, 1, 50) },
    async run({ query, limit = DEFAULT_LIMIT }, call) {
      const [mayWrite, actions] = await Promise.all([policy.mayWrite(call.caller), (index ??= buildIndex())]);
      const matches = actions
        .search(query)
        .filter(({ action }) => mayWrite || action.kind === 'read')
        .slice(0, limit);
      const results = matches.map(({ action, score }) => ({
        id: action.id,
        description: action.description,
        destructive: action.kind === 'destructive',
        score,
        input_schema: inputSchema(action.params, call.settings),
      }));
      return { query, count: results.length, results };
    },
    render: (data) => JSON.stringify(data),
  });
}
