import type { RequestId } from '@modelcontextprotocol/server';
import { GatheredBytes } from '../load/gathered-bytes.js';

const NEWLINE = 0x0a;
const OPENING_BRACE = 0x7b;

/** How much of each end of an oversized line is kept, to find its id. */
const END_BYTES = 256;

export interface Line {
  /** Of an oversized line, only its ends. */
  readonly bytes: Buffer;
  readonly isOversized: boolean;
}

/** Cuts a stream's chunks into the lines that are not blank. */
export class LineSplitter {
  private gathered = new GatheredBytes();
  private ends?: Buffer;

  constructor(private readonly maxBytes: number) {}

  /** The lines that this chunk completes. */
  split(chunk: Buffer): Line[] {
    const lines: Line[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      if (end > start) this.add(chunk.subarray(start, end));
      const line = this.finish();
      if (line) lines.push(line);
      start = end + 1;
    }
    if (start < chunk.length) this.add(chunk.subarray(start));
    return lines;
  }

  /** The line so far, for a stream that ends without a line break. */
  finish(): Line | undefined {
    const { ends, gathered } = this;
    if (!ends && gathered.length === 0) return undefined;
    this.gathered = new GatheredBytes();
    this.ends = undefined;
    if (ends) return { bytes: ends, isOversized: true };
    const { bytes } = gathered;
    const isBlank = bytes[0] !== OPENING_BRACE && bytes.length < END_BYTES && bytes.toString().trim() === '';
    return isBlank ? undefined : { bytes, isOversized: false };
  }

  private add(piece: Buffer): void {
    if (!this.ends && this.gathered.length + piece.length <= this.maxBytes) return this.gathered.add(piece);
    this.ends = endsOf(Buffer.concat([this.ends ?? this.gathered.bytes, piece]));
    this.gathered = new GatheredBytes();
  }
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
