/** Compares and merges the files of commits. */
import { createHash } from 'node:crypto';
import { applyPatch, diffArrays, structuredPatch } from 'diff';
import type { BlobRecord, DiffRecord, FileTree } from './records.js';

export const textOf = (blob: BlobRecord | undefined): string => blob?.bytes.toString() ?? '';
export const linesOf = (blob: BlobRecord | undefined): string[] =>
  blob?.bytes.length ? textOf(blob).replace(/\n$/, '').split('\n') : [];

export const blobId = ({ bytes }: BlobRecord): string =>
  createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');

const same = (a?: BlobRecord, b?: BlobRecord): boolean =>
  a === b || Boolean(a && b && a.bytes.equals(b.bytes) && !a.executable === !b.executable);

const pathsIn = (...trees: FileTree[]): string[] => [...new Set(trees.flatMap((tree) => [...tree.keys()]))].sort();

export const markedLines = (before?: BlobRecord, after?: BlobRecord): string[] =>
  diffArrays(linesOf(before), linesOf(after)).flatMap(({ added, removed, value }) =>
    value.map((line) => `${added ? '+' : removed ? '-' : ' '}${line}`),
  );

/** A file counts as renamed only if its content is the same. */
export function changesBetween(before: FileTree, after: FileTree): DiffRecord[] {
  const gone = new Set([...before.keys()].filter((path) => !after.has(path)));
  const changes = pathsIn(after)
    .filter((path) => !same(before.get(path), after.get(path)))
    .map((new_path): DiffRecord => {
      const blob = after.get(new_path);
      const moved = before.has(new_path) ? undefined : [...gone].find((path) => same(before.get(path), blob));
      const old_path = moved ?? new_path;
      gone.delete(old_path);
      return { old_path, new_path, lines: markedLines(before.get(old_path), blob), added: !before.has(old_path) };
    });
  const deletions = [...gone].map((path) => ({ new_path: path, lines: markedLines(before.get(path)), deleted: true }));
  return [...changes, ...deletions].sort((a, b) => (a.new_path < b.new_path ? -1 : 1));
}

/** `ours` with what changed from `base` to `theirs`, or nothing if they conflict. */
export function mergeTrees(base: FileTree, ours: FileTree, theirs: FileTree): FileTree | undefined {
  const merged = new Map(ours);
  for (const path of pathsIn(base, theirs)) {
    const [old, our, their] = [base.get(path), ours.get(path), theirs.get(path)];
    if (same(old, their) || same(our, their)) continue;
    if (same(old, our)) {
      if (their) merged.set(path, their);
      else merged.delete(path);
      continue;
    }
    if (!old || !our || !their) return undefined;
    const patch = structuredPatch(path, path, textOf(old), textOf(their), '', '', { context: 1 });
    const text = applyPatch(textOf(our), patch);
    if (text === false) return undefined;
    merged.set(path, { ...our, bytes: Buffer.from(text) });
  }
  return merged;
}
