// The few lines of a file that a result or an error shows.
import { shorten } from '../../core/action/index.js';
import { LF, type TextMatch, type Splice } from './match.js';

const MAX_LINES = 12;

/** Of a longer line, only the part around the match is shown. */
const MARGIN_BYTES = 100;
const MAX_LINE_LENGTH = 300;

const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/));

function lineAt(content: Buffer, offset: number): number {
  let line = 1;
  for (let at = 0; at < offset; at++) if (content[at] === LF) line++;
  return line;
}

function shown(lines: readonly string[], prefix: (index: number) => string): string[] {
  const first = lines.slice(0, MAX_LINES).map((line, index) => prefix(index) + shorten(line, MAX_LINE_LENGTH));
  return lines.length > MAX_LINES ? [...first, `(${lines.length - MAX_LINES} more lines)`] : first;
}

/** The rest of the match's first line, and of its last. */
function around(content: Buffer, { start, end }: TextMatch): [string, string] {
  const from = content.subarray(0, start).lastIndexOf(LF) + 1;
  const to = content.indexOf(LF, end) + 1 || content.length;
  return [
    (start - from > MARGIN_BYTES ? '…' : '') + content.toString('utf8', Math.max(from, start - MARGIN_BYTES), start),
    content.toString('utf8', end, Math.min(to, end + MARGIN_BYTES)) + (to - end > MARGIN_BYTES ? '…' : ''),
  ];
}

/** The lines that a splice changes, numbered as in `content`. */
export function hunkOf(content: Buffer, splice: Splice): string {
  const [head, tail] = around(content, splice);
  const removed = linesOf(head + content.toString('utf8', splice.start, splice.end) + tail);
  const added = linesOf(head + splice.bytes.toString() + tail);
  let same = 0;
  while (same < removed.length && removed[same] === added[same]) same++;
  while (Math.min(removed.length, added.length) > same && removed.at(-1) === added.at(-1)) {
    removed.pop();
    added.pop();
  }
  return [
    `@@ line ${lineAt(content, splice.start) + same}`,
    ...shown(removed.slice(same), () => '-'),
    ...shown(added.slice(same), () => '+'),
  ].join('\n');
}

/** The match's lines, each with its number. */
export function linesAt(content: Buffer, match: TextMatch): string {
  const [head, tail] = around(content, match);
  const first = lineAt(content, match.start);
  const lines = linesOf(head + content.toString('utf8', match.start, match.end) + tail);
  return shown(lines, (index) => `${first + index}: `).join('\n');
}

/** Visits each run of three bytes in a line, leaving out white space. */
function eachTrigram(bytes: Buffer, visit: (trigram: number) => void, endLine?: (at: number) => void): void {
  let trigram = 0;
  for (let at = 0; at <= bytes.length; at++) {
    const byte = bytes[at] ?? LF;
    if (byte > 0x20) visit((trigram = ((trigram << 8) | byte) & 0xffffff));
    else if (byte === LF) {
      trigram = 0;
      endLine?.(at);
    }
  }
}

/** The run of as many lines as `oldText` has that shares the most trigrams with it, found in one pass. */
export function nearestTo(content: Buffer, oldText: string): TextMatch | undefined {
  const wanted = new Set<number>();
  let size = 0;
  eachTrigram(Buffer.from(oldText), (trigram) => {
    wanted.add(trigram);
    size++;
  });

  const height = Math.max(linesOf(oldText).length, 1);
  const totals = { start: 0, shared: 0, all: 0 };
  // The totals before each of the last lines, as a ring.
  const before = Array.from({ length: height }, () => ({ ...totals }));
  let [line, bestScore] = [0, 0];
  let best: TextMatch | undefined;
  eachTrigram(
    content,
    (trigram) => {
      totals.all++;
      if (wanted.has(trigram)) totals.shared++;
    },
    (end) => {
      const first = before[line++ % height]!;
      const score = Math.min(totals.shared - first.shared, size) / (totals.all - first.all + size);
      if (score > bestScore) [bestScore, best] = [score, { start: first.start, end }];
      totals.start = end + 1;
      Object.assign(first, totals);
    },
  );
  return best;
}
