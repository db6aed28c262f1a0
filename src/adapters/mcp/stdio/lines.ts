import type { RequestId } from '@modelcontextprotocol/server';
import { GatheredBytes } from '../load/gathered-bytes.js';

const NEWLINE = 0x0a;

/** How much of each end of an oversized line is kept, to find its id. */
const END_BYTES = 256;

export interface Line {
  /** Of an oversized line, only its ends. */
  readonly bytes: Buffer;
  readonly isOversized: boolean;
}

/** The lines of a stream that are not blank. It reads no further than the line that was asked for. */
export async function* linesOf(input: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Line> {
  let gathered = new GatheredBytes();
  let ends: Buffer | undefined;
  const add = (piece: Buffer): void => {
    if (!ends && gathered.length + piece.length <= maxBytes) return gathered.add(piece);
    ends = endsOf(Buffer.concat([ends ?? gathered.bytes, piece]));
    gathered = new GatheredBytes();
  };
  const finish = (): Line[] => {
    const line = { bytes: ends ?? gathered.bytes, isOversized: ends !== undefined };
    [gathered, ends] = [new GatheredBytes(), undefined];
    return line.bytes.length < END_BYTES && !line.isOversized && line.bytes.toString().trim() === '' ? [] : [line];
  };
  for await (const chunk of input) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      if (end > start) add(chunk.subarray(start, end));
      if (ends || gathered.length > 0) yield* finish();
      start = end + 1;
    }
    if (start < chunk.length) add(chunk.subarray(start));
  }
  yield* finish();
}

function endsOf(line: Buffer): Buffer {
  return Buffer.concat([line.subarray(0, END_BYTES), line.subarray(-END_BYTES)]);
}

/** Clients write the id before `params` or last of all. Without it, the caller would wait for its timeout. */
export function idAtEitherEnd(line: Buffer): RequestId | undefined {
  const ends = endsOf(line).toString();
  const id = /"id"\s*:\s*(\d+|"[\w.:-]*")/;
  const found =
    new RegExp(`^\\s*\\{[^{]*?${id.source}`).exec(ends) ?? new RegExp(`${id.source}[^{}]*\\}\\s*$`).exec(ends);
  return found?.[1]?.startsWith('"') ? found[1].slice(1, -1) : found ? Number(found[1]) : undefined;
}
