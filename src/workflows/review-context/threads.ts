import { type Call, type JsonObject, shortenWithMark } from '../../core/action/index.js';
import type { Thread } from '../../actions/entities/note.js';
import type { PagedList } from '../../actions/diff/paged-list.js';
import { isOpen, threadList } from '../../actions/mr_review/read-threads.js';
import type { ResultBudget } from '../result-budget.js';
import { digestOf, type ListPlace } from './cursor.js';

const NOTE_LENGTH = 600;
const LATEST_REPLIES = 3;

/** All from a place on. If an earlier one was deleted the others have moved up, and to go on would skip one. */
export async function readThreadsFrom(call: Call, input: JsonObject, from: ListPlace): Promise<PagedList<Thread>> {
  const list = threadList(call, input, from.position);
  const [first] = await list.all();
  if (from.digest === undefined || from.digest === digestOf(first?.id)) return list;
  call.note('A thread was deleted since the page before, so the threads start again.');
  return readThreadsFrom(call, input, { position: 0 });
}

/** The open threads, while they fit. With `atLeastOne` the first is shown whatever its size. */
export function threadsPage(
  { rows, positions }: PagedList<Thread>,
  { head, budget, atLeastOne }: { head: string; budget: ResultBudget; atLeastOne: boolean },
): { threads: JsonObject[]; next?: ListPlace; leftOut?: number } {
  const threads: JsonObject[] = [];
  for (const [index, thread] of rows.entries()) {
    if (!isOpen(thread)) continue;
    const shown = showThread(thread, head);
    if (!budget.take(shown, atLeastOne && threads.length === 0)) {
      const next = { position: positions[index]!, digest: digestOf(thread.id) };
      return { threads, next, leftOut: rows.slice(index).filter(isOpen).length };
    }
    threads.push(shown);
  }
  return { threads };
}

function showThread(thread: Thread, head: string): JsonObject {
  const [first, ...replies] = (thread.notes ?? []).filter((note) => note.system !== true);
  const kept = [first, ...replies.slice(-LATEST_REPLIES)];
  const bodies = kept.map((note) => note?.body ?? '');
  const position = first?.position;
  const isCut = replies.length > LATEST_REPLIES || bodies.some((body) => body.length > NOTE_LENGTH);
  const suggestions = (thread.notes ?? []).flatMap((note) => note.suggestions ?? []).filter((each) => each.appliable);
  return {
    discussion_id: thread.id,
    file: position?.new_path ?? undefined,
    line: position?.new_line ?? (position?.old_line ? -position.old_line : undefined),
    outdated: (position?.head_sha ?? head) !== head || undefined,
    suggestion_ids: suggestions.length > 0 ? suggestions.map(({ id }) => id) : undefined,
    shortened: isCut ? `mr_review.discussion_get has all ${replies.length + 1} notes in full` : undefined,
    notes: kept.map((note, index) => ({
      author: note?.author?.username,
      body: shortenWithMark(bodies[index] ?? '', NOTE_LENGTH),
    })),
  };
}
