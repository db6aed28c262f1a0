import type { Action } from '../action.js';
import type { JsonObject } from '../json.js';
import { shorten } from '../text.js';

/** Enough to recognise a value; file content would only be the caller's own bytes sent back. */
const MAX_VALUE_LENGTH = 500;

/** What safe mode answers in place of a write. */
export function previewOf(action: Action, input: JsonObject): JsonObject {
  const params = Object.entries(input).map(
    ([name, value]) => [name, typeof value === 'string' ? shorten(value, MAX_VALUE_LENGTH) : value] as const,
  );
  return {
    status: 'preview',
    message: 'Safe mode: nothing was sent to GitLab. This is what the call would have done.',
    action: action.id,
    params: Object.fromEntries(params),
  };
}
