/** The notes of issues and merge requests, as threads. */
import { addTodo, logEvent, settleTodos, typeOf } from './activity.js';
import { shaOf } from './git.js';
import type { Json } from './json.js';
import { findUser, projectOf, showUser } from './lookup.js';
import type { IssuableRecord, IssueTies, NoteRecord, Review, ThreadRecord } from './records.js';
import { now, refuse, type RouteCall } from './route.js';
import type { ProjectRecord } from './state.js';

export const tiesOf = (project: ProjectRecord, { iid }: IssuableRecord): IssueTies =>
  (project.issueTies[iid] ??= { notes: [], links: {}, mentionedBy: [], closedBy: [] });

export const reviewFor = (project: ProjectRecord, { iid }: IssuableRecord): Review =>
  (project.reviews[iid] ??= { files: [], pushed_at: now(), discussions: [], drafts: [], approvers: [] });

export const reviewerState = ({ approvers, verdicts }: Review, userId: number): string =>
  approvers.includes(userId) ? 'approved' : (verdicts?.[userId] ?? 'unreviewed');

/** Oldest first. */
export function threadsOf(project: ProjectRecord, row: IssuableRecord): ThreadRecord[] {
  if (typeOf(row) === 'MergeRequest') return reviewFor(project, row).discussions;
  const threads = new Map<string, NoteRecord[]>();
  for (const note of tiesOf(project, row).notes.toReversed()) {
    const id = note.discussion_id ?? shaOf(String(note.id));
    threads.set(id, [...(threads.get(id) ?? []), note]);
  }
  return [...threads].map(([id, notes]) => ({ id, notes }));
}

/** Oldest first. */
export function notesOf(project: ProjectRecord, row: IssuableRecord): NoteRecord[] {
  if (typeOf(row) === 'Issue') return tiesOf(project, row).notes.toReversed();
  return threadsOf(project, row)
    .flatMap(({ notes }) => notes)
    .sort((a, b) => Date.parse(a.created_at ?? '') - Date.parse(b.created_at ?? ''));
}

export const isUnresolved = ({ notes }: ThreadRecord): boolean =>
  notes.some(({ resolvable, resolved }) => resolvable && !resolved);

export const cleanBody = (body: string): string =>
  body.replaceAll('\r', '').trimEnd() || refuse(400, '400 Bad request - Note {:note=>["can\'t be blank"]}');

/** Starts a thread, or replies in one. Only a thread can be resolved: a plain note blocks no merge. */
export function addNote(
  call: RouteCall,
  row: IssuableRecord,
  body: string,
  more: Json,
  thread?: ThreadRecord,
): ThreadRecord {
  const project = projectOf(call);
  const about = { id: ++call.state.lastId, body: cleanBody(body), author: showUser(call), created_at: now() };
  const note: NoteRecord = { ...about, system: false, ...more };
  const target = thread ?? { id: shaOf(String(note.id)), notes: [] };
  target.notes.push(note);
  if (typeOf(row) === 'Issue') tiesOf(project, row).notes.unshift(Object.assign(note, { discussion_id: target.id }));
  else if (!thread) reviewFor(project, row).discussions.push(target);

  row.updated_at = now();
  const place = { noteable_type: typeOf(row), noteable_iid: row.iid };
  logEvent(call, 'commented on', { target_type: 'Note', target_iid: note.id, target_title: row.title, note: place });
  settleTodos(call, row);
  for (const username of new Set(body.match(/(?<=\B@)[\w-]+/g))) {
    const user = findUser(call.state, username);
    if (user && user !== call.user) addTodo(call, user.id, 'mentioned', row, note.body);
  }
  return target;
}

/** A reply takes its thread's position and state, and turns a plain note into a thread. */
export function addReply(call: RouteCall, row: IssuableRecord, thread: ThreadRecord, body: string): NoteRecord {
  const [first] = thread.notes as [NoteRecord];
  if (first.system) refuse(400, '400 Bad request - Replies to system notes are not allowed.');
  const state = { resolvable: true, resolved: first.resolved === true };
  addNote(call, row, body, { ...state, position: first.position }, thread);
  Object.assign(first, state);
  return thread.notes.at(-1) as NoteRecord;
}

export function resolveNotes(call: RouteCall, notes: NoteRecord[], resolved: boolean): void {
  const by = { resolved_by: resolved ? showUser(call) : null, resolved_at: resolved ? now() : null };
  for (const note of notes) Object.assign(note, { resolved, ...by });
}

export function removeNote(project: ProjectRecord, row: IssuableRecord, note: NoteRecord): void {
  const without = (notes: NoteRecord[]): NoteRecord[] => notes.filter((each) => each !== note);
  if (typeOf(row) === 'Issue') return void (tiesOf(project, row).notes = without(tiesOf(project, row).notes));
  const review = reviewFor(project, row);
  for (const thread of review.discussions) thread.notes = without(thread.notes);
  review.discussions = review.discussions.filter(({ notes }) => notes.length > 0);
}
