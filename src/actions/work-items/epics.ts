import { childActions } from './children.js';
import { withFallbacks } from './fallbacks.js';
import { itemActions } from './items.js';
import { EPIC } from './kinds.js';
import { legacyEpicActions } from './legacy-epics.js';
import { listEpics } from './lists.js';
import { itemNoteActions } from './notes.js';

export const epicActions = withFallbacks(
  [listEpics, ...itemActions(EPIC), ...childActions(EPIC), ...itemNoteActions(EPIC)],
  legacyEpicActions,
);
