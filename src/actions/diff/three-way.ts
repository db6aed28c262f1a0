// Where two diffs of the same file collide. As in Git's merge, changes collide if they overlap or touch, and differ.
import type { Hunk } from './hunks.js';

/** Replaces lines of the base, from `start` on. Lines count from 1, and keep their line ends. */
interface LineEdit {
  readonly side: 0 | 1;
  readonly start: number;
  readonly removed: string[];
  readonly added: string[];
}

export interface Collision {
  /** For each side, where the region starts there and what it holds. */
  readonly sides: readonly [CollisionSide, CollisionSide];
  readonly base: string;
}

interface CollisionSide {
  readonly line: number;
  readonly text: string;
}

const endOf = ({ start, removed }: LineEdit): number => start + removed.length;

export function collisionsOf(one: readonly Hunk[], other: readonly Hunk[]): Collision[] {
  const edits = [...editsIn(one, 0), ...editsIn(other, 1)].sort((a, b) => a.start - b.start);
  const collisions: Collision[] = [];
  /** How far each side's line numbers have run ahead of the base's. */
  const shifts: [number, number] = [0, 0];
  for (const region of regionsOf(edits)) {
    const start = region[0]!.start;
    const base: string[] = [];
    for (const edit of region)
      for (const [index, line] of edit.removed.entries()) base[edit.start - start + index] = line;
    const sideOf = (side: 0 | 1): CollisionSide => {
      const line = start + shifts[side];
      let [text, next] = ['', 0];
      for (const edit of region.filter((each) => each.side === side)) {
        text += base.slice(next, edit.start - start).join('') + edit.added.join('');
        next = endOf(edit) - start;
        shifts[side] += edit.added.length - edit.removed.length;
      }
      return { line, text: text + base.slice(next).join('') };
    };
    const sides = [sideOf(0), sideOf(1)] as const;
    const hasBoth = region.some(({ side }) => side !== region[0]!.side);
    if (hasBoth && sides[0].text !== sides[1].text) collisions.push({ sides, base: base.join('') });
  }
  return collisions;
}

/** Runs of edits that overlap or touch. */
function regionsOf(sorted: readonly LineEdit[]): LineEdit[][] {
  const regions: LineEdit[][] = [];
  let end = -1;
  for (const edit of sorted) {
    if (edit.start > end) regions.push([]);
    regions.at(-1)!.push(edit);
    end = Math.max(end, endOf(edit));
  }
  return regions;
}

function editsIn(hunks: readonly Hunk[], side: 0 | 1): LineEdit[] {
  const edits: LineEdit[] = [];
  for (const { lines, unterminated } of hunks) {
    const lastLines = new Set(unterminated.map((sign) => lines.findLast((line) => line.sign === sign)));
    let edit: LineEdit | undefined;
    for (const line of lines) {
      if (line.sign === ' ') {
        edit = undefined;
        continue;
      }
      // The hunk of an empty or new file starts at 0.
      if (!edit) edits.push((edit = { side, start: Math.max(line.old, 1), removed: [], added: [] }));
      (line.sign === '-' ? edit.removed : edit.added).push(lastLines.has(line) ? line.text : `${line.text}\n`);
    }
  }
  return edits;
}
