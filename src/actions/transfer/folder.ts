// Choosing the files of a local folder.
import {
  ActionError,
  type Call,
  flag,
  type Folder,
  type InputOf,
  listed,
  quote,
  type Skipped,
  text,
} from '../../core/action/index.js';
import { globMatcher } from './glob.js';
import { withinLimit } from './source.js';

export const folderParams = {
  directory_path: text("Absolute path on the server's machine").required(),
  include_pattern: text('Glob on the file name, such as *.tar.gz').matching(
    /^[^()]{1,200}$/,
    'be a glob of at most 200 characters, without parentheses',
  ),
  recursive: flag('Take subfolders too'),
  include_hidden: flag('Take dot-files too; needs confirm'),
  follow_links: flag('Take what symbolic links point to'),
};

const OPT_IN: Partial<Record<Skipped['reason'], string>> = {
  folder: 'recursive',
  hidden: 'include_hidden',
  link: 'follow_links',
};

const MAX_SKIPPED_SHOWN = 30;

/**
 * At least one file, each within the upload limit. Files that only missed the pattern come last in `skipped`. Declare
 * `confirms`, for hidden files.
 */
export async function folderOf(call: Call, input: InputOf<typeof folderParams>): Promise<Folder> {
  const found = await call.files.folder(
    { path: input.directory_path, param: 'directory_path' },
    { recursive: input.recursive, includeHidden: input.include_hidden, followLinks: input.follow_links },
  );
  const matches = matcherFor(input.include_pattern);
  const folder: Folder = { files: [], skipped: [...found.skipped] };
  for (const file of found.files) {
    if (matches(file.name)) folder.files.push(withinLimit(call, file));
    else folder.skipped.push({ name: file.name, reason: 'no match' });
  }
  const hidden = folder.files.filter(({ name }) => /(^|\/)\./.test(name)).map(({ name }) => quote(name));
  if (hidden.length > 0) await call.confirm(`publish the hidden files ${listed(hidden, 10)}`);
  if (folder.files.length > 0) return folder;

  const which = input.include_pattern ? `matches ${quote(input.include_pattern)}` : 'can be published';
  const why = folder.skipped.length > 0 ? `Skipped: ${listed(folder.skipped.map(describe), 10)}.` : 'It is empty.';
  throw new ActionError('input', `No file in directory_path ${which}. ${why}`);
}

/** The part of a result that names what was left out. */
export function skippedResult({ skipped }: Folder): { skipped?: string[]; total_skipped?: number } {
  if (skipped.length === 0) return {};
  return { skipped: skipped.slice(0, MAX_SKIPPED_SHOWN).map(describe), total_skipped: skipped.length };
}

function describe({ name, reason }: Skipped): string {
  return `${name} (${reason}${OPT_IN[reason] ? `; see ${OPT_IN[reason]}` : ''})`;
}

/** A pattern with a slash is matched against the path in the folder, any other against the file's own name. */
function matcherFor(pattern: string | undefined): (name: string) => boolean {
  if (pattern === undefined) return () => true;
  const matches = globMatcher(pattern);
  return pattern.includes('/') ? matches : (name) => matches(name.slice(name.lastIndexOf('/') + 1));
}
