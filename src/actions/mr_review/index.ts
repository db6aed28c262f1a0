import { noteActions } from '../shared/notes.js';
import { mergeRequest } from '../shared/parents.js';
import diffs from './diffs.js';
import drafts from './drafts.js';
import submit from './submit/index.js';
import threads from './threads.js';

export default [
  submit,
  ...diffs,
  ...noteActions(mergeRequest, 'mr_review', 'gitlab_mr_notes_list'),
  ...threads,
  ...drafts,
];
