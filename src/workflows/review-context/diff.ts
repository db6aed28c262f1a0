import { cutAt, type JsonObject, shortenWithMark } from '../../core/action/index.js';
import { type ChangedFile, type Changes, isWithheld } from '../../actions/diff/changes.js';
import type { DiffLine, Hunk } from '../../actions/diff/hunks.js';
import type { ResultBudget } from './budget.js';
import type { Cursor } from './cursor.js';

const LINE_LENGTH = 2000;

const LOCK_FILE =
  /(\.lock|\.lockb|\.lockfile|[-.]lock\.(json|ya?ml|hcl)|(^|\/)(go\.sum|npm-shrinkwrap\.json|Package\.resolved))$/;
const GENERATED_FILE = /(\.min\.(js|css)|\.(js|css)\.map|\.pb\.(go|cc|h)|_pb2(_grpc)?\.py|\.generated\.\w+)$/;

/** Why a file is not worth a reviewer's tokens, if it is not. */
export function reasonToSetAside(file: ChangedFile): string | undefined {
  if (LOCK_FILE.test(file.new_path)) return 'lock file';
  return file.generated_file === true || GENERATED_FILE.test(file.new_path) ? 'generated' : undefined;
}

/** The wanted files from `start` on, while they fit. A file that does not fit is split between two rows. */
export async function diffPage(
  changes: Changes,
  start: NonNullable<Cursor['diff']>,
  {
    isWanted,
    budget,
    atLeastOne,
  }: { isWanted: (file: ChangedFile) => boolean; budget: ResultBudget; atLeastOne: boolean },
): Promise<{ files: JsonObject[]; next?: Cursor['diff'] }> {
  const files: JsonObject[] = [];
  for (const [index, file] of (await changes.files()).entries()) {
    if (index < start.file || !isWanted(file)) continue;
    const hunks = await changes.hunks(file);
    const rows = hunks.flatMap(rowsOf);
    const from = index === start.file ? start.row : 0;
    const about = { file: file.new_path, change: changeOf(file, hunks), continued: from > 0 || undefined };
    const isFirst = atLeastOne && files.length === 0;
    if (!budget.take({ ...about, diff: '' }, isFirst)) return { files, next: { file: index, row: from } };

    let to = from;
    while (to < rows.length && budget.take(rows[to], isFirst && to === from)) to++;
    if (to > from || rows.length === 0) files.push({ ...about, diff: rows.slice(from, to).join('\n') || undefined });
    if (to < rows.length) return { files, next: { file: index, row: to } };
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
