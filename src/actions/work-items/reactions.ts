import { type Call, fields, graphql, type JsonObject } from '../../core/action/index.js';
import { emojiName, issueNoteEmojiName } from '../families/emoji.js';
import { inItem, named, storedItem, WORK_ITEM } from './kinds.js';
import { note_id, storedNote } from './threads.js';

const item = inItem(WORK_ITEM);
const ofNote = { ...item, note_id: note_id.required() };
const show = fields('name user.username');
const listing = { kind: 'read', list: 'award_emoji', show } as const;

async function awardable(input: JsonObject, call: Call): Promise<JsonObject> {
  const read = input.note_id === undefined ? storedItem : storedNote;
  return { awardable_id: (await read(call, WORK_ITEM, input)).gid };
}

const adding = { kind: 'write', mutation: 'awardEmojiAdd.awardEmoji', prepare: awardable, show } as const;
const removing = { kind: 'write', mutation: 'awardEmojiRemove', prepare: awardable } as const;

export const reactionActions = [
  graphql({
    ...named(WORK_ITEM, 'emoji_list', 'award votes who reacted epic', 'emoji_issue_list'),
    ...listing,
    description: 'List the emoji reactions to a work item or epic.',
    query: `${WORK_ITEM.field}.widgets.WorkItemWidgetAwardEmoji.awardEmoji`,
    params: item,
  }),
  graphql({
    ...named(WORK_ITEM, 'emoji_create', 'award react thumbs up like upvote epic', 'emoji_issue_create'),
    ...adding,
    description: 'Add an emoji reaction to a work item or epic.',
    params: { ...item, name: emojiName.required() },
  }),
  graphql({
    ...named(WORK_ITEM, 'emoji_delete', 'award undo thumbs up epic', 'emoji_issue_delete'),
    ...removing,
    description: 'Remove your emoji reaction from a work item or epic.',
    params: { ...item, name: emojiName.required() },
  }),
  graphql({
    ...named(WORK_ITEM, 'note_emoji_list', 'award who reacted epic', 'emoji_issue_note_list'),
    ...listing,
    description: 'List the emoji reactions to a comment on a work item or epic.',
    query: 'note(id: $awardable_id).awardEmoji',
    params: ofNote,
    prepare: awardable,
  }),
  graphql({
    ...named(WORK_ITEM, 'note_emoji_create', 'award react thumbs up like epic', 'emoji_issue_note_create'),
    ...adding,
    description: 'Add an emoji reaction to a comment on a work item or epic.',
    params: { ...ofNote, name: issueNoteEmojiName.required() },
  }),
  graphql({
    ...named(WORK_ITEM, 'note_emoji_delete', 'award undo epic', 'emoji_issue_note_delete'),
    ...removing,
    description: 'Remove your emoji reaction from a comment on a work item or epic.',
    params: { ...ofNote, name: emojiName.required() },
  }),
];
