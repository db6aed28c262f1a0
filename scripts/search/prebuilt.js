// What a build puts in place of src/search/prebuilt.ts, so that the first search neither loads nor indexes the catalogue.
import { neededBy } from './needed-text.js';

/**
 * The module's text. `source` must be the very code that the build ships, or the index could be stale.
 * `embed` gives the code for one of the large texts.
 */
export async function prebuiltModule(
  { Catalog, DOMAINS, indexData, outlinesOf, PATTERNS, stemmed },
  embed = (_name, text) => JSON.stringify(text),
) {
  // Taken first, these are the words that search stems as it loads.
  const stems = stemmed();
  const actions = await new Catalog(DOMAINS, { toolPrefix: 'gitlab' }).all();
  // V8 parses JSON faster than it does the same as code.
  const quoted = (data) => JSON.stringify(JSON.stringify(data));
  return `export const INDEX_JSON = ${embed('index', JSON.stringify(indexData(actions)))};
export const OUTLINES = ${embed('outlines', outlinesOf(actions))};
export const NEEDED_TEXTS = JSON.parse(${quoted(PATTERNS.map(neededBy))});
export const STEMS = new Map(JSON.parse(${quoted(stems)}));
`;
}
