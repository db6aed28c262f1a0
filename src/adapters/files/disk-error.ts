import { ActionError } from '../../core/common/errors.js';
import { shorten } from '../../core/common/text.js';

const NO_PERMISSION = "the server's user has no permission. Change the permissions or choose another path";
const NOT_A_FOLDER = 'a part of that path is not a folder. Check the path';

const CAUSES: Record<string, string> = {
  ENOENT: 'it does not exist. Check the path',
  ENOTDIR: NOT_A_FOLDER,
  EEXIST: NOT_A_FOLDER,
  EACCES: NO_PERMISSION,
  EPERM: NO_PERMISSION,
  EROFS: 'the disk is read-only. Choose another path',
  ENOSPC: 'the disk is full. Free some space or choose another path',
  EDQUOT: 'the disk quota is used up. Free some space or choose another path',
  EFBIG: 'the disk takes no file that large. Choose another path',
  ELOOP: 'its links lead in a circle, or it has become a link. Check the path',
  ENAMETOOLONG: 'the name is too long. Choose a shorter one',
};

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function quotePath(path: string): string {
  return JSON.stringify(shorten(path, 300));
}

/** Words a failed system call. Any other error stays as it is. */
export function diskError(verb: 'read' | 'write', path: string, error: unknown): unknown {
  const { syscall, code = '' } = (error ?? {}) as NodeJS.ErrnoException;
  if (!syscall) return error;
  const cause = CAUSES[code] ?? `the disk reported ${code}. Check the disk and try again`;
  return new ActionError('failed', `Cannot ${verb} ${quotePath(path)}: ${cause}.`);
}

export async function orReadError<Value>(path: string, work: Promise<Value>): Promise<Value> {
  try {
    return await work;
  } catch (error) {
    throw diskError('read', path, error);
  }
}
