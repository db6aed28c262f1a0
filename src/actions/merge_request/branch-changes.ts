// What one branch has changed since it parted from another.
import { isUtf8 } from 'node:buffer';
import { createPatch } from 'diff';
import { type Call, path, unlessMissing } from '../../core/action/index.js';
import { isWithheld } from '../diff/withheld.js';
import type { FileDiff, RefComparison } from '../entities/diff.js';
import { readUpTo } from '../repository/read-up-to.js';

/** For diffs that GitLab withholds, which are made here from the two versions of the file. */
const MAX_FILE_BYTES = 512 * 1024;
const MAX_CHANGED_LINES = 1000;

export class BranchChanges {
  private constructor(
    private readonly call: Call,
    private readonly project_id: string,
    private readonly head: string,
    private readonly other: string,
    readonly files: readonly FileDiff[],
    /** GitLab stopped listing files. */
    readonly isCut: boolean,
  ) {}

  static async read(call: Call, project_id: string, head: string, other: string): Promise<BranchChanges> {
    const route = path`/projects/${project_id}/repository/compare`;
    const { diffs = [], compare_timeout = false } = await call.gitlab.get<RefComparison>(route, {
      from: other,
      to: head,
    });
    return new BranchChanges(call, project_id, head, other, diffs, compare_timeout);
  }

  /** The file's diff. Undefined if it is withheld, and too large or not text. */
  async diffOf(file: FileDiff): Promise<string | undefined> {
    if (!isWithheld(file)) return file.diff ?? '';
    const [before, after] = await Promise.all([
      file.new_file ? '' : this.textOf(file.old_path, await this.base()),
      this.textOf(file.new_path, this.head),
    ]);
    if (before === undefined || after === undefined) return undefined;
    return createPatch('', before, after, undefined, undefined, { maxEditLength: MAX_CHANGED_LINES });
  }

  /** The id of the file's content on this branch, or at the merge base. Undefined if it has no such file. */
  async blobOf(file_path = '', at: 'head' | 'base' = 'head'): Promise<string | undefined> {
    const ref = at === 'head' ? this.head : await this.base();
    const file = await unlessMissing(readUpTo(this.call, { project_id: this.project_id, file_path, ref }, 0));
    return file?.headers['x-gitlab-blob-id'];
  }

  private async textOf(file_path = '', ref: string): Promise<string | undefined> {
    const file = await unlessMissing(
      readUpTo(this.call, { project_id: this.project_id, file_path, ref }, MAX_FILE_BYTES),
    );
    const content = file?.content;
    return content instanceof Buffer && isUtf8(content) && !content.includes(0) ? content.toString() : undefined;
  }

  private async base(): Promise<string> {
    const refs = [this.head, this.other].sort();
    const route = path`/projects/${this.project_id}/repository/merge_base`;
    return (
      await this.call.once(`${route} ${refs.join()}`, () => this.call.gitlab.get<{ id: string }>(route, { refs }))
    ).id;
  }
}
