/** A line of a diff, counted as GitLab counts: an added or removed line has the number of the other side's next line. */
export interface DiffLine {
  readonly sign: '+' | '-' | ' ';
  readonly old: number;
  readonly new: number;
  readonly text: string;
}

export interface Hunk {
  /** What follows the `@@`: the enclosing function, as git guesses it. */
  readonly heading: string;
  readonly lines: DiffLine[];
  /** The signs of the lines that end their file without a newline. */
  readonly unterminated: DiffLine['sign'][];
}

export type Side = 'old' | 'new';

const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?/;

export function parseHunks(diff: string): Hunk[] {
  const hunks: Hunk[] = [];
  const next = { old: 0, new: 0 };
  for (const row of diff.split('\n')) {
    const header = HUNK_HEADER.exec(row);
    const [sign] = row;
    if (header) {
      hunks.push({ heading: row.slice(header[0].length), lines: [], unterminated: [] });
      [next.old, next.new] = [Number(header[1]), Number(header[2])];
    } else if (sign === '+' || sign === '-' || sign === ' ') {
      hunks.at(-1)?.lines.push({ sign, old: next.old, new: next.new, text: row.slice(1) });
      if (sign !== '+') next.old++;
      if (sign !== '-') next.new++;
    } else if (sign === '\\') {
      const hunk = hunks.at(-1);
      hunk?.unterminated.push(hunk.lines.at(-1)?.sign ?? ' ');
    }
  }
  return hunks;
}

/**
 * The line with this number on this side. One that the hunks do not show is unchanged, and has no text here.
 * After the last hunk, only the file itself can tell whether the line exists.
 */
export function locate(hunks: readonly Hunk[], side: Side, number: number): DiffLine & { afterHunks?: boolean } {
  const absent = side === 'new' ? '-' : '+';
  /** How far the new numbers have run ahead of the old. */
  let shift = 0;
  const unchanged = (): DiffLine =>
    side === 'new'
      ? { sign: ' ', old: number - shift, new: number, text: '' }
      : { sign: ' ', old: number, new: number + shift, text: '' };
  for (const { lines } of hunks) {
    for (const line of lines) {
      if (line[side] > number) return unchanged();
      if (line[side] === number && line.sign !== absent) return line;
      if (line.sign !== ' ') shift += line.sign === '+' ? 1 : -1;
    }
  }
  return { ...unchanged(), afterHunks: true };
}
