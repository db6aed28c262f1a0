// The `edits` parameter, and what each of its items means.
import { choice, flag, type InputOf, text } from '../../core/action/index.js';
import { repositoryPath } from '../../actions/repository/params.js';
import { refusal, type TextEdit } from '../../actions/edit/replace.js';

export const editParams = {
  file_path: repositoryPath.required(),
  old_text: text('Exact text that occurs once').keepingEmpty(),
  new_text: text("Replaces old_text; for create, the file's content").keepingEmpty(),
  replace_all: flag('Replace every match'),
  action: choice(['update', 'create', 'move', 'delete'], 'Default: update'),
  previous_path: repositoryPath.described('For move'),
};

export type FileEdit = { readonly name: string; readonly file_path: string } & (
  | ({ readonly action: 'update' } & TextEdit)
  | { readonly action: 'create'; readonly new_text: string }
  | { readonly action: 'move'; readonly previous_path: string }
  | { readonly action: 'delete' }
);

/** A move with `old_text` is a move and then an update. Some clients fill every field, so "" counts only where it can. */
export function fileEditsOf(given: InputOf<typeof editParams>, index: number): FileEdit[] {
  const { file_path, old_text, new_text, replace_all, previous_path } = given;
  const { action = previous_path ? 'move' : 'update' } = given;
  const about = { name: `edits[${index}]`, file_path };
  const wrong = (problem: string): Error => refusal(`${about.name} ${problem}.`);
  const update = (): FileEdit => {
    if (!old_text) throw wrong('needs old_text. For a new file, set action to "create"');
    if (new_text === undefined) throw wrong('needs new_text. To remove old_text, pass ""');
    return { ...about, action: 'update', old_text, new_text, replace_all };
  };

  if (previous_path && action !== 'move') throw wrong('has previous_path, which only a move takes');
  switch (action) {
    case 'update':
      return [update()];
    case 'move':
      if (!previous_path) throw wrong('needs previous_path to move a file');
      return [{ ...about, action, previous_path }, ...(old_text || new_text ? [update()] : [])];
    case 'create':
      if (old_text || new_text === undefined) throw wrong('creates a file, so it needs new_text and no old_text');
      return [{ ...about, action, new_text }];
    case 'delete':
      if (old_text || new_text) throw wrong('would delete the whole file. To remove only old_text, leave action out');
      return [{ ...about, action }];
  }
}
