import { ActionError } from '../common/errors.js';
import { isObject, type JsonObject, valueAt } from '../common/json.js';
import { cutAt, quote } from '../common/text.js';
import { estimateTokens } from './tokens.js';

/** Bytes of JSON: some 8,000 tokens of prose or code. */
export const MAX_RESULT_BYTES = 32_000;

/** Clients refuse a result of 25,000 tokens, and digits, base64 or rare characters cost up to one for each byte. */
const MAX_RESULT_TOKENS = 18_000;
const BYTES_PER_TOKEN = MAX_RESULT_BYTES / MAX_RESULT_TOKENS;

const MAX_CUTS_NAMED = 3;

interface Cut {
  readonly path: string;
  readonly kept: number;
  readonly total: number;
  readonly unit: 'characters' | 'items' | 'fields';
}

/**
 * Fits a result to the cap, and says what was cut. A read can be called again with `continue_at`, which this
 * function wrote as `<path>:<offset>`, to get the rest of that one value.
 */
export function capSize(
  result: JsonObject,
  repeatable: boolean,
  continueAt?: string,
): { data: JsonObject; notes: string[] } {
  const cuts: Cut[] = [];
  let data: JsonObject;
  if (continueAt === undefined) {
    data = fit(result, MAX_RESULT_BYTES, '', 0, cuts) as JsonObject;
  } else {
    const { path, offset, value } = resume(result, continueAt);
    data = { [path]: fit(value, MAX_RESULT_BYTES, path, offset, cuts) };
  }
  const notes = cuts.slice(0, MAX_CUTS_NAMED).map(({ path, kept, total, unit }) => {
    const again = `call again with the same parameters and continue_at: "${path}:${kept}"`;
    const advice = repeatable && unit !== 'fields' ? again : 'read the object with fewer fields';
    return `Too large: ${path || 'the result'} was cut after ${kept} of ${total} ${unit}. For the rest, ${advice}.`;
  });
  if (cuts.length > MAX_CUTS_NAMED) notes.push(`${cuts.length - MAX_CUTS_NAMED} more values were cut.`);
  return { data, notes };
}

function resume(result: JsonObject, continueAt: string): { path: string; offset: number; value: unknown } {
  const [, path = '', digits] = /^(.+):(\d+)$/.exec(continueAt) ?? [];
  const value = valueAt(result, path);
  if (typeof value !== 'string' && !Array.isArray(value)) {
    throw new ActionError(
      'input',
      `continue_at ${quote(continueAt)} names no text or list in this result. Leave it out.`,
    );
  }
  return { path, offset: Number(digits), value: value.slice(Number(digits)) };
}

/** How much of `MAX_RESULT_BYTES` a value takes: its bytes as JSON, or more where it is dense in tokens. */
export function sizeOf(value: unknown): number {
  const json = JSON.stringify(value) ?? '';
  const bytes = Buffer.byteLength(json);
  return bytes > MAX_RESULT_BYTES ? bytes : Math.max(bytes, Math.ceil(estimateTokens(json) * BYTES_PER_TOKEN));
}

/** Most values are so small that their tokens need no counting: no byte is more than one. */
export function fits(value: unknown, budget: number): boolean {
  const bytes = Buffer.byteLength(JSON.stringify(value) ?? '');
  return bytes * BYTES_PER_TOKEN <= budget || (bytes <= budget && sizeOf(value) <= budget);
}

function fit(value: unknown, budget: number, path: string, offset: number, cuts: Cut[]): unknown {
  if (fits(value, budget)) return value;
  if (typeof value === 'string') {
    const kept = fitText(value, budget);
    cuts.push({ path, kept: offset + kept.length, total: offset + value.length, unit: 'characters' });
    return kept;
  }
  if (Array.isArray(value)) return fitItems(value, budget, path, offset, cuts);
  return isObject(value) ? fitFields(value, budget, path, cuts) : value;
}

/** The start of a text that has a size of at most `budget`. */
export function fitText(text: string, budget: number): string {
  let kept = cutAt(text, Math.max(0, budget));
  while (kept && !fits(kept, budget)) kept = cutAt(kept, Math.floor((kept.length * budget) / sizeOf(kept)));
  return kept;
}

/** Whole items while they fit. A first item that is too large alone is cut inside. */
function fitItems(items: unknown[], budget: number, path: string, offset: number, cuts: Cut[]): unknown[] {
  let count = 0;
  let used = 1;
  for (const item of items) {
    used += sizeOf(item) + BYTES_PER_TOKEN;
    if (used > budget) break;
    count++;
  }
  const kept = Math.max(1, count);
  if (kept < items.length) cuts.push({ path, kept: offset + kept, total: offset + items.length, unit: 'items' });
  return count > 0
    ? items.slice(0, count)
    : items.slice(0, 1).map((item) => fit(item, budget - 2, `${path}.${offset}`, 0, cuts));
}

/** Small fields stay whole, and the large ones share what is left. */
function fitFields(object: JsonObject, budget: number, path: string, cuts: Cut[]): JsonObject {
  const allKeys = Object.keys(object);
  const keys: string[] = [];
  let left = budget - 1;
  for (const key of allKeys) {
    const overhead = sizeOf(key) + 2;
    if (left - overhead < budget / 2) break;
    left -= overhead;
    keys.push(key);
  }
  if (keys.length < allKeys.length) cuts.push({ path, kept: keys.length, total: allKeys.length, unit: 'fields' });

  const fitted: JsonObject = Object.fromEntries(keys.map((key) => [key, undefined]));
  const bySize = keys.map((key) => ({ key, size: sizeOf(object[key]) })).sort((a, b) => a.size - b.size);
  for (const [index, { key }] of bySize.entries()) {
    fitted[key] = fit(object[key], Math.floor(left / (bySize.length - index)), path ? `${path}.${key}` : key, 0, cuts);
    left -= sizeOf(fitted[key]);
  }
  return fitted;
}
