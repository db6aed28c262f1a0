import { discussionActions } from '../families/discussions.js';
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
  ...discussionActions(snippet, {
    list: { id: 'snippet.discussion_list', tool: 'gitlab_list_snippet_discussions' },
    get: { id: 'snippet.discussion_get', tool: 'gitlab_get_snippet_discussion' },
    create: {
      id: 'snippet.discussion_create',
      tool: 'gitlab_create_snippet_discussion',
      uses: ['snippet.note_create'],
    },
    reply: {
      id: 'snippet.discussion_add_note',
      knownAs: 'discussion_reply',
      tool: 'gitlab_add_snippet_discussion_note',
      uses: ['snippet.note_create'],
    },
    update: {
      id: 'snippet.discussion_update_note',
      tool: 'gitlab_update_snippet_discussion_note',
      uses: ['snippet.note_update'],
    },
    delete: {
      id: 'snippet.discussion_delete_note',
      tool: 'gitlab_delete_snippet_discussion_note',
      uses: ['snippet.note_delete'],
    },
  }),
  ...emojiActions(snippet),
];
