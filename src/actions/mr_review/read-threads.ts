import { type Call, collect, fillPath, type JsonObject } from '../../core/action/index.js';
import type { Thread } from '../entities/note.js';
import { mergeRequest } from '../families/parents.js';

/** Every thread of a merge request. */
export function readThreads(call: Call, input: JsonObject): Promise<Thread[]> {
  return collect(call.gitlab.all<Thread>(fillPath(`${mergeRequest.path}/discussions`, input)));
}

export function isOpen(thread: Thread): boolean {
  return (thread.notes ?? []).some((note) => note.resolvable === true && note.resolved !== true);
}
