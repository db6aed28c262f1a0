import { discussionsBesideNotes } from '../families/discussions.js';
import { emojiActions } from '../families/emoji.js';
import { noteActions } from '../families/notes.js';
import type { Issuable } from '../families/parents.js';
import { contentActions } from './contents.js';
import { OF_PROJECT, PERSONAL, snippetParam } from './owners.js';
import { snippetActions, snippetLists } from './snippets.js';

/** GitLab's API has comments and reactions only for the snippets of projects. */
const snippet: Issuable = {
  domain: 'snippet',
  short: 'snippet',
  noun: 'a project snippet',
  path: `${OF_PROJECT.route}/:snippet_id`,
  params: { ...OF_PROJECT.params, ...snippetParam },
  keywords: 'gist',
  hasPlainNotes: true,
};

export default [
  ...snippetLists,
  ...[PERSONAL, OF_PROJECT].flatMap((owner) => [...snippetActions(owner), ...contentActions(owner)]),
  ...noteActions(snippet, 'snippet'),
  ...discussionsBesideNotes(snippet),
  ...emojiActions(snippet),
];
