import { hash } from 'node:crypto';
import { ActionError, quote } from '../../core/action/index.js';

/** The first thread and the first row of the diff that have not been shown. A part that is complete is absent. */
export interface Cursor {
  readonly thread?: ListPlace;
  readonly file?: FilePlace;
}

export interface ListPlace {
  /** In GitLab's list, so that the pages before it need not be read. */
  readonly position: number;
  /** Of what stood there. Anything else shows that the list has changed. */
  readonly digest?: string;
}

export interface FilePlace extends ListPlace {
  readonly row: number;
  /** The position of the last file that the caller named. */
  readonly last?: number;
}

export const START: Cursor = { thread: { position: 0 }, file: { position: 0, row: 0 } };

const HEAD_LENGTH = 8;
const CURSOR = /^(\w*)(?:-t(\d{1,9})\.(\w+))?(?:-f(\d{1,9})\.(\w+)\.(\d{1,9})(?:\.(\d{1,9}))?)?$/;

export function digestOf(...values: unknown[]): string {
  return hash('sha256', JSON.stringify(values)).slice(0, 6);
}

export function writeCursor({ thread, file }: Cursor, head: string): string {
  const part = (mark: string, ...values: (string | number | undefined)[]): string =>
    `-${mark}${values.filter((value) => value !== undefined).join('.')}`;
  return [
    head.slice(0, HEAD_LENGTH),
    thread ? part('t', thread.position, thread.digest) : '',
    file ? part('f', file.position, file.digest, file.row, file.last) : '',
  ].join('');
}

export function readCursor(text: string): Cursor {
  const [, , thread, threadDigest, file, digest, row, last] = CURSOR.exec(text.trim()) ?? [];
  if (!thread && !file)
    throw new ActionError('input', `cursor ${quote(text)} is not a next_cursor. Leave it out to start.`);
  return {
    thread: thread ? { position: Number(thread), digest: threadDigest } : undefined,
    file: file
      ? { position: Number(file), digest, row: Number(row), last: last ? Number(last) : undefined }
      : undefined,
  };
}

export function refuseIfHeadMoved(cursor: string, head: string): void {
  if (CURSOR.exec(cursor.trim())?.[1] === head.slice(0, HEAD_LENGTH)) return;
  throw new ActionError(
    'refused',
    'The head has moved since that cursor, so the diff has changed. Start again without it.',
  );
}
