/** Comments and threads, on issues and merge requests. */
import { typeOf } from '../activity.js';
import { discard } from '../collection.js';
import { isValidPosition } from '../diffs.js';
import { ISSUABLES } from '../issuables.js';
import type { Json } from '../json.js';
import { byId, projectOf } from '../lookup.js';
import { page } from '../paging.js';
import type { IssuableRecord, NoteRecord, ThreadRecord } from '../records.js';
import type { Reply } from '../reply.js';
import {
  badParameter,
  created,
  flag,
  found,
  given,
  NO_CONTENT,
  now,
  ok,
  oneOf,
  refuse,
  route,
  type RouteCall,
  text,
} from '../route.js';
import { suggestionsIn } from '../suggestions.js';
import { addNote, addReply, cleanBody, notesOf, removeNote, resolveNotes, reviewFor, threadsOf } from '../threads.js';

export const showNote = (call: RouteCall, row: IssuableRecord, note: NoteRecord): Json => ({
  type: note.position ? 'DiffNote' : note.resolvable ? 'DiscussionNote' : null,
  ...{ updated_at: note.created_at, resolvable: false, internal: false },
  ...{ project_id: row.project_id, noteable_type: typeOf(row), noteable_id: row.id, noteable_iid: row.iid },
  ...(note.position !== undefined && { suggestions: suggestionsIn(projectOf(call), row, note) }),
  ...note,
  applied_suggestions: undefined,
  discussion_id: undefined,
});

const showThread = (call: RouteCall, row: IssuableRecord, { id, notes }: ThreadRecord): Json => ({
  id,
  individual_note: notes.length === 1 && !notes[0]?.resolvable,
  notes: notes.map((note) => showNote(call, row, note)),
});

export function positionIn(call: RouteCall): Json | undefined {
  const position = call.params.position as Json | undefined;
  const missing = ['base_sha', 'start_sha', 'head_sha', 'position_type'].find((name) => position && !position[name]);
  return missing ? badParameter(`position[${missing}] is missing`) : position;
}

/** Gives nothing for a position that is not in the diff. */
export function startThread(
  call: RouteCall,
  row: IssuableRecord,
  body: string,
  position?: Json,
): ThreadRecord | undefined {
  if (position && !isValidPosition(reviewFor(projectOf(call), row).files, row.diff_refs as Json, position))
    return undefined;
  return addNote(call, row, body, { resolvable: true, resolved: false, ...(position && { position }) });
}

export const threadOf = (call: RouteCall, row: IssuableRecord, id = call.at.thread): ThreadRecord =>
  found(
    threadsOf(projectOf(call), row).find((thread) => thread.id === id),
    'Discussion',
  );

/** The one quick action that a REST note runs here, since no route does its work. */
function requestChanges(call: RouteCall, row: IssuableRecord): Reply {
  const review = reviewFor(projectOf(call), row);
  if (row.reviewers?.some(({ id }) => id === call.user.id)) {
    review.verdicts = { ...review.verdicts, [call.user.id]: 'requested_changes' };
    discard(review.approvers, call.user.id);
  }
  return { status: 202, json: { commands_changes: {}, summary: ['Changes requested to the current merge request.'] } };
}

const bodyIn = (call: RouteCall): string => text(call, 'body') ?? '';

export const notes = ISSUABLES.flatMap(([at, find]) => {
  const noteOf = (call: RouteCall): NoteRecord =>
    byId(
      call.at.thread ? threadOf(call, find(call)).notes : notesOf(projectOf(call), find(call)),
      call.at.note,
      'Note',
    );

  function update(call: RouteCall): Reply {
    const note = noteOf(call);
    if (note.system || (call.params.body === undefined && !note.resolvable)) refuse(403, '403 Forbidden');
    if (call.params.body === undefined) resolveNotes(call, [note], flag(call, 'resolved'));
    else Object.assign(note, { body: cleanBody(bodyIn(call)), updated_at: now() });
    return ok(showNote(call, find(call), note));
  }

  return [
    route(`GET ${at}/notes`, 'activity_filter order_by sort page per_page', (call) => {
      const row = find(call);
      const filter = oneOf(call, 'activity_filter', ['all_notes', 'only_comments', 'only_activity']) ?? 'all_notes';
      const all = notesOf(projectOf(call), row);
      const rows = all.filter(
        ({ system }) => filter === 'all_notes' || Boolean(system) === (filter === 'only_activity'),
      );
      if (oneOf(call, 'sort', ['asc', 'desc']) !== 'asc') rows.reverse();
      return page(call, rows, (note) => showNote(call, row, note));
    }),

    route(`POST ${at}/notes`, 'body* internal', (call) => {
      if (bodyIn(call) === '/request_changes') return requestChanges(call, find(call));
      const { notes } = addNote(call, find(call), bodyIn(call), { resolvable: false, ...given(call, 'internal') });
      return created(showNote(call, find(call), notes[0] as NoteRecord));
    }),

    route(`GET ${at}/discussions`, 'page per_page', (call) => {
      const row = find(call);
      return page(call, threadsOf(projectOf(call), row), (thread) => showThread(call, row, thread));
    }),

    route(`GET ${at}/discussions/:thread`, '', (call) => ok(showThread(call, find(call), threadOf(call, find(call))))),

    route(`POST ${at}/discussions`, at.includes('/issues/') ? 'body*' : 'body* position', (call) => {
      const thread =
        startThread(call, find(call), bodyIn(call), positionIn(call)) ??
        refuse(400, '400 Bad request - Note {:line_code=>["can\'t be blank", "must be a valid line code"]}');
      return created(showThread(call, find(call), thread));
    }),

    route(`PUT ${at}/discussions/:thread`, 'resolved*', (call) => {
      const thread = threadOf(call, find(call));
      if (!thread.notes[0]?.resolvable) refuse(403, '403 Forbidden');
      resolveNotes(call, thread.notes, flag(call, 'resolved'));
      return ok(showThread(call, find(call), thread));
    }),

    route(`POST ${at}/discussions/:thread/notes`, 'body*', (call) => {
      const row = find(call);
      return created(showNote(call, row, addReply(call, row, threadOf(call, row), bodyIn(call))));
    }),

    route(`PUT ${at}/notes/:note`, 'body*', update),
    route(`PUT ${at}/discussions/:thread/notes/:note`, 'body resolved', update),

    ...[`${at}/notes/:note`, `${at}/discussions/:thread/notes/:note`].flatMap((path) => [
      route(`GET ${path}`, '', (call) => ok(showNote(call, find(call), noteOf(call)))),
      route(`DELETE ${path}`, '', (call) => {
        removeNote(projectOf(call), find(call), noteOf(call));
        return NO_CONTENT;
      }),
    ]),
  ];
});
