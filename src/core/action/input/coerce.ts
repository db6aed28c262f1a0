import { ActionError, messageOf } from '../../common/errors.js';
import { holdsMoreValuesThan, INPUT_LIMITS, nestsDeeperThan } from '../../common/json.js';
import type { ParamSpec } from './param.js';

const BOOLEANS = new Map([
  ...['true', 'yes', '1'].map((word) => [word, true] as const),
  ...['false', 'no', '0'].map((word) => [word, false] as const),
]);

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
      return typeof value === 'string' ? asNumber(value, spec) : value;
    case 'boolean':
      return asBoolean(value) ?? value;
    case 'array':
      return asArray(value, spec, name);
    case 'object':
      return typeof value === 'string' ? parseJson(value, name) : value;
  }
}

function asNumber(text: string, { names }: ParamSpec): number | string {
  const word = text
    .trim()
    .toLowerCase()
    .replace(/^#(?=\d+$)/, '');
  return /^[+-]?\d+(\.\d+)?$/.test(word) ? Number(word) : (names?.get(word) ?? text);
}

function asText(value: unknown, { enum: choices }: ParamSpec, name: string): unknown {
  if (typeof value === 'object') return value;
  // Version 1.10 arrives as 1.1.
  if (typeof value === 'number' && !Number.isInteger(value)) {
    const problem = `came as the number ${value}, which may have lost a final 0`;
    throw new ActionError('input', `${name} is text, and ${problem}. Send it in quotes.`);
  }
  const text = `${value as string}`;
  return choices?.find((choice) => choice.toLowerCase() === text.trim().toLowerCase()) ?? text;
}

function asArray(value: unknown, spec: ParamSpec, name: string): unknown[] {
  if (Array.isArray(value)) return value;
  if (typeof value !== 'string') return [value];
  // A label such as "[WIP] docs" or "[2.0] docs" starts with a bracket too, but not like JSON.
  if (spec.items?.spec.type === 'object' || /^\[\s*(["'{]|([\d-][^\]]*)?\]?$)/.test(value.trim()))
    return [parseJson(value, name)].flat();
  const items = value.split(',', INPUT_LIMITS.values + 1);
  if (items.length > INPUT_LIMITS.values) throw tooMany(name);
  return items.map((item) => item.trim());
}

function tooMany(name: string): ActionError {
  return new ActionError('input', `${name} holds more than ${INPUT_LIMITS.values} values. Send fewer at a time.`);
}

/** JSON inside a text has passed the transport's limits unseen, so they apply again here. */
function parseJson(text: string, name: string): unknown {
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
