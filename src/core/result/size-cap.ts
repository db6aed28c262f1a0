import { isObject, type JsonObject } from '../common/json.js';
import { cutAt } from '../common/text.js';
import { estimateTokens } from './tokens.js';

/** Bytes of JSON: some 8,000 tokens of prose or code. */
export const MAX_RESULT_BYTES = 32_000;

/** Clients refuse a result of 25,000 tokens, and digits, base64 or rare characters cost up to one for each byte. */
const MAX_RESULT_TOKENS = 18_000;
const BYTES_PER_TOKEN = MAX_RESULT_BYTES / MAX_RESULT_TOKENS;

/** A field that would get less is left for later, so that a result has few enough cuts to name them all. */
const MIN_FIELD_BYTES = 800;

export type Cuttable = string | unknown[] | JsonObject;

/** A place in a result: the value at `path`, from its character, item or field number `offset`. */
export interface Position {
  readonly path: readonly string[];
  readonly offset: number;
}

/** Where the part that is shown ends. */
export interface Cut extends Position {
  readonly whole: Cuttable;
}

/** As much of `value` as the cap allows, from `start` on. */
export function capSize(value: Cuttable, start: Position = { path: [], offset: 0 }): { part: unknown; cuts: Cut[] } {
  const cuts: Cut[] = [];
  return { part: fit(value, MAX_RESULT_BYTES, start, cuts), cuts };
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

/** The start of a text that has a size of at most `budget`. */
export function fitText(text: string, budget: number): string {
  let kept = cutAt(text, Math.max(0, budget));
  while (kept && !fits(kept, budget)) kept = cutAt(kept, Math.floor((kept.length * budget) / sizeOf(kept)));
  return kept;
}

function fit(whole: unknown, budget: number, { path, offset }: Position, cuts: Cut[]): unknown {
  if (offset === 0 && fits(whole, budget)) return whole;
  const fitChild: FitChild = (key, child, share) => fit(child, share, { path: [...path, key], offset: 0 }, cuts);
  const cutAfter = (count: number, total: number): void => {
    if (offset + count < total) cuts.push({ path, offset: offset + count, whole: whole as Cuttable });
  };

  if (typeof whole === 'string') {
    const kept = fitText(whole.slice(offset), budget);
    cutAfter(kept.length, whole.length);
    return kept;
  }
  if (Array.isArray(whole)) {
    const count = countFitting(whole.slice(offset), budget, (item) => sizeOf(item) + BYTES_PER_TOKEN);
    cutAfter(Math.max(1, count), whole.length);
    if (count > 0 || offset >= whole.length) return whole.slice(offset, offset + count);
    // An item that is too large alone is cut inside.
    return [fitChild(String(offset), whole[offset], budget - 2)];
  }
  if (!isObject(whole)) return whole;
  const fields = Object.entries(whole).map(([key, value]) => ({ key, value, size: sizeOf(value) }));
  const count = countFitting(
    fields.slice(offset),
    budget,
    (field) => nameSize(field) + Math.min(field.size, budget / 2, MIN_FIELD_BYTES),
  );
  cutAfter(count, fields.length);
  return shareAmong(fields.slice(offset, offset + count), budget, fitChild);
}

type FitChild = (key: string, child: unknown, budget: number) => unknown;

interface SizedField {
  readonly key: string;
  readonly value: unknown;
  readonly size: number;
}

function nameSize({ key }: SizedField): number {
  return sizeOf(key) + 2 * BYTES_PER_TOKEN;
}

/** How many of the first items fit together. */
function countFitting<Item>(items: readonly Item[], budget: number, cost: (item: Item) => number): number {
  let used = 1;
  const firstOver = items.findIndex((item) => (used += cost(item)) > budget);
  return firstOver < 0 ? items.length : firstOver;
}

/** Small fields stay whole, and the large ones share what is left. */
function shareAmong(fields: readonly SizedField[], budget: number, fitChild: FitChild): JsonObject {
  let left = fields.reduce((rest, field) => rest - nameSize(field), budget - 1);
  const fitted = new Map<string, unknown>();
  for (const [index, { key, value }] of [...fields].sort((a, b) => a.size - b.size).entries()) {
    fitted.set(key, fitChild(key, value, Math.floor(left / (fields.length - index))));
    left -= sizeOf(fitted.get(key));
  }
  return Object.fromEntries(fields.map(({ key }) => [key, fitted.get(key)]));
}
