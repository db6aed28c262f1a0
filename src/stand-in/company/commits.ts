/** Writes a project's past. */
import { filesOf, moveBranch } from '../git.js';
import { signature } from '../lookup.js';
import type { CommitRecord } from '../records.js';
import { daysAgo } from '../days.js';
import type { ProjectRecord, UserRecord } from '../state.js';
import { textOf } from '../trees.js';

/** By path: the whole text, a replacement in it, or `null` to delete the file. */
export type FileChanges = Record<string, string | [old: string, next: string] | null>;

export interface PastCommit {
  name: string;
  title: string;
  by: UserRecord;
  days: number;
  changes?: FileChanges;
}

export function commitOn(
  project: ProjectRecord,
  branch: string,
  parent: CommitRecord | undefined,
  past: PastCommit,
): CommitRecord {
  const { name, title, by, days, changes = {} } = past;
  const files = new Map(filesOf(parent));
  for (const [path, change] of Object.entries(changes)) {
    const text = Array.isArray(change) ? textOf(files.get(path)).replace(change[0], () => change[1]) : change;
    if (text === null) files.delete(path);
    else files.set(path, { bytes: Buffer.from(text), executable: path.endsWith('.sh') });
  }
  const commit = {
    name,
    title,
    files,
    parents: parent ? [parent.name] : [],
    author: signature(by),
    date: daysAgo(days),
  };
  project.history = [commit, ...project.history].sort((a, b) => (b.date ?? '').localeCompare(a.date ?? ''));
  moveBranch(project, branch, commit);
  return commit;
}
