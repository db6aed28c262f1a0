import { type Action, type Params, rest, type RestAction, text, type View } from '../../core/action/index.js';
import { noteView, writtenNoteView } from '../entities/note.js';
import { bodyOn, noteParams } from './notes.js';
import type { Issuable, Parent } from './parents.js';

type DiscussionVerb = 'list' | 'get' | 'create' | 'reply' | 'update' | 'delete';

/** An action's names, and whatever else is different for this parent. */
type Variant = Pick<Action, 'id' | 'tool'> & Partial<RestAction<Params>>;

export const threadOf = (notes: View): View => ['id', ...notes.map((field) => `notes.${field}`)];

export const threadParams = { discussion_id: text("The thread's id").required() };

export function discussionActions(parent: Parent, variants: Record<DiscussionVerb, Variant>): Action[] {
  const { noun, params, keywords } = parent;
  const threads = `${parent.path}/discussions` as const;
  const inThread = { ...params, ...threadParams };
  const declared: Record<DiscussionVerb, Omit<RestAction<Params>, 'id'>> = {
    list: {
      kind: 'read',
      description: `List the discussion threads on ${noun}, each with its replies.`,
      keywords: `comments conversations ${keywords}`,
      route: `GET ${threads}`,
      params,
      list: 'discussions',
      show: threadOf(noteView),
    },
    get: {
      kind: 'read',
      description: `Get one discussion thread on ${noun}, with its replies.`,
      keywords: `conversation ${keywords}`,
      route: `GET ${threads}/:discussion_id`,
      params: inThread,
      show: threadOf(noteView),
    },
    create: {
      kind: 'write',
      description: `Start a discussion thread on ${noun}.`,
      keywords: `conversation ${keywords}`,
      route: `POST ${threads}`,
      params: { ...params, ...bodyOn(parent) },
      show: threadOf(writtenNoteView),
    },
    reply: {
      kind: 'write',
      description: `Reply in a discussion thread on ${noun}.`,
      keywords: `answer respond comment ${keywords}`,
      route: `POST ${threads}/:discussion_id/notes`,
      params: { ...inThread, ...bodyOn(parent) },
      show: writtenNoteView,
    },
    update: {
      kind: 'write',
      description: `Edit a reply in a discussion thread on ${noun}.`,
      keywords: `change comment ${keywords}`,
      route: `PUT ${threads}/:discussion_id/notes/:note_id`,
      params: { ...inThread, ...noteParams, ...bodyOn(parent) },
      show: [...writtenNoteView, 'updated_at'],
    },
    delete: {
      kind: 'destructive',
      description: `Delete a reply from a discussion thread on ${noun}.`,
      keywords: `remove comment ${keywords}`,
      route: `DELETE ${threads}/:discussion_id/notes/:note_id`,
      params: { ...inThread, ...noteParams },
    },
  };
  return (Object.keys(declared) as DiscussionVerb[]).map((verb) =>
    rest({ ...declared[verb], ...variants[verb], params: { ...declared[verb].params, ...variants[verb].params } }),
  );
}

/** The threads of a parent whose comments have actions too, so that excluding one of those also covers its threads. */
export function discussionsBesideNotes(parent: Issuable): Action[] {
  const { domain } = parent;
  const named = (name: string, verb: string, object: string): Variant => ({
    id: `${domain}.discussion_${name}`,
    tool: `gitlab_${verb}_${domain}_${object}`,
  });
  return discussionActions(parent, {
    list: named('list', 'list', 'discussions'),
    get: named('get', 'get', 'discussion'),
    create: { ...named('create', 'create', 'discussion'), uses: [`${domain}.note_create`] },
    reply: {
      ...named('add_note', 'add', 'discussion_note'),
      knownAs: 'discussion_reply',
      uses: [`${domain}.note_create`],
    },
    update: { ...named('update_note', 'update', 'discussion_note'), uses: [`${domain}.note_update`] },
    delete: { ...named('delete_note', 'delete', 'discussion_note'), uses: [`${domain}.note_delete`] },
  });
}
