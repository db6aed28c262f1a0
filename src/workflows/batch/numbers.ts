// Items are known by their place in `each`, counted from 1.
import { groupBy } from '../../core/action/index.js';

/** Given each item's texts, the items that have each text. */
export function numbersBy(textsOfItems: readonly (readonly string[])[]): Map<string, number[]> {
  const pairs = textsOfItems.flatMap((texts, index) => texts.map((text) => ({ text, number: index + 1 })));
  const groups = [...groupBy(pairs, ({ text }) => text)];
  return new Map(groups.map(([text, group]) => [text, group.map(({ number }) => number)]));
}

/** As in "Items 1-4, 9". */
export function itemsNamed(numbers: readonly number[]): string {
  const runs: [first: number, last: number][] = [];
  for (const number of numbers) {
    const run = runs.at(-1);
    if (run?.[1] === number - 1) run[1] = number;
    else runs.push([number, number]);
  }
  const ranges = runs.map(([first, last]) => (first === last ? first : `${first}-${last}`));
  return `${numbers.length === 1 ? 'Item' : 'Items'} ${ranges.join(', ')}`;
}
