/** Shows a changed file as GitLab does, and judges a comment's position in it. */
import type { Json } from './json.js';
import { shaOf } from './git.js';
import type { DiffRecord } from './records.js';

const CONTEXT = 3;

type NumberedRow = { row: string; old: number; new: number };

const isAll = ({ lines }: DiffRecord, sign: string): boolean => lines.every((row) => row.startsWith(sign));
const isNew = (file: DiffRecord): boolean => file.added ?? (!file.deleted && isAll(file, '+'));
const isGone = (file: DiffRecord): boolean => file.deleted ?? (file.added === undefined && isAll(file, '-'));
const isChange = (row: string): boolean => !row.startsWith(' ');

function numbered(file: DiffRecord): NumberedRow[] {
  let [before, after] = [isAll(file, '+') ? 0 : 1, isAll(file, '-') ? 0 : 1];
  return file.lines.map((row) => ({
    row,
    old: row[0] === '+' ? before : before++,
    new: row[0] === '-' ? after : after++,
  }));
}

function unified(file: DiffRecord): string {
  const hunks: NumberedRow[][] = [[]];
  for (const [index, line] of numbered(file).entries()) {
    if (file.lines.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).some(isChange)) hunks.at(-1)?.push(line);
    else hunks.push([]);
  }
  const texts = hunks.map((lines) => {
    const without = (sign: string): number => lines.filter(({ row }) => row[0] !== sign).length;
    const header = lines[0] ? `@@ -${lines[0].old},${without('+')} +${lines[0].new},${without('-')} @@\n` : '';
    return header + lines.map(({ row }) => `${row}\n`).join('');
  });
  return texts.join('');
}

export function showDiff(file: DiffRecord, expanded = false): Json {
  const { new_path, old_path = new_path, generated_file = false, too_large = false } = file;
  const collapsed = file.collapsed === true && !expanded;
  return {
    diff: collapsed || too_large ? '' : unified(file),
    collapsed,
    too_large,
    new_path,
    old_path,
    a_mode: isNew(file) ? '0' : '100644',
    b_mode: isGone(file) ? '0' : '100644',
    new_file: isNew(file),
    renamed_file: old_path !== new_path,
    deleted_file: isGone(file),
    generated_file,
  };
}

/** As `git diff` prints it. */
export function rawDiff(file: DiffRecord): string {
  const { new_path, old_path = new_path } = file;
  const [from, to] = [isNew(file) ? '/dev/null' : `a/${old_path}`, isGone(file) ? '/dev/null' : `b/${new_path}`];
  return `diff --git a/${old_path} b/${new_path}\n--- ${from}\n+++ ${to}\n${unified(file)}`;
}

/** The file after the change, or with `+` before it. */
export const contentOf = ({ lines }: DiffRecord, without = '-'): string =>
  lines.flatMap((row) => (row[0] === without ? [] : `${row.slice(1)}\n`)).join('');

/** An added line has only its new number, a removed one only its old, and an unchanged one both. */
export function isValidPosition(files: DiffRecord[], refs: Json, position: Json): boolean {
  if (Object.entries(refs).some(([name, sha]) => position[name] !== sha)) return false;
  return files
    .filter(({ new_path, old_path = new_path }) => position.new_path === new_path && position.old_path === old_path)
    .some((file) => isIn(file, position));
}

function isIn(file: DiffRecord, position: Json): boolean {
  if (position.position_type === 'file') return true;
  const lines = file.too_large || !file.lines.some(isChange) ? [] : numbered(file);
  const lineAt = ({ old_line, new_line }: Json): NumberedRow | undefined =>
    lines.find(
      (line) =>
        (old_line ?? null) === (line.row[0] === '+' ? null : line.old) &&
        (new_line ?? null) === (line.row[0] === '-' ? null : line.new),
    );
  const hasItsCode = (end: Json): boolean =>
    end.line_code === `${shaOf(file.new_path)}_${lineAt(end)?.old}_${lineAt(end)?.new}`;
  return (
    lineAt(position) !== undefined &&
    Object.values((position.line_range ?? {}) as Record<string, Json>).every(hasItsCode)
  );
}
