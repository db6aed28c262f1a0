// Reads the files that the edits start from.
import pLimit from 'p-limit';
import { readUpTo } from '../../actions/repository/read-up-to.js';
import { isLfsPointer } from '../../actions/transfer/lfs.js';
import { ActionError, type Call, hasStatus, quote } from '../../core/action/index.js';
import type { FileEdit } from './edits.js';
import { MAX_FILE_BYTES, MAX_FILE_MB, refusal } from '../../actions/edit/replace.js';

const READS_AT_ONCE = 4;
const MAX_COMMIT_MB = 50;

export interface FileAtRef {
  readonly path: string;
  readonly lastCommitId: string;
  /** Absent for a file that is only moved or deleted, which may be of any size. */
  readonly content?: Buffer;
}

export function expectCommitSize(bytes: number): void {
  if (bytes > MAX_COMMIT_MB * 1024 * 1024)
    throw refusal(`The files to edit hold over ${MAX_COMMIT_MB} MB together. Split the edits among several commits.`);
}

/** The paths of the stored files that the edits touch, each with whether its content is edited. */
export function pathsToRead(edits: readonly FileEdit[]): Map<string, boolean> {
  const paths = new Map<string, boolean>();
  // By present path, the stored one; `undefined` for a file that the edits create.
  const origins = new Map<string, string | undefined>();
  for (const edit of edits) {
    const from = edit.action === 'move' ? edit.previous_path : edit.file_path;
    const origin = edit.action === 'create' ? undefined : origins.has(from) ? origins.get(from) : from;
    origins.set(edit.file_path, origin);
    if (origin !== undefined) paths.set(origin, paths.get(origin) === true || edit.action === 'update');
  }
  return paths;
}

export async function readStoredFiles(
  call: Call,
  project_id: string,
  branch: string,
  paths: ReadonlyMap<string, boolean>,
  onRead: (count: number) => Promise<void>,
): Promise<FileAtRef[]> {
  const limit = pLimit(READS_AT_ONCE);
  let [count, bytes] = [0, 0];
  return Promise.all(
    [...paths].map(([path, isEdited]) =>
      limit(async () => {
        const file = await readStoredFile(call, project_id, branch, path, isEdited);
        expectCommitSize((bytes += file.content?.length ?? 0));
        await onRead(++count);
        return file;
      }),
    ),
  ).finally(() => limit.clearQueue());
}

async function readStoredFile(
  call: Call,
  project_id: string,
  branch: string,
  path: string,
  isEdited: boolean,
): Promise<FileAtRef> {
  // By its short name, GitLab would read a tag of the same name.
  const place = { project_id, file_path: path, ref: `refs/heads/${branch}` };
  const { content, headers } = await readUpTo(call, place, isEdited ? MAX_FILE_BYTES : 0).catch((error: unknown) => {
    if (!hasStatus(error, 404)) throw error;
    const advice = 'A new branch needs start_branch, and a new file action "create".';
    const reason = `Nothing was written. ${quote(path)} was not found on the branch ${quote(branch)}. ${advice}`;
    throw new ActionError(error.kind, `${reason}\n${error.message}`);
  });
  const lastCommitId = headers['x-gitlab-last-commit-id'];
  if (!lastCommitId)
    throw refusal(`GitLab did not name the last commit of ${quote(path)}, so a concurrent change could be lost.`);
  const file = { path, lastCommitId };
  if (!isEdited) return file;
  if (typeof content === 'number') throw refusal(`${quote(path)} is over ${MAX_FILE_MB} MB, too large to edit here.`);
  if (isLfsPointer(content))
    throw refusal(`${quote(path)} is in Git LFS. Replace its whole content with repository.file_update.`);
  return { ...file, content };
}
