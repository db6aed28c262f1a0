// What a commit of new content would lose of a file.
import { Readable } from 'node:stream';
import { type Call, type JsonObject, quote, unlessMissing } from '../../core/action/index.js';
import { formatBytes, lossOf } from '../overwrite/loss.js';
import { isLfsPointer } from '../transfer/lfs.js';
import { partOf } from '../transfer/part.js';
import { readUpTo } from './read-up-to.js';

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
    return `shrink ${name} from at least ${formatBytes(stored)} to ${formatBytes(content.length)}`;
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
