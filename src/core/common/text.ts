import { distance } from 'fastest-levenshtein';
import { areOpposed, isMisspeltName } from './name-sense.js';

/** The first `length` UTF-16 units, or one fewer where the cut would split a character. */
export function cutAt(text: string, length: number): string {
  const splitsPair = length > 0 && (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? length - 1 : length);
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${cutAt(text, length)}…`;
}

/** For a text that may be edited and sent back: a write that holds this mark is noticed. */
export function shortenWithMark(text: string, length: number): string {
  const kept = cutAt(text, length);
  return kept.length < text.length ? `${kept}… (${text.length - kept.length} more characters)` : text;
}

/** A caller's value as an error message shows it. */
export function quote(value: unknown): string {
  return shorten(JSON.stringify(value) ?? 'nothing', 80);
}

/** The name that `typed` most likely means, if one is within `maxEdits`. */
export function nearest(
  typed: string,
  names: Iterable<string>,
  maxEdits = Math.max(2, typed.length / 2),
): string | undefined {
  const start = typed.slice(0, 100);
  const wanted = start.toLowerCase();
  let best: { name: string; edits: number } | undefined;
  for (const name of names) {
    const edits = distance(wanted, name.toLowerCase());
    if (edits <= maxEdits && (!best || edits < best.edits) && !areOpposed(start, name)) best = { name, edits };
  }
  return best?.name;
}

export function didYouMean(typed: string, names: Iterable<string>): string {
  const name = nearest(typed, names);
  return name ? ` Did you mean "${name}"?` : '';
}

/** For the name of an action or a tool, where a wrong guess could be a write: only a sure one is offered. */
export function didYouMeanToRun(typed: string, names: readonly string[]): string {
  const start = typed.slice(0, 100);
  const completions = names.filter((name) => name.startsWith(`${start}_`));
  const name =
    names.find((each) => isMisspeltName(start, each)) ?? (completions.length === 1 ? completions[0] : undefined);
  return name ? ` Did you mean "${name}"?` : '';
}

/** Whole seconds as `1m30s`. */
export function formatDuration(ms: number): string {
  const total = Math.floor(ms / 1000);
  const [hours, minutes, seconds] = [Math.floor(total / 3600), Math.floor(total / 60) % 60, total % 60];
  return `${hours ? `${hours}h` : ''}${hours || minutes ? `${minutes}m` : ''}${seconds}s`;
}

/** The first `limit` items, and how many more there are. */
export function listed(items: readonly string[], limit: number, separator = ', '): string {
  const more = items.length > limit ? ` and ${items.length - limit} more` : '';
  return items.slice(0, limit).join(separator) + more;
}

/** Text as a block that nothing in the text can end. */
export function fenced(text: string, info = ''): string {
  const longestRun = (text.match(/`{3,}/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${info}\n${text}\n${fence}`;
}
