import { childActions } from './children.js';
import { withFallbacks } from './fallbacks.js';
import { itemActions } from './items.js';
import { iterationWriteActions } from './iterations.js';
import { PROJECT_ITEM, WORK_ITEM } from './kinds.js';
import { linkActions } from './links.js';
import { listProjectItems, listTypes, listWorkItems } from './lists.js';
import { moveActions } from './moves.js';
import { itemNoteActions } from './notes.js';
import { reactionActions } from './reactions.js';
import { savedViewActions } from './saved-views.js';

const current = [
  listWorkItems,
  ...itemActions(WORK_ITEM),
  ...moveActions,
  ...childActions(WORK_ITEM),
  ...linkActions,
  ...itemNoteActions(WORK_ITEM),
  ...reactionActions,
  listTypes(WORK_ITEM),
  ...savedViewActions,
  ...iterationWriteActions,
];

export const workItemActions = withFallbacks(current, [
  listProjectItems,
  ...itemActions(PROJECT_ITEM),
  ...childActions(PROJECT_ITEM),
  ...itemNoteActions(PROJECT_ITEM),
  listTypes(PROJECT_ITEM),
]);
