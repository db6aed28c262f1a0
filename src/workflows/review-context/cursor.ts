import { ActionError, quote } from '../../core/action/index.js';

/** The first thread and the first row of the diff that have not been shown. A part that is complete is absent. */
export interface Cursor {
  readonly thread?: number;
  readonly diff?: { readonly file: number; readonly row: number };
}

export const START: Cursor = { thread: 0, diff: { file: 0, row: 0 } };

const HEAD_LENGTH = 8;

export function writeCursor({ thread, diff }: Cursor, head: string): string {
  return `${head.slice(0, HEAD_LENGTH)}${thread === undefined ? '' : `-t${thread}`}${diff ? `-f${diff.file}.${diff.row}` : ''}`;
}

export function readCursor(text: string, head: string): Cursor {
  const [, start = '', thread, file, row] = /^(\w*)(?:-t(\d+))?(?:-f(\d+)\.(\d+))?$/.exec(text.trim()) ?? [];
  if (!thread && !file)
    throw new ActionError('input', `cursor ${quote(text)} is not a next_cursor. Leave it out to start.`);
  if (start !== head.slice(0, HEAD_LENGTH))
    throw new ActionError(
      'refused',
      'The head has moved since that cursor, so the diff has changed. Start again without it.',
    );
  return {
    thread: thread ? Number(thread) : undefined,
    diff: file ? { file: Number(file), row: Number(row) } : undefined,
  };
}
