import type { Call } from '../../core/call.js';
import { type JsonObject, objectsIn, textAt } from '../../core/json.js';
import { listed } from '../../core/text.js';
import { fields } from './views.js';

export const diffView = fields('old_path new_path new_file renamed_file deleted_file diff');

/** Before 18.4 GitLab gives no reason. Then a diff was withheld if nothing else explains why it is empty. */
export function isWithheld(file: JsonObject): boolean {
  if (file.diff) return false;
  if (file.collapsed || file.too_large) return true;
  return !file.new_file && !file.deleted_file && !file.renamed_file && file.a_mode === file.b_mode;
}

/** An empty diff must not pass for "no change". */
export function noteWithheld(files: unknown, call: Call): void {
  const paths = objectsIn(files)
    .filter(isWithheld)
    .map((file) => textAt(file, 'new_path') ?? '?');
  if (paths.length === 0) return;
  call.note(
    `GitLab withheld the diff of ${listed(paths, 20)}, as too large or generated. repository.file_get reads either side.`,
  );
}
