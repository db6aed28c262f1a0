// Which of the changed files a review is shown, and what it is told of the others.
import { type ChangedFile, type Changes, plainPath } from '../../actions/diff/changes.js';
import type { JsonObject } from '../../core/action/index.js';
import type { ResultBudget } from '../result-budget.js';
import type { FilePlace } from './cursor.js';

/** The first result looks this far ahead, to name the files that it does not show. That takes two round trips. */
export const OVERVIEW_FILES = 210;

const LOCK_FILE =
  /(\.lock|\.lockb|\.lockfile|[-.]lock\.(json|ya?ml|hcl)|(^|\/)(go\.sum|npm-shrinkwrap\.json|Package\.resolved))$/;
const GENERATED_FILE = /(\.min\.(js|css)|\.(js|css)\.map|\.pb\.(go|cc|h)|_pb2(_grpc)?\.py|\.generated\.\w+)$/;

export interface FileSelection {
  /** The paths that the caller gave, if any. */
  readonly names: readonly string[];
  /** With `names`: the position of the last of their files. */
  readonly last?: number;
  has(file: ChangedFile): boolean;
}

export async function selectionOf(changes: Changes, names: readonly string[], from: FilePlace): Promise<FileSelection> {
  if (names.length === 0) return { names, has: (file) => !reasonToSetAside(file) };
  // The first result has checked the names, and the files before the cursor are not read again.
  if (from.digest !== undefined) {
    const paths = new Set(names.flatMap((name) => [name, plainPath(name)]));
    return { names, last: from.last, has: (file) => paths.has(file.new_path) || paths.has(file.old_path) };
  }
  const named = new Set<ChangedFile>();
  for (const name of names) for (const file of await changes.named(name)) named.add(file);
  const { rows, positions } = changes.list;
  return { names, last: positions[rows.findLastIndex((file) => named.has(file))], has: (file) => named.has(file) };
}

/** A file that is set aside is named once: by the first result, or past its overview by the one that passes it. */
export function filesNotShown(
  { list }: Changes,
  selection: FileSelection,
  { isFirst, next, budget }: { isFirst: boolean; next?: FilePlace; budget: ResultBudget },
): JsonObject {
  const { names, last = Infinity } = selection;
  const end = next?.position ?? Infinity;
  const filesAt = (isWithin: (position: number) => boolean): ChangedFile[] =>
    list.rows.filter((_, index) => isWithin(list.positions[index]!));
  const toName = names.length > 0 ? [] : filesAt((position) => (position < OVERVIEW_FILES ? isFirst : position < end));
  const aside = toName.filter(reasonToSetAside).map((file) => `${file.new_path} (${reasonToSetAside(file)})`);
  const set_aside = budget.share(next ? 0.5 : 1).takeNames(aside);

  const left = filesAt((position) => position >= end && position <= last).filter((file) => selection.has(file));
  const unread = names.length > 0 ? (list.positions.at(-1)! >= last ? 0 : NaN) : (list.unread ?? NaN);
  return {
    ...(set_aside.length > 0 && { set_aside }),
    ...(next && {
      files_left_out: budget.takeNames(
        left.map(({ new_path }) => new_path),
        unread,
      ),
    }),
  };
}

/** Why a file is not worth a reviewer's tokens, if it is not. */
function reasonToSetAside(file: ChangedFile): string | undefined {
  if (LOCK_FILE.test(file.new_path)) return 'lock file';
  return file.generated_file === true || GENERATED_FILE.test(file.new_path) ? 'generated' : undefined;
}
