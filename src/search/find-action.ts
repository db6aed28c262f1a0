import { type Action, defineAction } from '../core/action/action.js';
import type { Catalog } from '../core/action/catalog.js';
import { FIND_TOOL } from '../core/action/names.js';
import type { Settings } from '../core/common/settings.js';
import { bounded, flag, text } from '../core/action/input/params.js';
import type { Policy } from '../core/policy/policy.js';
import type { ActionIndex } from './action-index.js';
import { shorten } from '../core/common/text.js';
import { type SearchResult, searchResultsText, searchResults } from './search-results.js';

const DEFAULT_LIMIT = 5;
const MAX_QUERY_ECHOED = 200;

const WHOLE_SCOPE =
  'GitLab action for a task: projects, files, commits, merge requests, review, issues, CI, releases and more';

/** The search tool. It is an action itself, so its arguments and its result go through the runner like any other's. */
export function findAction(catalog: Catalog, policy: Policy, settings: Settings): Action {
  const isWhole = settings.gitlabUrl !== '' && settings.actions === undefined;
  let index: Promise<ActionIndex> | undefined;
  const buildIndex = async (): Promise<ActionIndex> => {
    const [{ ActionIndex }, actions] = await Promise.all([import('./action-index.js'), catalog.listed()]);
    return new ActionIndex(actions);
  };

  return defineAction({
    id: 'catalog.find',
    tool: FIND_TOOL,
    kind: 'read',
    description: `Find the ${isWhole ? WHOLE_SCOPE : 'action for a task'}. Returns ids and input schemas.`,
    params: {
      query: text('One task in English, or an action id').required(),
      limit: bounded(`Default ${DEFAULT_LIMIT}`, 1, 50),
      explain: flag('Show why each matched'),
    },
    async run({ query, limit = DEFAULT_LIMIT, explain = false }, call) {
      const ranked = (await (index ??= buildIndex())).search(query);
      const offered = await policy.offered(
        ranked.map(({ action }) => action),
        call.caller,
      );
      const offeredIds = new Set(offered.map(({ id }) => id));
      const matches = ranked.filter(({ action }) => offeredIds.has(action.id)).slice(0, limit);
      const results = searchResults(matches, call.settings, explain);

      // Otherwise a model would take the nearest action that is left for the one that it wants.
      const [best] = ranked;
      const denial = best && best !== matches[0] && (await policy.denial(best.action, call.caller));
      if (denial) call.note(`The best match is not available: ${denial}`);
      if (!results[0] || results[0].low_confidence)
        call.suggest('If nothing fits, search again with a verb and an object, as in "list merge request comments".');
      if (results.some((result) => result.partial))
        call.suggest('For the types of all parameters of a partial result, search for its id.');
      return { query: shorten(query, MAX_QUERY_ECHOED), count: results.length, results };
    },
    render: ({ results }) => searchResultsText(results as SearchResult[]),
  });
}
