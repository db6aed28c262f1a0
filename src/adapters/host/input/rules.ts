// What class-validator's rules say of a value, in the terms of a JSON Schema.
import type { getMetadataStorage } from 'class-validator';
import type { ParamSpec, ValueType } from '../../../core/action/input/param.js';
import type { JsonObject } from '../../../core/common/json.js';

export type ValidationRule = ReturnType<ReturnType<typeof getMetadataStorage>['getTargetValidationMetadatas']>[number];

const TYPES: Record<string, ValueType> = {
  isString: 'string',
  isInt: 'integer',
  isNumber: 'number',
  isBoolean: 'boolean',
  isArray: 'array',
  isObject: 'object',
};

/** From a rule's constraints. A schema's pattern has no flags, so one that depends on them is only checked. */
const KEYWORDS: Record<string, (...constraints: never[]) => JsonObject> = {
  isUuid: () => ({ format: 'uuid' }),
  isEmail: () => ({ format: 'email' }),
  isUrl: () => ({ format: 'uri' }),
  minLength: (minLength: number) => ({ minLength }),
  maxLength: (maxLength: number) => ({ maxLength }),
  isLength: (minLength: number, maxLength?: number) => ({ minLength, ...(maxLength !== undefined && { maxLength }) }),
  arrayNotEmpty: () => ({ minItems: 1 }),
  arrayMinSize: (minItems: number) => ({ minItems }),
  arrayMaxSize: (maxItems: number) => ({ maxItems }),
  matches(pattern: RegExp | string, modifiers?: string) {
    const { source, flags } = new RegExp(pattern, modifiers);
    return /[ims]/.test(flags) ? {} : { pattern: source };
  },
};

export function keywordsOf(rules: ValidationRule[]): JsonObject | undefined {
  const found = rules.map(({ name = '', constraints }) => KEYWORDS[name]?.(...((constraints ?? []) as never[])));
  return found.some(Boolean) ? (Object.assign({}, ...found) as JsonObject) : undefined;
}

/** `declared` is the type for a value whose rules name none. */
export function valueSpec(rules: ValidationRule[], declared?: ValueType): ParamSpec {
  const constraints = (name: string): unknown[] => rules.find((rule) => rule.name === name)?.constraints ?? [];
  const has = (name: string): boolean => rules.some((rule) => rule.name === name);
  if (has('isDate')) return { type: 'string', description: '(ISO 8601)', read: (text: string) => new Date(text) };

  const choices = (constraints('isIn')[0] ?? constraints('isEnum')[1]) as unknown[] | undefined;
  const isNumeric = has('min') || has('max') || has('isPositive') || typeof choices?.[0] === 'number';
  const named = Object.entries(TYPES).find(([name]) => has(name))?.[1];
  const type = named ?? declared ?? (isNumeric ? 'number' : 'string');
  return {
    type,
    // Some clients take only text in an enum.
    ...(choices && (type === 'string' ? { enum: choices as string[] } : { description: `(${choices.join(', ')})` })),
    minimum: (constraints('min')[0] as number | undefined) ?? (type === 'integer' && has('isPositive') ? 1 : undefined),
    maximum: constraints('max')[0] as number | undefined,
    keywords: keywordsOf(rules),
  };
}
