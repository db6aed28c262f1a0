import { ActionError } from '../../core/action/index.js';

const POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(?:.*\r?\n)*?oid sha256:[\da-f]{64}\r?\n/;

/** Git LFS takes nothing longer for a pointer. */
const MAX_POINTER_BYTES = 1024;

/** By its first line alone, so that a damaged pointer is not edited as text either. */
export function isLfsPointer(content: string | Buffer): boolean {
  return (
    content.length < MAX_POINTER_BYTES && content.toString().startsWith('version https://git-lfs.github.com/spec/')
  );
}

/** Git holds a short pointer in place of each file in LFS. It must not pass for the file. */
export function refuseLfsPointer(content: Buffer): void {
  if (!POINTER.test(content.toString())) return;
  throw new ActionError(
    'failed',
    'GitLab gave a Git LFS pointer in place of the file, so nothing was saved. Only repository.file_download gives the file, by its path, and only while LFS is on in the project. To save the pointer, pass lfs: false.',
  );
}
