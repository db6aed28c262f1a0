import { type Call, listed } from '../../core/action/index.js';
import type { RefComparison, FileDiff } from '../entities/diff.js';
import { isWithheld } from './changes.js';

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
