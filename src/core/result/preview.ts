import type { Action } from '../action/action.js';
import { isObject, type JsonObject } from '../common/json.js';
import { shorten } from '../common/text.js';
import { REDACTED } from './secret-mask.js';

/** Enough to recognise a value; file content would only be the caller's own bytes sent back. */
const MAX_VALUE_LENGTH = 500;

/** What safe mode answers in place of a write. */
export function previewOf(action: Action, input: JsonObject): JsonObject {
  const params = Object.entries(input).map(
    ([name, value]) => [name, action.params[name]?.spec.secret ? REDACTED : shortened(value)] as const,
  );
  return {
    status: 'preview',
    message: 'Safe mode: nothing was sent to GitLab. This is what the call would have done.',
    action: action.id,
    params: Object.fromEntries(params),
  };
}

function shortened(value: unknown): unknown {
  if (typeof value === 'string') return shorten(value, MAX_VALUE_LENGTH);
  if (Array.isArray(value)) return value.map(shortened);
  if (!isObject(value) || value instanceof Date) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, shortened(member)]));
}
