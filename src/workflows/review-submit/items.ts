// The comments and the summary of a review, checked and worded for GitLab.
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { ActionError, disarm, type InputOf, listed, refuseIfTooLong, text } from '../../core/action/index.js';
import type { Changes } from '../../actions/diff/changes.js';
import { anchorOf, type DiffLocation, placeParams, positionOf } from '../../actions/diff/position.js';
import { suggestionParam, withSuggestion } from '../../actions/diff/suggestion.js';
import type { NotePosition } from '../../actions/entities/note.js';

const PLACES_AT_ONCE = 6;

/** Not `markdown()`, which would offer to run its commands. A review runs none. */
export const reviewText = text('Markdown').reading((value, _, name) => {
  refuseIfTooLong(value, name);
  return value.trim() ? value : undefined;
});

export const commentParams = {
  ...placeParams,
  file: placeParams.file.required(),
  body: reviewText,
  suggestion: suggestionParam,
};

export type Comment = InputOf<typeof commentParams>;

export interface Item {
  /** Its name in results and errors, such as `src/retry.ts:7`. */
  readonly label: string;
  /** The parameters of its draft. The summary has no file. */
  readonly draft: DiffLocation & { note: string; suggestion?: string };
  /** Its whole text, with the suggestion. */
  readonly body: string;
  /** See `keyOf`. */
  readonly key: string;
}

/** Equal for the same text in the same place. GitLab drops carriage returns and outer blanks. */
export function keyOf(note: string, position?: NotePosition | null): string {
  const place = [position?.new_path, position?.old_line, position?.new_line];
  return JSON.stringify([note.replaceAll('\r', '').trim(), ...place]);
}

/** Throws one error that names every comment that cannot be placed. */
export async function itemsOf(
  comments: Comment[],
  summary: string | undefined,
  changes: Changes,
  asDrafts: boolean,
): Promise<Item[]> {
  const { call } = changes;
  const items = new Map<string, Item>();
  const commands = new Set<string>();
  const asText = (markdown = ''): string => {
    const disarmed = disarm(markdown);
    for (const command of disarmed.commands) commands.add(command);
    return disarmed.text.trimEnd();
  };
  const add = (label: string, draft: Item['draft'], body: string, key: string): void => {
    if (items.has(key)) call.note(`The comment on ${label} was given twice, and counts once.`);
    items.set(key, { label, draft, body, key });
  };

  // To check a line below the last hunk takes a read of its file.
  const limit = pLimit(PLACES_AT_ONCE);
  const anchors = await Promise.allSettled(comments.map((comment) => limit(anchorOf, changes, comment.file, comment)));

  const problems: string[] = [];
  for (const [index, comment] of comments.entries()) {
    // Many long comments must not hold up other callers.
    await setImmediate();
    try {
      const placed = anchors[index]!;
      if (placed.status === 'rejected') throw placed.reason;
      const anchor = placed.value;
      const { body, ...place } = comment;
      const draft = { ...place, note: asText(body) };
      const note = withSuggestion(draft.note, comment.suggestion, anchor);
      if (!note) throw new ActionError('input', 'Give body or suggestion.');
      const label = [anchor.file.new_path, comment.end_line ?? comment.line].filter(Boolean).join(':');
      // Without drafts the suggestion is sent as part of the text, where such a line would be changed.
      if (!asDrafts && disarm(note).text !== note)
        throw new ActionError('input', 'A suggestion with a line like a quick action needs GitLab 16.3 or later.');
      add(label, draft, note, keyOf(note, positionOf(anchor, changes)));
    } catch (error) {
      if (!(error instanceof ActionError) || error.kind !== 'input') throw error;
      problems.push(`comments[${index}]: ${error.message}`);
    }
  }
  if (problems.length > 0) throw new ActionError('input', `Nothing was written.\n${listed(problems, 20, '\n')}`);

  if (summary) {
    const note = asText(summary);
    add('the summary', { note }, note, keyOf(note));
  }
  if (commands.size > 0)
    call.note(`Kept as text, not run: ${listed([...commands], 10)}. A review runs no quick actions.`);
  return [...items.values()];
}
