import { type Call, fillPath, type JsonObject } from '../../core/action/index.js';
import { PagedList } from '../diff/paged-list.js';
import type { Thread } from '../entities/note.js';
import { mergeRequest } from '../families/parents.js';

/** Every thread of a merge request. */
export async function readThreads(call: Call, input: JsonObject): Promise<Thread[]> {
  return threadList(call, input).all();
}

export function threadList(call: Call, input: JsonObject, start = 0): PagedList<Thread> {
  return new PagedList(call.gitlab, { path: fillPath(`${mergeRequest.path}/discussions`, input), perPage: 100 }, start);
}

export function isOpen(thread: Thread): boolean {
  return (thread.notes ?? []).some((note) => note.resolvable === true && note.resolved !== true);
}
