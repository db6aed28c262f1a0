import { isObject } from '../wire/messages.js';

/** Where a list of expectations parts from what happened. */
export interface Gap<T> {
  /** The expectations from `start` up to `end` do not fit. */
  start: number;
  end: number;
  /** What happened in their place. */
  actual: T[];
}

/** `taken` says how many items an expectation takes from the start of these, or nothing if it does not fit them. */
export function gapBetween<T>(
  count: number,
  actual: T[],
  taken: (index: number, items: T[]) => number | undefined,
): Gap<T> {
  let [start, end, from, to] = [0, count, 0, actual.length];
  for (; start < end; start++) {
    const length = taken(start, actual.slice(from));
    if (length === undefined) break;
    from += length;
  }
  for (; end > start && to > from && taken(end - 1, actual.slice(to - 1, to)) === 1; end--) to--;
  return { start, end, actual: actual.slice(from, to) };
}

/** What is left of a value when only the fields that an expectation names are kept. */
export function projection(actual: unknown, expected: unknown): unknown {
  if (Array.isArray(actual) && Array.isArray(expected))
    return actual.map((each, i) => projection(each, expected[i] ?? expected[0]));
  if (!isObject(actual) || !isObject(expected)) return actual;
  return Object.fromEntries(Object.keys(expected).map((key) => [key, projection(actual[key], expected[key])]));
}
