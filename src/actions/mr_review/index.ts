import { underTopic } from '../../core/action/index.js';
import { noteActions } from '../families/notes.js';
import { mergeRequest } from '../families/parents.js';
import diffs from './diffs.js';
import drafts from './drafts.js';
import { requestChanges } from './request-changes.js';
import { applySuggestions } from './suggestions.js';
import threads from './threads.js';

export default underTopic('mr', [
  ...diffs,
  ...noteActions(mergeRequest, 'mr_review', 'gitlab_mr_notes_list'),
  ...threads,
  ...drafts,
  applySuggestions,
  requestChanges,
]);
