import { type Action, defineAction } from '../core/action/action.js';
import type { Catalog } from '../core/action/catalog.js';
import { FIND_TOOL } from '../core/action/names.js';
import type { Settings } from '../core/common/settings.js';
import { bounded, flag, text } from '../core/action/input/params.js';
import type { Policy } from '../core/policy/policy.js';
import type { ActionIndex } from './action-index.js';
import { choose } from './choice.js';
import type { Caller } from '../core/common/caller.js';
import { shorten } from '../core/common/text.js';
import { searchResultsText } from './results-text.js';
import { type SearchResult, searchResults } from './search-results.js';

const DEFAULT_LIMIT = 5;
const MAX_QUERY_ECHOED = 200;

const RAW_READ = 'api.get';
const SEARCH_AGAIN = 'If nothing fits, search again with a verb and an object, as in "list merge request comments".';

const WHOLE_SCOPE =
  'GitLab action for a task: projects, files, commits, merge requests, review, issues, CI, releases and more';

/** The search tool. It is an action itself, so its arguments and its result go through the runner like any other's. */
export function findAction(catalog: Catalog, policy: Policy, settings: Settings): Action {
  const isWhole = settings.gitlabUrl !== '' && settings.actions === undefined;
  let index: Promise<ActionIndex> | undefined;
  const buildIndex = async (): Promise<ActionIndex> => (await import('./load-index.js')).loadIndex(catalog, settings);
  const actionOf = async (id: string): Promise<Action> => (await import('./load-index.js')).actionToShow(catalog, id);

  /** Only where the caller may run it. */
  const rawReadHint = async (caller: Caller): Promise<string> => {
    const isListed = (await index)?.has(RAW_READ);
    const isOffered = isListed && (await policy.offered([await actionOf(RAW_READ)], caller)).length > 0;
    return isOffered ? ` To read what no action covers, run ${RAW_READ} with a path of GitLab's REST API.` : '';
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
      // For a token that can do nothing, this throws.
      await policy.offered([], call.caller);
      const ranked = (await (index ??= buildIndex())).search(query);
      const offers = await choose(ranked, limit, async (match) => {
        const [action] = await policy.offered([await actionOf(match.id)], call.caller);
        return action && { match, action };
      });
      const results = searchResults(offers, call.settings, explain);

      // Otherwise a model would take the nearest action that is left for the one that it wants.
      const best = ranked.find((match) => match.mayComeFirst());
      const isOff = best !== undefined && best !== offers[0]?.match && best.fits();
      const denial = isOff && (await policy.denial(await actionOf(best.id), call.caller));
      if (denial) call.note(`The best match is not available: ${denial}`);
      else if (!results[0] || results[0].low_confidence)
        call.suggest(`${SEARCH_AGAIN}${await rawReadHint(call.caller)}`);
      if (results.some((result) => result.partial))
        call.suggest('For the types of all parameters of a partial result, search for its id.');
      return { query: shorten(query, MAX_QUERY_ECHOED), count: results.length, results };
    },
    render: ({ results }) => searchResultsText(results as SearchResult[]),
  });
}
