import { type Call, listed } from '../../core/action/index.js';
import type { RefComparison, FileDiff } from '../entities/diff.js';

/** Whether GitLab left the diff out. Before 18.4 GitLab has no flags to tell an empty file from a large one. */
export function isWithheld(file: FileDiff): boolean {
  if (file.diff) return false;
  if (file.collapsed || file.too_large) return true;
  if (file.new_file || file.deleted_file) return file.too_large === undefined;
  return !file.renamed_file && file.a_mode === file.b_mode;
}

/** For a `reshape`: an empty diff must not pass for "no change". `body` is the list of files, or has it in `diffs`. */
export function noteWithheld(
  advice: string,
): (body: FileDiff[] | Pick<RefComparison, 'diffs'> | undefined, input: unknown, call: Call) => unknown {
  return (body, _input, call) => {
    const files = (Array.isArray(body) ? body : body?.diffs) ?? [];
    const paths = files.filter(isWithheld).map((file) => String(file.new_path));
    if (paths.length > 0) call.note(`GitLab withheld the diff of ${listed(paths, 10)}. ${advice}`);
    return body;
  };
}
