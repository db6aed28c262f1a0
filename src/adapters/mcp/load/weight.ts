// About how much memory a message takes for as long as its call runs.

/** A connection with its request and response. */
export const CONNECTION_WEIGHT = 12 * 1024;

/** A running call. With its connection, a held wait measures 24 KiB. */
export const CALL_WEIGHT = 20 * 1024;

/** The result of a request in a batch may have to wait for the others'. */
export const RESULT_WEIGHT = 64 * 1024;

/** Text is held as it was parsed and again on its way to GitLab, at up to two bytes a character. */
export const BYTE_WEIGHT = 4;

/** A value is copied as it is checked. */
const VALUE_WEIGHT = 128;

/** `message` has passed `checkShape`, which bounds the recursion. */
export function weightOf(message: unknown): number {
  // Text may be read as a list or as JSON, with a value for each comma.
  if (typeof message === 'string') return message.length * BYTE_WEIGHT + commasIn(message) * VALUE_WEIGHT;
  if (typeof message !== 'object' || message === null) return 0;
  let weight = 0;
  for (const key in message) weight += VALUE_WEIGHT + key.length * BYTE_WEIGHT + weightOf(message[key as never]);
  return weight;
}

function commasIn(text: string): number {
  let count = 0;
  for (let index = text.indexOf(','); index >= 0; index = text.indexOf(',', index + 1)) count++;
  return count;
}
