import type { Action } from '../core/action/action.js';
import type { Catalog } from '../core/action/catalog.js';
import type { Settings } from '../core/common/settings.js';
import { ActionIndex } from './action-index.js';
import { type IndexData, indexData } from './index-data.js';
import { outlineReader } from './outlines.js';
import { INDEX_JSON, OUTLINES } from './prebuilt.js';

/** The index of one server's actions. With a prebuilt one, no domain has to be loaded for it. */
export async function loadIndex(catalog: Catalog, { gitlabUrl, actions }: Settings): Promise<ActionIndex> {
  const data =
    INDEX_JSON && gitlabUrl
      ? indexData(catalog.provided, JSON.parse(INDEX_JSON) as IndexData)
      : indexData(await catalog.all());
  // With --actions, the checks at startup have loaded every domain already.
  return new ActionIndex(data, actions && new Set((await catalog.listed()).map(({ id }) => id)));
}

const outlineOf = OUTLINES ? outlineReader(OUTLINES) : undefined;

/** The action of an id in that index, to be judged and shown. */
export async function actionToShow(catalog: Catalog, id: string): Promise<Action> {
  const isProvided = catalog.provided.some((action) => action.id === id);
  return outlineOf && !isProvided ? outlineOf(id) : catalog.get(id);
}
