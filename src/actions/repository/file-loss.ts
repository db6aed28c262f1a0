// What a commit of new content would lose of a file.
import { Readable } from 'node:stream';
import { type Call, type GitLabReply, type JsonObject, path, quote, unlessMissing } from '../../core/action/index.js';
import { bytesIn, lossOf } from '../overwrite/loss.js';
import { expectFile } from '../transfer/download.js';
import { partOf } from '../transfer/part.js';

export interface Replacement {
  readonly project_id: string;
  /** What the commit starts from. */
  readonly ref: string;
  readonly file_path: string;
  readonly content: string;
  readonly encoding?: string;
  /** GitLab's route for one file puts the content into LFS again. Its route for several does so only for new files. */
  readonly keepsLfs: boolean;
}

/** A file beyond this many times the new content, plus the margin, is not read: no reformatting saves so much. */
const MAX_RATIO = 4;
const MARGIN_BYTES = 1024 * 1024;

/** More than one read gives. */
const WINDOW_BYTES = 64 * 1024;

/** Git LFS takes nothing longer for a pointer. */
const MAX_POINTER_BYTES = 1024;

export function isLfsPointer(content: string | Buffer): boolean {
  return (
    content.length < MAX_POINTER_BYTES && content.toString().startsWith('version https://git-lfs.github.com/spec/')
  );
}

const editedIn = (call: Call): Map<string, string> => call.once('edited files', () => new Map<string, string>());

/** Tells the call's steps that `content` was made from the whole stored file, so that it loses nothing unseen. */
export function markAsEdited(call: Call, file_path: string, content: string): void {
  editedIn(call).set(file_path, content);
}

/** In words that follow "It would". */
export async function fileLossOf(call: Call, replacement: Replacement): Promise<string | undefined> {
  if (editedIn(call).get(replacement.file_path) === replacement.content) return undefined;
  const name = quote(replacement.file_path);
  const content = Buffer.from(replacement.content, replacement.encoding === 'base64' ? 'base64' : 'utf8');
  const read = (lfs?: true): Promise<Buffer | number | undefined> =>
    unlessMissing(readUpTo(call, replacement, limitFor(content.length), lfs)).then((file) => file?.content);

  let stored = await read();
  if (stored instanceof Buffer && isLfsPointer(stored)) {
    if (!replacement.keepsLfs)
      return isLfsPointer(content) ? undefined : `take ${name} out of Git LFS, which repository.file_update does not`;
    if (isLfsPointer(content)) return `replace the content of ${name}, which is in Git LFS, with the text of a pointer`;
    stored = await read(true);
  }
  return stored === undefined ? undefined : contentLossOf(name, stored, content);
}

/** `stored` is what `bodyUpTo` gave. */
export async function contentLossOf(
  name: string,
  stored: Buffer | number,
  content: Buffer,
): Promise<string | undefined> {
  if (typeof stored === 'number')
    return `shrink ${name} from at least ${bytesIn(stored)} to ${bytesIn(content.length)}`;
  return lossOf(name, stored.toString(), content.toString(), await cutsIn(stored));
}

/** The file that an update replaces, unless it is far larger than the new content. */
export async function storedFile(call: Call, input: JsonObject): Promise<Buffer | undefined> {
  const replacement = { ...input, ref: input.start_branch ?? input.branch } as Replacement;
  const stored = await unlessMissing(
    readUpTo(call, replacement, limitFor(Buffer.byteLength(replacement.content)), true),
  );
  return typeof stored?.content === 'number' ? undefined : stored?.content;
}

export const limitFor = (newBytes: number): number => MAX_RATIO * newBytes + MARGIN_BYTES;

/** The file, or only its size if that is over the limit. A GET, since GitLab redirects no HEAD to a moved project. */
export async function readUpTo(
  call: Call,
  { project_id, file_path, ref }: Pick<Replacement, 'project_id' | 'file_path' | 'ref'>,
  limit: number,
  lfs?: true,
): Promise<{ content: Buffer | number; headers: GitLabReply<unknown>['headers'] }> {
  const file = path`/projects/${project_id}/repository/files/${file_path}/raw`;
  const reply = await call.gitlab.open({ method: 'GET', reads: true, path: file, query: { ref, lfs } });
  return { content: await bodyUpTo(reply, limit), headers: reply.headers };
}

export async function bodyUpTo(reply: GitLabReply<AsyncIterable<Uint8Array>>, limit: number): Promise<Buffer | number> {
  expectFile(reply);
  const stated = Number(reply.headers['x-gitlab-size'] ?? reply.headers['content-length'] ?? 0);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of reply.body) {
    size += chunk.length;
    if (size > limit || stated > limit) return Math.max(size, stated || 0);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The lines after which repository.file_get stops, when it is followed from the start. */
async function cutsIn(file: Buffer): Promise<Set<number>> {
  const cuts = new Set<number>();
  for (let [byte, line] = [0, 0]; ;) {
    const window = Readable.from([file.subarray(byte, byte + WINDOW_BYTES)]);
    const { cut, lastLine } = await partOf(window, { firstLine: 1, lastLine: Infinity, firstByte: 0 });
    if (!cut || cut.insideLine) return cuts;
    byte += cut.byte;
    cuts.add((line += lastLine));
  }
}
