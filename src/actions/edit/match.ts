// Finds and replaces text in bytes, so that all outside a match stays as it is, whatever its encoding.
export const LF = 0x0a;
const CR = 0x0d;

export interface TextMatch {
  readonly start: number;
  readonly end: number;
}

export interface Splice extends TextMatch {
  readonly bytes: Buffer;
}

/** Text with a `\r` spells its line ends out. In any other, `\n` stands for the file's own. */
const isExact = (oldText: string): boolean => oldText.includes('\r');

/** Every match, overlapping ones too. Knuth-Morris-Pratt, since `indexOf` is quadratic on repetitive text. */
export function* matchesIn(content: Buffer, oldText: string): Generator<TextMatch> {
  const wanted = Buffer.from(oldText);
  const borders = new Int32Array(wanted.length);
  const extend = (length: number, byte: number | undefined): number => {
    while (length > 0 && wanted[length] !== byte) length = borders[length - 1]!;
    return wanted[length] === byte ? length + 1 : 0;
  };
  for (let at = 1; at < wanted.length; at++) borders[at] = extend(borders[at - 1]!, wanted[at]);

  const joinsCrLf = !isExact(oldText);
  // Where each of the last characters began, as a ring. A CRLF is one character.
  const starts = new Int32Array(wanted.length);
  for (let at = 0, seen = 0, length = 0; at < content.length; at++) {
    starts[seen++ % wanted.length] = at;
    if (joinsCrLf && content[at] === CR && content[at + 1] === LF) at++;
    length = extend(length, content[at]);
    if (length === wanted.length) yield { start: starts[seen % wanted.length]!, end: at + 1 };
  }
}

/** What replaces each match, but for one that overlaps the one before. New lines end as the match's first line does. */
export function* splicesIn(content: Buffer, oldText: string, newText: string): Generator<Splice> {
  const asGiven = Buffer.from(newText);
  const withCrLf = isExact(oldText) ? asGiven : Buffer.from(newText.replace(/\r?\n/g, '\r\n'));
  const lastLineEnd = content.lastIndexOf(LF);
  let [done, lineEnd] = [0, -1];
  for (const { start, end } of matchesIn(content, oldText)) {
    if (start < done) continue;
    if (lineEnd < start) lineEnd = start > lastLineEnd ? lastLineEnd : content.indexOf(LF, start);
    done = end;
    yield { start, end, bytes: content[lineEnd - 1] === CR ? withCrLf : asGiven };
  }
}

export function sizeAfter(content: Buffer, splices: readonly Splice[]): number {
  return splices.reduce((size, { start, end, bytes }) => size + bytes.length - (end - start), content.length);
}

export function spliced(content: Buffer, splices: readonly Splice[]): Buffer {
  const result = Buffer.alloc(sizeAfter(content, splices));
  let [read, written] = [0, 0];
  for (const { start, end, bytes } of splices) {
    written += content.copy(result, written, read, start);
    written += bytes.copy(result, written);
    read = end;
  }
  content.copy(result, written, read);
  return result;
}

/** Up to `count` items, without making the rest. */
export function firstOf<Item>(items: Iterable<Item>, count: number): Item[] {
  const first: Item[] = [];
  for (const item of items) if (first.push(item) === count) break;
  return first;
}
