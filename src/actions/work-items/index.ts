import { childActions } from './children.js';
import { itemActions } from './items.js';
import { iterationWriteActions } from './iterations.js';
import { WORK_ITEM } from './kinds.js';
import { linkActions } from './links.js';
import { listTypes, listWorkItems } from './lists.js';
import { moveActions } from './moves.js';
import { itemNoteActions } from './notes.js';
import { reactionActions } from './reactions.js';
import { savedViewActions } from './saved-views.js';

export const workItemActions = [
  listWorkItems,
  ...itemActions(WORK_ITEM),
  ...moveActions,
  ...childActions(WORK_ITEM),
  ...linkActions,
  ...itemNoteActions(WORK_ITEM),
  ...reactionActions,
  listTypes,
  ...savedViewActions,
  ...iterationWriteActions,
];
