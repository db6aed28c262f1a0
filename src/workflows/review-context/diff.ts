import { ActionError, cutAt, type JsonObject, shortenWithMark } from '../../core/action/index.js';
import type { ChangedFile, Changes } from '../../actions/diff/changes.js';
import { isWithheld } from '../../actions/diff/withheld.js';
import type { DiffLine, Hunk } from '../../actions/diff/hunks.js';
import type { ResultBudget } from '../result-budget.js';
import { digestOf, type FilePlace } from './cursor.js';
import type { FileSelection } from './selection.js';

const LINE_LENGTH = 2000;

/** The selected files from `start` on, while they fit. A file that does not fit is split between two rows. */
export async function diffPage(
  changes: Changes,
  start: FilePlace,
  { selection, budget, atLeastOne }: { selection: FileSelection; budget: ResultBudget; atLeastOne: boolean },
): Promise<{ files: JsonObject[]; next?: FilePlace }> {
  const { list, refs } = changes;
  const { names, last } = selection;
  // The diff can change under the same head, as when the target branch does.
  const digestFor = (file?: ChangedFile): string => digestOf(refs.base_sha, names, file?.new_path, file?.diff);
  if (start.digest !== undefined && start.digest !== digestFor(await list.at(0)))
    throw new ActionError(
      'refused',
      'The diff or the files parameter has changed since that cursor. Start again without it.',
    );

  const files: JsonObject[] = [];
  for (let index = 0; (list.positions[index - 1] ?? -1) < (last ?? Infinity); index++) {
    const file = await list.at(index);
    if (!file) break;
    if (!selection.has(file)) continue;
    const hunks = await changes.hunks(file);
    const rows = hunks.flatMap(rowsOf);
    const placeOf = (row: number): FilePlace => ({
      position: list.positions[index]!,
      digest: digestFor(file),
      row,
      last,
    });
    const from = index === 0 ? start.row : 0;
    const about = { file: file.new_path, change: changeOf(file, hunks), continued: from > 0 || undefined };
    const isFirst = atLeastOne && files.length === 0;
    if (!budget.take({ ...about, diff: '' }, isFirst)) return { files, next: placeOf(from) };

    let to = from;
    while (to < rows.length && budget.take(rows[to], isFirst && to === from)) to++;
    if (to > from || rows.length === 0) files.push({ ...about, diff: rows.slice(from, to).join('\n') || undefined });
    if (to < rows.length) return { files, next: placeOf(to) };
  }
  return { files };
}

function rowsOf({ heading, lines }: Hunk): string[] {
  return [`@@ ${cutAt(heading, 100)}`.trimEnd(), ...lines.map(rowOf)];
}

/** As in `+12|text`. The part before the bar is the `line` to give for a comment on that row. */
function rowOf({ sign, old, new: current, text }: DiffLine): string {
  return `${sign.trim()}${sign === '-' ? old : current}|${shortenWithMark(text.replace(/\r$/, ''), LINE_LENGTH)}`;
}

function changeOf(file: ChangedFile, hunks: Hunk[]): string | undefined {
  const hasLines = hunks.length > 0;
  const isEdit = !file.new_file && !file.deleted_file;
  const facts = [
    file.new_file && 'added',
    file.deleted_file && 'deleted',
    file.old_path !== file.new_path && `renamed from ${file.old_path}`,
    isEdit && file.a_mode !== file.b_mode && `mode ${String(file.a_mode)} to ${String(file.b_mode)}`,
    ...(isEdit ? unseenChanges(hunks) : []),
    !hasLines && file.diff && 'binary',
    !hasLines && isWithheld(file) && 'GitLab withheld the diff',
  ];
  return facts.filter(Boolean).join(', ') || undefined;
}

/** What makes a removed and an added row differ although they read the same. */
function unseenChanges(hunks: Hunk[]): (string | false)[] {
  const hasCrlf = (side: 'old' | 'new'): boolean =>
    hunks.some(({ lines }) =>
      lines.some(({ sign, text }) => sign !== (side === 'old' ? '+' : '-') && text.endsWith('\r')),
    );
  const [hadCrlf, nowCrlf] = [hasCrlf('old'), hasCrlf('new')];
  const bare = hunks.at(-1)?.unterminated ?? [];
  const [wasBare, isBare] = [bare.includes('-'), bare.includes('+')];
  return [
    hadCrlf !== nowCrlf && `CRLF line ends ${nowCrlf ? 'added' : 'removed'}`,
    wasBare !== isBare && `final newline ${isBare ? 'removed' : 'added'}`,
  ];
}
