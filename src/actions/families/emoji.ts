import { type Action, fields, integer, rest, text } from '../../core/action/index.js';
import { noteParams } from './notes.js';
import type { Issuable } from './parents.js';
import { withRefusals } from './refusals.js';

const show = fields('id name user.username');

export const withoutColons = (name: string): string => name.trim().replace(/^:(.+):$/, '$1');

export const emojiName = text('Such as thumbsup or tada').reading(withoutColons);

/** With GitLab Ultimate's status page, this reaction publishes a comment on an incident. */
export const issueNoteEmojiName = emojiName.confirming(
  (name) => ['microphone', '🎤'].includes(name) && 'publish the comment, if its issue is on a public status page',
);

/** Reactions to the parent and to its comments. */
export function emojiActions(parent: Issuable): Action[] {
  const onNote: Issuable = {
    ...parent,
    short: `${parent.short}_note`,
    noun: `a comment on ${parent.noun}`,
    path: `${parent.path}/notes/:note_id`,
    params: { ...parent.params, ...noteParams },
  };
  return [parent, onNote].flatMap(reactionsTo);
}

function reactionsTo({ domain, short, noun, path, params, keywords }: Issuable): Action[] {
  const named = (verb: string, words = ''): { id: string; tool: string; keywords: string } => ({
    id: `${domain}.emoji_${short}_${verb}`,
    tool: `gitlab_${short}_emoji_${verb}`,
    keywords: `award ${words} ${keywords}`,
  });
  const one = { ...params, award_id: integer("The reaction's id").required() };
  return [
    rest({
      ...named('list', 'votes who reacted'),
      kind: 'read',
      description: `List the emoji reactions to ${noun}.`,
      route: `GET ${path}/award_emoji`,
      params,
      list: 'award_emoji',
      show,
    }),
    rest({
      ...named('get'),
      kind: 'read',
      description: `Get one emoji reaction to ${noun}.`,
      route: `GET ${path}/award_emoji/:award_id`,
      params: one,
      show: [...show, 'created_at'],
    }),
    withRefusals(
      rest({
        ...named('create', 'react thumbs up like upvote'),
        kind: 'write',
        description: `Add an emoji reaction to ${noun}.`,
        route: `POST ${path}/award_emoji`,
        params: { ...params, name: (short === 'issue_note' ? issueNoteEmojiName : emojiName).required() },
        show,
      }),
      {
        status: 404,
        says: /already been taken/,
        means: () => ({ status: 'unchanged', message: 'You have already reacted with that emoji.' }),
      },
      {
        status: 404,
        says: /not a valid emoji/,
        means: 'It has no emoji of that name. Give a name such as thumbsup, not the symbol.',
      },
    ),
    rest({
      ...named('delete', 'undo thumbs up'),
      kind: 'destructive',
      description: `Remove your emoji reaction from ${noun}.`,
      route: `DELETE ${path}/award_emoji/:award_id`,
      params: one,
      explain: { 401: () => "GitLab also answers so for someone else's reaction: you can remove only your own." },
    }),
  ];
}
