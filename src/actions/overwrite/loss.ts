// A write that replaces a whole text loses whatever the writer did not read, or did not repeat.
import { setImmediate } from 'node:timers/promises';
import { quote } from '../../core/action/index.js';
import { placeholderIn } from './placeholder.js';

/** How far a text must shrink to count. White space is not measured, so that a reformatting loses nothing. */
const LARGE_LOSSES = [
  { share: 0.25, characters: 2000 },
  { share: 0.5, characters: 800 },
];

/** How far it must shrink for a comment such as `// ...` to stand for what is gone. */
const SOME_CHARACTERS = 60;

/** Of the lines after a cut, this share is gone if they were never read. An edit may bring back a `}` or two. */
const UNREAD_SHARE = 0.9;

/** A line, or a piece of a very long one. */
const PIECE = /[^\n]{1,4096}\n?|\n/g;

const CHARACTERS_IN_A_TURN = 64 * 1024;

/**
 * What is lost if `replacement` takes the place of `stored`, in words that follow "It would", or `undefined` for an
 * ordinary edit. `name` is as in "the description". `cuts` are the lines after which a read of `stored` stops.
 */
export async function lossOf(
  name: string,
  stored: string,
  replacement: string,
  cuts: ReadonlySet<number> = new Set(),
): Promise<string | undefined> {
  if (stored === '' || stored === replacement) return undefined;
  const unmatched = new Map<string, number>();
  const placeholders = new Map<string, { line: string; isCertain: boolean }>();
  const after = await measure(replacement, (key, line) => {
    const count = unmatched.get(key) ?? 0;
    unmatched.set(key, count + 1);
    const kind = count === 0 && placeholderIn(line);
    if (kind) placeholders.set(key, { line: line.trim(), isCertain: kind === 'certain' });
  });

  const tally = { seen: 0, gone: 0, lastKept: 0 };
  const atCuts: (typeof tally)[] = [];
  let previousLine = 0;
  const before = await measure(stored, (key, _line, number) => {
    // Blank lines are not visited, so a cut may lie anywhere since the line before.
    for (; previousLine < number; previousLine++)
      if (cuts.has(previousLine) && previousLine - tally.lastKept < 3) atCuts.push({ ...tally });
    placeholders.delete(key);
    const count = unmatched.get(key);
    tally.seen++;
    if (!count) return void tally.gone++;
    unmatched.set(key, count - 1);
    tally.lastKept = number;
  });

  const lost = before.characters - after.characters;
  const change = `from ${describeSize(stored, before.lines)} to ${describeSize(replacement, after.lines)}`;
  const placeholder = [...placeholders.values()].find(({ isCertain }) => isCertain || lost >= SOME_CHARACTERS);
  if (placeholder)
    return `store the placeholder ${quote(placeholder.line)} in ${name}, not the text that it stands for, and take it ${change}`;

  // What comes before the cut is mostly kept, or else it is a rewrite.
  const unread = atCuts.find(
    ({ seen, gone }) => gone < seen / 2 && tally.gone - gone >= UNREAD_SHARE * (tally.seen - seen),
  );
  if (unread)
    return `drop all of ${name} after line ${unread.lastKept}, where a read of it stops, and take it ${change}`;

  if (!LARGE_LOSSES.some(({ share, characters }) => lost >= characters && lost >= share * before.characters))
    return undefined;
  return `shrink ${name} ${change}, losing ${tally.gone} of its lines`;
}

export function formatBytes(count: number): string {
  return count < 1000 ? `${count} bytes` : `${Math.round(count / 1000)} KB`;
}

function describeSize(text: string, lines: number): string {
  return `${lines} ${lines === 1 ? 'line' : 'lines'} (${formatBytes(Buffer.byteLength(text))})`;
}

/** Visits each line that is not blank. Its `key` is the line without white space. Other callers get their turns. */
async function measure(
  text: string,
  visit: (key: string, line: string, number: number) => void,
): Promise<{ lines: number; characters: number }> {
  let [lines, characters, turnEnd] = [0, 0, CHARACTERS_IN_A_TURN];
  for (const { 0: line, index } of text.matchAll(PIECE)) {
    if (index === 0 || text[index - 1] === '\n') lines++;
    const key = line.replace(/\s+/g, '');
    characters += key.length;
    if (key) visit(key, line, lines);
    if (index < turnEnd) continue;
    turnEnd += CHARACTERS_IN_A_TURN;
    await setImmediate();
  }
  return { lines, characters };
}
