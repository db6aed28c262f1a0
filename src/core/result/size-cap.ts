import { ActionError } from '../errors.js';
import { isObject, type JsonObject, valueAt } from '../json.js';
import { cutAt, quote } from '../text.js';

/** Bytes of JSON: some 12,000 tokens of prose or code, and under the 25,000 at which clients refuse a result. */
export const MAX_RESULT_BYTES = 32_000;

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

function sizeOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value) ?? '');
}

function fit(value: unknown, budget: number, path: string, offset: number, cuts: Cut[]): unknown {
  if (sizeOf(value) <= budget) return value;
  if (typeof value === 'string') {
    const kept = fitText(value, budget);
    cuts.push({ path, kept: offset + kept.length, total: offset + value.length, unit: 'characters' });
    return kept;
  }
  if (Array.isArray(value)) return fitItems(value, budget, path, offset, cuts);
  return isObject(value) ? fitFields(value, budget, path, cuts) : value;
}

/** The start of a text that takes at most `budget` bytes as JSON. */
export function fitText(text: string, budget: number): string {
  let kept = cutAt(text, Math.max(0, budget));
  while (kept && sizeOf(kept) > budget) kept = cutAt(kept, Math.floor((kept.length * budget) / sizeOf(kept)));
  return kept;
}

/** Whole items while they fit. A first item that is too large alone is cut inside. */
function fitItems(items: unknown[], budget: number, path: string, offset: number, cuts: Cut[]): unknown[] {
  let count = 0;
  for (let used = 1; count < items.length && (used += sizeOf(items[count]) + 1) <= budget;) count++;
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
