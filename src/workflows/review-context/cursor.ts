import { hash } from 'node:crypto';
import { ActionError, quote } from '../../core/action/index.js';
import type { Thread } from '../../actions/entities/note.js';

/** The first thread and the first row of the diff that have not been shown. A part that is complete is absent. */
export interface Cursor {
  readonly thread?: number;
  /** See `digestOf`. */
  readonly passed?: string;
  readonly diff?: { readonly file: number; readonly row: number };
}

export const START: Cursor = { thread: 0, diff: { file: 0, row: 0 } };

const HEAD_LENGTH = 8;

/** Of the first threads. If one of them is deleted, the others move up, and a position would skip one. */
export function digestOf(threads: readonly Thread[], count: number): string {
  return hash('sha256', JSON.stringify(threads.slice(0, count).map(({ id }) => id))).slice(0, 4);
}

export function writeCursor({ thread, passed, diff }: Cursor, head: string): string {
  return `${head.slice(0, HEAD_LENGTH)}${thread === undefined ? '' : `-t${thread}.${passed}`}${diff ? `-f${diff.file}.${diff.row}` : ''}`;
}

export function readCursor(text: string, head: string): Cursor {
  const [, start = '', thread, passed, file, row] =
    /^(\w*)(?:-t(\d+)\.(\w+))?(?:-f(\d+)\.(\d+))?$/.exec(text.trim()) ?? [];
  if (!thread && !file)
    throw new ActionError('input', `cursor ${quote(text)} is not a next_cursor. Leave it out to start.`);
  if (start !== head.slice(0, HEAD_LENGTH))
    throw new ActionError(
      'refused',
      'The head has moved since that cursor, so the diff has changed. Start again without it.',
    );
  return {
    thread: thread ? Number(thread) : undefined,
    passed,
    diff: file ? { file: Number(file), row: Number(row) } : undefined,
  };
}
