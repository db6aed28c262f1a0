// Applies the edits in memory, and gives the changes of the commit that has the same effect.
import { setImmediate } from 'node:timers/promises';
import { type Call, quote } from '../../core/action/index.js';
import type { FileChange } from '../../actions/repository/changes.js';
import { markAsEdited } from '../../actions/repository/file-loss.js';
import type { FileEdit } from './edits.js';
import { refusal, replaced } from '../../actions/edit/replace.js';
import { expectCommitSize, type FileAtRef } from './stored-files.js';

interface WorkingFile {
  readonly stored?: FileAtRef;
  content?: Buffer;
}

export interface CommitPlan {
  readonly changes: FileChange[];
  /** What each edit did, in their order. */
  readonly diff: string;
}

/** Base64, since JSON cannot carry bytes that are not UTF-8. */
const encoded = (content: Buffer) => ({ content: content.toString('base64'), encoding: 'base64' }) as const;

export async function planCommit(
  call: Call,
  edits: readonly FileEdit[],
  storedFiles: readonly FileAtRef[],
): Promise<CommitPlan> {
  const tree = new Map<string, WorkingFile>(
    storedFiles.map((stored) => [stored.path, { stored, content: stored.content }]),
  );
  let bytes = storedFiles.reduce((sum, { content }) => sum + (content?.length ?? 0), 0);
  // A file's content is known only after the last edit.
  const changes: (() => FileChange)[] = [];
  const diff: string[] = [];

  for (const [index, edit] of edits.entries()) {
    const { name, file_path } = edit;
    if ((edit.action === 'create' || edit.action === 'move') && tree.has(file_path))
      throw refusal(`${name}: ${quote(file_path)} exists already.`);
    if (edit.action === 'create') {
      const created = { content: Buffer.from(edit.new_text) };
      tree.set(file_path, created);
      changes.push(() => ({ action: 'create', file_path, ...encoded(created.content) }));
      diff.push(`created ${file_path}`);
      continue;
    }

    const from = edit.action === 'move' ? edit.previous_path : file_path;
    const file = tree.get(from);
    if (!file) throw refusal(`${name}: an earlier edit has moved or deleted ${quote(from)}.`);
    if (edit.action === 'update') {
      // `pathsToRead` has asked for the content of each file that is updated.
      const { content, hunks } = replaced(file.content!, edit, `${name}, ${quote(file_path)}`);
      expectCommitSize((bytes += content.length - file.content!.length));
      file.content = content;
      if (edits[index - 1]?.file_path !== file_path) diff.push(`updated ${file_path}`);
      diff.push(...hunks);
      await setImmediate();
      call.signal.throwIfAborted();
      continue;
    }

    tree.delete(from);
    if (edit.action === 'move') tree.set(file_path, file);
    const moved = edit.action === 'move' && { previous_path: from };
    changes.push(() => ({ action: edit.action, file_path, ...moved, ...guardOf(file, from) }));
    diff.push(moved ? `moved ${from} to ${file_path}` : `deleted ${file_path}`);
  }

  const updates = [...tree].flatMap(([path, file]) => updateOf(call, path, file));
  if (changes.length + updates.length === 0) throw refusal('The edits leave every file as it is.');
  return { changes: [...changes.map((change) => change()), ...updates], diff: diff.join('\n') };
}

/** GitLab checks each path as it was before the commit, so a file is guarded under its stored path alone. */
function guardOf({ stored }: WorkingFile, path: string): { last_commit_id?: string } {
  return stored?.path === path ? { last_commit_id: stored.lastCommitId } : {};
}

function updateOf(call: Call, file_path: string, file: WorkingFile): FileChange[] {
  const { stored, content } = file;
  if (!stored?.content || !content || content.equals(stored.content)) return [];
  const body = encoded(content);
  markAsEdited(call, stored.path, body.content);
  // Gitaly keeps a file's mode through an update and a move, and reads execute_filemode for neither.
  return [{ action: 'update', file_path, ...body, ...guardOf(file, file_path) }];
}
