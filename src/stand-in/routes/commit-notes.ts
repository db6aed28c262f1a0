/** Comments on commits, which GitLab shows both as a flat list and as threads. */
import { shaOf } from '../git.js';
import type { Json } from '../json.js';
import { rowsOf, projectOf, showUser } from '../lookup.js';
import { page } from '../paging.js';
import type { NoteRecord, ThreadRecord } from '../records.js';
import { created, found, now, ok, route, type RouteCall, text } from '../route.js';
import { cleanBody } from '../threads.js';
import { commitAt } from './history.js';

const AT = '/projects/:id/repository/commits/:sha';

const threadsOn = (call: RouteCall): ThreadRecord[] =>
  rowsOf(call.state, projectOf(call), `threads on ${commitAt(call).name}`);
const threadOn = (call: RouteCall): ThreadRecord =>
  found(
    threadsOn(call).find(({ id }) => id === call.at.thread),
    'Discussion',
  );

const newNote = (call: RouteCall, body = '', position?: unknown): NoteRecord => ({
  ...{ id: ++call.state.lastId, body: cleanBody(body), author: showUser(call), created_at: now() },
  ...{ system: false, noteable_type: 'Commit', position },
});

function start(call: RouteCall, note: NoteRecord): ThreadRecord {
  const thread = { id: shaOf(String(note.id)), notes: [note] };
  threadsOn(call).push(thread);
  return thread;
}

function showComment({ body, author, created_at, position }: NoteRecord): Json {
  const { new_path, new_line, old_line } = (position ?? {}) as Json;
  const place = new_path ? { path: new_path, line: new_line ?? old_line, line_type: new_line ? 'new' : 'old' } : {};
  return { note: body, author, created_at, ...place };
}

export const commitNotes = [
  route(`GET ${AT}/comments`, 'page per_page', (call) =>
    page(
      call,
      threadsOn(call).flatMap(({ notes }) => notes),
      showComment,
    ),
  ),

  route(`POST ${AT}/comments`, 'note* path line line_type', (call) => {
    const { path, line, line_type } = call.params;
    const position = path ? { new_path: path, [line_type === 'old' ? 'old_line' : 'new_line']: line } : undefined;
    const note = newNote(call, text(call, 'note'), position);
    start(call, note);
    return created(showComment(note));
  }),

  route(`GET ${AT}/discussions`, 'page per_page', (call) => page(call, threadsOn(call))),

  route(`GET ${AT}/discussions/:thread`, '', (call) => ok(threadOn(call))),

  route(`POST ${AT}/discussions`, 'body* position', (call) =>
    created(start(call, newNote(call, text(call, 'body'), call.params.position))),
  ),

  route(`POST ${AT}/discussions/:thread/notes`, 'body*', (call) => {
    const { notes } = threadOn(call);
    notes.push(newNote(call, text(call, 'body'), notes[0]?.position));
    return created(notes.at(-1));
  }),
];
