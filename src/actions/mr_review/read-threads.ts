import { type Call, fillPath, type JsonObject } from '../../core/action/index.js';
import type { Thread } from '../entities/note.js';
import { mergeRequest } from '../families/parents.js';

/** Every thread of a merge request. */
export async function readThreads(call: Call, input: JsonObject): Promise<Thread[]> {
  const threads: Thread[] = [];
  for await (const thread of call.gitlab.all<Thread>(fillPath(`${mergeRequest.path}/discussions`, input)))
    threads.push(thread);
  return threads;
}

export function isOpen(thread: Thread): boolean {
  return (thread.notes ?? []).some((note) => note.resolvable === true && note.resolved !== true);
}
