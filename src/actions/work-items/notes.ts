import {
  type Action,
  type Call,
  choice,
  defineAction,
  fields,
  flag,
  globalId,
  graphql,
  type JsonObject,
  text,
  under,
} from '../../core/action/index.js';
import { bodyParams } from '../families/notes.js';
import { EPIC, inItem, type ItemKind, LEGACY_EPIC, named, storedItem } from './kinds.js';
import { findInThreads, type ItemNote, note_id, storedNote, threadsField, threadView } from './threads.js';

interface NotePayload {
  note?: (JsonObject & { discussion?: { id?: unknown } | null }) | null;
  quick_actions_status?: { messages?: string[] | null; error_messages?: string[] | null } | null;
}

const writtenView = fields<NotePayload>(
  [
    ...under('note', 'id discussion.id internal created_at url'),
    ...under('quick_actions_status@17.6', 'messages error_messages'),
  ].join(' '),
);

const discussion_id = text()
  .required()
  .reading((id) => id.trim().replace(/^gid:.*\//, ''))
  .notSent();

const activity_filter = choice(['ALL_NOTES', 'ONLY_COMMENTS', 'ONLY_ACTIVITY']).sentAs('filter');

const withoutGid = (note: ItemNote): ItemNote => ({ ...note, gid: undefined });

/** A text of nothing but quick actions leaves no comment. */
function written({ note, quick_actions_status: commands }: NotePayload, _input: object, call: Call): JsonObject {
  for (const message of [...(commands?.messages ?? []), ...(commands?.error_messages ?? [])]) call.note(message);
  if (!note) return { status: 'success', message: 'GitLab reported no error, and shows no comment.' };
  const { discussion, ...own } = note;
  return { ...own, discussion_id: discussion?.id };
}

export function itemNoteActions(kind: ItemKind): Action[] {
  const { noun } = kind;
  const isEpic = kind.prefix === EPIC.prefix;
  const item = inItem(kind);
  const ofNote = { ...item, note_id: note_id.required() };
  /** The tools for an epic's threads have the verb first. */
  const ofThread = (name: string, tool: string, keywords: string): ReturnType<typeof named> => ({
    ...named(kind, `discussion_${name}`, keywords, `discussion_${name}`),
    ...(isEpic && { tool: `gitlab_${tool}` }),
  });
  const listing = {
    kind: 'read',
    query: threadsField(kind),
    params: { ...item, ...(kind !== LEGACY_EPIC && { activity_filter }) },
    paging: 'forward',
    show: threadView,
  } as const;
  const writing = { kind: 'write', show: writtenView, reshape: written } as const;
  const creating = {
    ...writing,
    mutation: 'createNote',
    params: { ...item, ...bodyParams, internal: flag('Only members see it') },
    prepare: async (input: JsonObject, call: Call) => ({ noteable_id: (await storedItem(call, kind, input)).gid }),
  };
  const byId = async (input: JsonObject, call: Call): Promise<JsonObject> => ({
    id: (await storedNote(call, kind, input)).gid,
  });
  const updating = {
    ...writing,
    mutation: 'updateNote',
    params: { ...ofNote, ...bodyParams },
    replaces: (input: JsonObject, call: Call) => storedNote(call, kind, input),
    prepare: byId,
  };
  const deleting = { kind: 'destructive', mutation: 'destroyNote', params: ofNote, prepare: byId } as const;
  const sameAs = (name: string): { uses: string[] } => ({
    uses: [`${kind.prefix}_${name}`, ...(isEpic ? [] : [`${EPIC.prefix}_discussion_add_note`])],
  });

  return [
    graphql({
      ...named(kind, 'note_list', 'read conversation activity history', 'note_list'),
      ...listing,
      description: `List the comments on ${noun}, oldest thread first, with GitLab's own activity notes (system). A page counts threads.`,
      list: 'notes',
      reshape: ({ id, notes }) => notes.map((note) => ({ ...note, discussion_id: id })),
    }),
    defineAction({
      ...named(kind, 'note_get', 'read', 'note_get'),
      kind: 'read',
      description: `Get one comment on ${noun}.`,
      graphql: { query: threadsField(kind) },
      params: ofNote,
      run: async (input, call) => withoutGid(await storedNote(call, kind, input)),
    }),
    graphql({
      ...named(kind, 'note_create', 'post write leave say', 'note_create'),
      ...creating,
      description: `Add a comment to ${noun}.`,
    }),
    graphql({
      ...named(kind, 'note_update', 'change reword', 'note_update'),
      ...updating,
      description: `Edit a comment on ${noun}.`,
    }),
    graphql({
      ...named(kind, 'note_delete', 'remove', 'note_delete'),
      ...deleting,
      description: `Delete a comment from ${noun}.`,
    }),
    graphql({
      ...ofThread('list', 'list_epic_discussions', 'conversation replies'),
      ...listing,
      description: `List the threads on ${noun}, each with its replies.`,
      list: 'discussions',
    }),
    graphql({
      ...ofThread('add_note', 'add_epic_discussion_note', 'answer respond'),
      ...sameAs('note_create'),
      ...creating,
      knownAs: `${kind.prefix.replace(/^\w+\./, '')}_discussion_reply`,
      description: `Reply in a thread on ${noun}.`,
      params: {
        ...item,
        discussion_id: discussion_id.encoded((id) => globalId('Discussion', id)).sentAs('discussion_id'),
        ...bodyParams,
      },
    }),
    // On other work items the actions on comments do these jobs.
    ...(isEpic
      ? [
          defineAction({
            ...ofThread('get', 'get_epic_discussion', 'read'),
            kind: 'read',
            description: `Get one thread on ${noun}, with its replies.`,
            graphql: { query: threadsField(kind) },
            params: { ...item, discussion_id },
            async run(input, call) {
              const id = input.discussion_id;
              const thread = await findInThreads(
                call,
                kind,
                input,
                `thread ${id}`,
                (each) => String(each.id) === id && each,
              );
              return { ...thread, notes: thread.notes.map(withoutGid) };
            },
          }),
          graphql({
            ...ofThread('create', 'create_epic_discussion', 'open begin'),
            ...sameAs('note_create'),
            ...creating,
            description: `Start a thread on ${noun}.`,
          }),
          graphql({
            ...ofThread('update_note', 'update_epic_discussion_note', 'change reword'),
            ...sameAs('note_update'),
            ...updating,
            description: `Edit a reply in a thread on ${noun}.`,
          }),
          graphql({
            ...ofThread('delete_note', 'delete_epic_discussion_note', 'remove'),
            ...sameAs('note_delete'),
            ...deleting,
            description: `Delete a reply from a thread on ${noun}.`,
          }),
        ]
      : []),
  ];
}
