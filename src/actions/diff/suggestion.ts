import { ActionError, fenced, text } from '../../core/action/index.js';
import type { Anchor } from './position.js';

export const suggestionParam = text('Code to replace the lines; "" deletes them').keepingEmpty();

/** Markdown that, left open, would swallow the start of a block after it. */
const MAY_STAY_OPEN = /```|~~~|>>>|\$\$|^ {0,3}(<|---|\+\+\+|;;;)/m;

/** A comment's text, with the block by which GitLab offers to apply the suggestion. */
export function withSuggestion(body: string, suggestion: string | undefined, { first, last }: Anchor): string {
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
