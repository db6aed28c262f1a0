// The comments and the summary of a review, checked and worded for GitLab.
import {
  ActionError,
  type Call,
  disarm,
  fenced,
  type InputOf,
  type JsonObject,
  listed,
  text,
  valueAt,
} from '../../core/action/index.js';
import type { Changes } from '../../actions/diff/changes.js';
import { type Anchor, anchorOf, placeParams, positionOf } from '../../actions/diff/position.js';

export const commentParams = {
  ...placeParams,
  file: placeParams.file.required(),
  body: text('Markdown'),
  suggestion: text('Code to replace the lines; "" deletes them').keepingEmpty(),
};

export type Comment = InputOf<typeof commentParams>;

export interface Item {
  /** How messages name it. */
  readonly label: string;
  readonly note: string;
  readonly position?: JsonObject;
  readonly key: string;
}

/** Markdown that, left open, would swallow the start of a block after it. */
const MAY_STAY_OPEN = /```|~~~|>>>|\$\$|^ {0,3}(<|---|\+\+\+|;;;)/m;

/** Equal for the same text in the same place. GitLab drops carriage returns and outer blanks. */
export function keyOf(note: string, position: unknown): string {
  const place = ['new_path', 'old_line', 'new_line'].map((name) => valueAt(position, name));
  return JSON.stringify([note.replaceAll('\r', '').trim(), ...place]);
}

/** Throws one error that names every comment that cannot be placed. */
export async function itemsOf(
  comments: Comment[],
  summary: string | undefined,
  changes: Changes,
  call: Call,
): Promise<Item[]> {
  const items = new Map<string, Item>();
  const commands = new Set<string>();
  const asText = async (markdown = ''): Promise<string> => {
    const disarmed = await disarm(markdown);
    for (const command of disarmed.commands) commands.add(command);
    return disarmed.text.trimEnd();
  };
  const add = (label: string, note: string, position?: JsonObject): void => {
    const key = keyOf(note, position);
    if (items.has(key)) call.note(`The comment on ${label} was given twice, and counts once.`);
    items.set(key, { label, note, position, key });
  };

  const problems: string[] = [];
  for (const [index, comment] of comments.entries()) {
    try {
      const anchor = await anchorOf(changes, comment.file, comment);
      const note = withSuggestion(await asText(comment.body), comment.suggestion, anchor);
      if (!note) throw new ActionError('input', 'Give body or suggestion.');
      const label = [anchor.file.new_path, comment.end_line ?? comment.line].filter(Boolean).join(':');
      add(label, note, positionOf(anchor, changes));
    } catch (error) {
      if (!(error instanceof ActionError) || error.kind !== 'input') throw error;
      problems.push(`comments[${index}]: ${error.message}`);
    }
  }
  if (problems.length > 0) throw new ActionError('input', `Nothing was written.\n${listed(problems, 20, '\n')}`);

  if (summary) add('the summary', await asText(summary));
  if (commands.size > 0)
    call.note(`Kept as text, not run: ${listed([...commands], 10)}. A review runs no quick actions.`);
  return [...items.values()];
}

function withSuggestion(body: string, suggestion: string | undefined, { first, last }: Anchor): string {
  if (suggestion === undefined) return body;
  if (!first || !last || last.sign === '-')
    throw new ActionError(
      'input',
      'A suggestion replaces lines of the new file, so it needs a line that is not removed.',
    );
  const block = fenced(suggestion.replaceAll('\r', '').replace(/\n$/, ''), `suggestion:-${last.new - first.new}+0`);
  // An empty line in the block would replace the lines with a blank one.
  const exact = suggestion === '' ? block.replace('\n\n', '\n') : block;
  return (MAY_STAY_OPEN.test(body) ? [exact, body] : [body, exact]).filter(Boolean).join('\n\n');
}
