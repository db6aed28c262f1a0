import { childActions } from './children.js';
import { itemActions } from './items.js';
import { EPIC } from './kinds.js';
import { listEpics } from './lists.js';
import { itemNoteActions } from './notes.js';

export const epicActions = [listEpics, ...itemActions(EPIC), ...childActions(EPIC), ...itemNoteActions(EPIC)];
