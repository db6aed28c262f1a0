import { ActionError, messageOf } from '../../common/errors.js';
import { holdsMoreValuesThan, INPUT_LIMITS, isObject, nestsDeeperThan } from '../../common/json.js';
import { didYouMean, quote } from '../../common/text.js';
import type { ParamSpec } from './param.js';

const BOOLEANS = new Map([
  ...['true', 'yes', '1'].map((word) => [word, true] as const),
  ...['false', 'no', '0'].map((word) => [word, false] as const),
]);

/** Those of commits and discussions are hashes. */
const NUMERIC_ID = /(?<!commit_|discussion_)(?<![a-z])i?ids?$/;

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || value === '';
}

export function asBoolean(value: unknown): boolean | undefined {
  return typeof value === 'object' ? undefined : BOOLEANS.get(`${value as string}`.trim().toLowerCase());
}

/** Reads a value by its meaning. One that has none in this type comes back as it is, for validation to name. */
export function coerce(value: unknown, spec: ParamSpec, name: string): unknown {
  switch (spec.type) {
    case 'string':
      return asText(value, spec, name);
    case 'integer':
    case 'number':
      return typeof value === 'string' ? asNumber(value, spec, name) : value;
    case 'boolean':
      return asBoolean(value) ?? value;
    case 'array':
      return asArray(value, spec, name);
    case 'object':
      return asObject(value, spec, name);
  }
}

function asNumber(text: string, { names }: ParamSpec, name: string): number | string {
  const word = text
    .trim()
    .toLowerCase()
    .replace(/^#(?=\d+$)/, '');
  if (/^[+-]?\d+(\.\d+)?$/.test(word)) return Number(word);
  if (!names) return text;
  const number = names.get(word) ?? names.get(word.replace(/[ -]/g, '_')) ?? names.get(word.replace(/s$/, ''));
  if (number !== undefined) return number;
  const known = [...names.keys()];
  throw new ActionError(
    'input',
    `${name} must be a number or one of ${known.join(', ')} (got ${quote(text)}).${didYouMean(word, known)}`,
  );
}

function asText(value: unknown, { enum: choices, place, takesId }: ParamSpec, name: string): unknown {
  if (typeof value === 'object') return value;
  const text = `${value as string}`;
  // Parsing has made 2.0 into 2, and 1e3 into 1000. Only an id means the same however its number was written.
  const isId = Number.isSafeInteger(value) && (Boolean(place ?? takesId) || NUMERIC_ID.test(ownName(name)));
  if (typeof value === 'number' && !isId && !choices) throw numberAsText(name);
  if (text.includes('<') && text.trim() === `<${ownName(name)}>`)
    throw new ActionError(
      'input',
      `${name} is the placeholder ${text.trim()} of an example. Put the real value there.`,
    );
  return choices?.find((choice) => choice.toLowerCase() === text.trim().toLowerCase()) ?? text;
}

/** It does not repeat the number, which may be a secret. */
export function numberAsText(name: string): ActionError {
  const problem = 'came as a number, which may have lost digits (2.0 arrives as 2)';
  return new ActionError('input', `${name} is text, and ${problem}. Send it in quotes.`);
}

/** `title` of `links[0].title`, and `labels` of `labels[2]`. */
function ownName(name: string): string {
  return name.replace(/^.*\.|\[\d+\]$/g, '');
}

function holdsRoundedNumber(value: unknown): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsRoundedNumber);
}

function asObject(given: unknown, { members }: ParamSpec, name: string): unknown {
  const value = typeof given === 'string' ? jsonIn(given, name) : given;
  if (members || !holdsRoundedNumber(value)) return value;
  throw new ActionError('input', `${name} holds a number too long to arrive exactly. Send it in quotes.`);
}

function asArray(value: unknown, spec: ParamSpec, name: string): unknown[] {
  if (Array.isArray(value)) return value;
  if (typeof value !== 'string') return itemsIn(value, spec);
  // A label such as "[WIP] docs" or "[2.0] docs" starts with a bracket too, but not like JSON.
  if (spec.items?.spec.type === 'object' || /^\[\s*(["'{]|([\d-][^\]]*)?\]?$)/.test(value.trim()))
    return itemsIn(jsonIn(value, name), spec);
  const items = value.split(',', INPUT_LIMITS.values + 1);
  if (items.length > INPUT_LIMITS.values) throw tooMany(name);
  return items.map((item) => item.trim());
}

/** One item stands for a list of it, and `{NAME: value}` for a list of keys and values. */
function itemsIn(given: unknown, { items }: ParamSpec): unknown[] {
  const members = items?.spec.members;
  const isByName =
    members?.key && members.value && isObject(given) && !Object.keys(given).some((key) => Object.hasOwn(members, key));
  return isByName ? Object.entries(given).map(([key, value]) => ({ key, value })) : [given].flat();
}

function tooMany(name: string): ActionError {
  return new ActionError('input', `${name} holds more than ${INPUT_LIMITS.values} values. Send fewer at a time.`);
}

/** JSON inside a text has passed the transport's limits unseen, so they apply again here. */
function jsonIn(text: string, name: string): unknown {
  if (holdsMoreValuesThan(text, INPUT_LIMITS.values)) throw tooMany(name);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new ActionError(
      'input',
      `${name} is text, and not valid JSON (${messageOf(error)}). Send it as a JSON value.`,
    );
  }
  if (!nestsDeeperThan(value, INPUT_LIMITS.nesting)) return value;
  throw new ActionError('input', `${name} nests more than ${INPUT_LIMITS.nesting} levels deep.`);
}
