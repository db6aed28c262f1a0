import { listed } from '../../core/action/index.js';
import type { ChangedFile, Changes } from './changes.js';
import { isWithheld } from './withheld.js';

/** The changes as git prints them, without its `index` lines, a file at a time. */
export async function* gitDiffOf(changes: Changes): AsyncGenerator<string, void> {
  const withheld: string[] = [];
  try {
    for (let index = 0, file; (file = await changes.list.at(index)); index++) {
      const diff = await changes.diff(file);
      if (!diff && isWithheld(file)) withheld.push(file.new_path);
      yield [...headerOf(file, diff), ...(diff ? [diff.replace(/\n$/, '')] : []), ''].join('\n');
    }
  } finally {
    if (withheld.length > 0) changes.call.note(`GitLab withheld the diff of ${listed(withheld, 10)}. Read the file.`);
  }
}

function headerOf(file: ChangedFile, diff: string): string[] {
  const { old_path, new_path, a_mode, b_mode, new_file, deleted_file } = file;
  const lines = [`diff --git a/${old_path} b/${new_path}`];
  if (new_file) lines.push(`new file mode ${b_mode ?? '100644'}`);
  else if (deleted_file) lines.push(`deleted file mode ${a_mode ?? '100644'}`);
  else if (a_mode !== b_mode) lines.push(`old mode ${a_mode}`, `new mode ${b_mode}`);
  if (old_path !== new_path) lines.push(`rename from ${old_path}`, `rename to ${new_path}`);
  if (diff.startsWith('@@'))
    lines.push(
      `--- ${new_file ? '/dev/null' : `a/${old_path}`}`,
      `+++ ${deleted_file ? '/dev/null' : `b/${new_path}`}`,
    );
  return lines;
}
