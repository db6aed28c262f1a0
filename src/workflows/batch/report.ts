import { type Call, type CheckedCall, type JsonObject, shorten } from '../../core/action/index.js';
import { itemsNamed, numbersBy } from './numbers.js';
import type { ItemOutcome } from './schedule.js';

const MAX_MESSAGE_LENGTH = 400;
const MAX_NOTES = 50;

export interface BatchReport {
  readonly succeeded: number;
  readonly failed: number;
  readonly not_tried: number;
  /** Every item that did not succeed, in a field so small that no cut loses it. */
  readonly unfinished?: string;
  readonly failures?: { items: string; error: string }[];
  readonly results?: JsonObject[];
}

export function reportOf(items: readonly CheckedCall[], outcomes: readonly ItemOutcome[], call: Call): BatchReport {
  const notes = [...numbersBy(outcomes.map((outcome) => ('result' in outcome ? outcome.result.notes : [])))];
  for (const [note, numbers] of notes.slice(0, MAX_NOTES)) call.note(`${itemsNamed(numbers)}: ${note}`);
  const unshown = new Set(notes.slice(MAX_NOTES).flatMap(([, numbers]) => numbers));
  if (unshown.size > 0) call.note(`${itemsNamed([...unshown].sort((a, b) => a - b))} had warnings too.`);

  const failures = [...numbersBy(outcomes.map(causesOf))].map(([error, numbers]) => ({
    items: itemsNamed(numbers),
    error,
  }));
  const unfinished = outcomes.flatMap((outcome, index) => ('result' in outcome ? [] : index + 1));
  if (unfinished.length > 0) call.suggest('To try again, send only the unfinished items: the others are done.');
  const results = outcomes.flatMap((outcome, index) => {
    const shown = 'result' in outcome && shownOf(outcome.result.data, items[index]!);
    return shown ? { item: index + 1, ...shown } : [];
  });
  const failed = outcomes.filter((outcome) => 'error' in outcome).length;
  return {
    succeeded: outcomes.length - unfinished.length,
    failed,
    not_tried: unfinished.length - failed,
    ...(unfinished.length > 0 && { unfinished: itemsNamed(unfinished), failures }),
    ...(results.length > 0 && { results }),
  };
}

function causesOf(outcome: ItemOutcome): string[] {
  if ('error' in outcome) return [shorten(outcome.error, MAX_MESSAGE_LENGTH)];
  return 'untried' in outcome ? [`Not tried: ${outcome.untried}.`] : [];
}

/** Of a write, only what the caller cannot know: the number of a new issue, or a secret that is shown once. */
function shownOf(data: JsonObject, { action, input }: CheckedCall): JsonObject | undefined {
  if (action.kind === 'read' || data.status === 'preview' || action.reveals || input.fields) return data;
  if (action.rest && !action.rest.route.startsWith('POST')) return undefined;
  if (data.iid !== undefined) return { iid: data.iid };
  return data.id === undefined ? (action.rest ? undefined : data) : { id: data.id };
}
