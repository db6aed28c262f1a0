import { childActions } from './children.js';
import { itemActions } from './items.js';
import { EPIC } from './kinds.js';
import { legacyEpicActions } from './legacy-epics.js';
import { listEpics } from './lists.js';
import { itemNoteActions } from './notes.js';
import { withOlderWays } from './older-ways.js';

export const epicActions = withOlderWays(
  [listEpics, ...itemActions(EPIC), ...childActions(EPIC), ...itemNoteActions(EPIC)],
  legacyEpicActions,
);
