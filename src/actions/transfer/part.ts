// Takes some lines out of a stream of any length, and holds no more than those.
import { isUtf8 } from 'node:buffer';
import { StringDecoder } from 'node:string_decoder';
import { fits, sizeOf } from '../../core/action/index.js';

interface LineRange {
  readonly firstLine: number;
  readonly lastLine: number;
  readonly firstByte: number;
}

export interface FilePart {
  readonly bytes: Buffer;
  /** UTF-8 without NUL. Only text is cut to fit; other bytes stop just past the limit. */
  readonly isText: boolean;
  readonly firstLine: number;
  readonly lastLine: number;
  /** Where the rest starts, if less than was wanted fits in a result. */
  readonly cut?: { readonly byte: number; readonly insideLine: boolean };
  /** Known only if the stream was read to its end. */
  readonly total?: { readonly bytes: number; readonly lines: number };
}

/** As `sizeOf` counts. Under the cap on results, so that the cap never cuts where the line numbers say not. */
const MAX_PART_BYTES = 28_000;

/** How far past the part it is worth reading, to tell how many lines the file has. */
const LOOK_AHEAD_BYTES = 1024 * 1024;

const NEWLINE = 0x0a;

export async function partOf(chunks: AsyncIterable<Uint8Array>, wanted: LineRange): Promise<FilePart> {
  const kept = Buffer.alloc(MAX_PART_BYTES + 1);
  let length = 0;
  let start: { line: number; byte: number } | undefined;
  let position = 0;
  let line = 1;
  let lines = 0;
  let isWhole = true;

  for await (const chunk of chunks) {
    for (let from = 0, to; from < chunk.length; from = to) {
      to = chunk.indexOf(NEWLINE, from) + 1 || chunk.length;
      const begin = Math.max(from, wanted.firstByte - position);
      if (line >= wanted.firstLine && begin < to) {
        start ??= { line, byte: position + begin };
        if (line <= wanted.lastLine && length < kept.length) {
          const piece = chunk.subarray(begin, Math.min(to, begin + kept.length - length));
          kept.set(piece, length);
          length += piece.length;
        }
      }
      lines = line;
      if (chunk[to - 1] === NEWLINE) line++;
    }
    position += chunk.length;
    isWhole = !start || position - start.byte < LOOK_AHEAD_BYTES;
    if (!isWhole) break;
  }

  const { line: firstLine, byte } = start ?? { line: 1, byte: 0 };
  const found = kept.subarray(0, length);
  // A full buffer may end inside a character.
  const ends = length === kept.length ? [length, -1, -2, -3] : [length];
  const isText = !found.includes(0) && ends.some((end) => isUtf8(found.subarray(0, end)));
  const bytes = isText ? fitted(found) : found;
  return {
    bytes,
    isText,
    firstLine,
    lastLine: firstLine + bytes.subarray(0, -1).filter((each) => each === NEWLINE).length,
    ...(bytes.length < length && { cut: { byte: byte + bytes.length, insideLine: bytes.at(-1) !== NEWLINE } }),
    ...(isWhole && { total: { bytes: position, lines } }),
  };
}

/** Whole lines if there is one that fits, and else whole characters. */
function fitted(bytes: Buffer): Buffer {
  const text = bytes.toString();
  if (fits(text, MAX_PART_BYTES)) return bytes;
  const head = bytes.subarray(0, Math.floor((bytes.length * MAX_PART_BYTES) / sizeOf(text)));
  const end = head.lastIndexOf(NEWLINE) + 1 || Buffer.byteLength(new StringDecoder().write(head));
  return fitted(head.subarray(0, end));
}
