import { ActionError, disarm, fenced, text } from '../../core/action/index.js';
import type { Anchor } from './position.js';

export const suggestionParam = text('Code to replace the lines; "" deletes them').keepingEmpty();

/** Markdown that, left open, would swallow the start of a block after it. */
const MAY_STAY_OPEN = /```|~~~|>>>|\$\$|^ {0,3}(<|---|\+\+\+|;;;)/m;

/** A comment's text, with the block by which GitLab offers to apply the suggestion. No command in that block runs. */
export function withSuggestion(
  body: string,
  suggestion: string | undefined,
  { first, last }: Anchor,
  runsCommands = false,
): string {
  if (suggestion === undefined) return body;
  if (!first || !last || last.sign === '-')
    throw new ActionError(
      'input',
      'A suggestion replaces lines of the new file, so it needs a line that is not removed.',
    );
  const block = fenced(suggestion.replaceAll('\r', '').replace(/\n$/, ''), `suggestion:-${last.new - first.new}+0`);
  // An empty line in the block would replace the lines with a blank one.
  const exact = suggestion === '' ? block.replace('\n\n', '\n') : block;
  const noteWith = (code: string): string =>
    (MAY_STAY_OPEN.test(body) ? [code, body] : [body, code]).filter(Boolean).join('\n\n');
  const note = noteWith(exact);
  if (disarm(note).text === note) return note;
  // Backticks would change the code. Markdown takes this indent off again, and commands run only at the margin.
  const safe = noteWith(exact.includes('\n/') ? exact.replace(/(?<![^\n])(?=[^\n])/g, ' ') : exact);
  return runsCommands ? safe : disarm(safe).text;
}
