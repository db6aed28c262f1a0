import { type Call, listed, objectsIn, valueAt } from '../../core/action/index.js';
import { fields } from '../entities/views.js';
import { isWithheld } from './changes.js';

export const diffView = fields('old_path new_path new_file renamed_file deleted_file diff');

/** For a `reshape`: an empty diff must not pass for "no change". `body` is the list of files, or has it in `diffs`. */
export function noteWithheld(advice: string): (body: unknown, input: unknown, call: Call) => unknown {
  return (body, _input, call) => {
    const files = objectsIn(valueAt(body, 'diffs') ?? body);
    const paths = files.filter(isWithheld).map((file) => String(file.new_path));
    if (paths.length > 0) call.note(`GitLab withheld the diff of ${listed(paths, 10)}. ${advice}`);
    return body;
  };
}
