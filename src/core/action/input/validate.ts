import { IsArray, IsBoolean, IsIn, IsInt, IsNumber, IsObject, IsString, Matches, Max, Min } from 'class-validator';
import { isArray, isBoolean, isIn, isInt, isNumber, isObject, isString, matches, max, min } from 'class-validator';
import { validateSync } from 'class-validator';
import type { JsonObject } from '../../common/json.js';
import { memoized } from '../../common/memoized.js';
import { quote } from '../../common/text.js';
import type { Params, ParamSpec, ValueType } from './param.js';

export type InputClass<Input extends object = object> = new () => Input;

/** One of class-validator's rules in both its forms: the function, and the decorator, which also words a problem. */
type ValueRule = readonly [
  holds: (value: unknown) => boolean,
  decorator: (options: { each: boolean }) => PropertyDecorator,
];

const TYPE_RULES: Record<ValueType, ValueRule> = {
  string: [isString, IsString],
  integer: [isInt, IsInt],
  number: [(value) => isNumber(value), (options) => IsNumber({}, options)],
  boolean: [isBoolean, IsBoolean],
  array: [isArray, IsArray],
  object: [isObject, IsObject],
};

const made = new WeakMap<Params, InputClass>();
const authored = new WeakMap<Params, InputClass>();

/** Has `params` checked by a class that its author wrote, in place of one made from them. */
export function validateWith(params: Params, inputClass: InputClass): void {
  authored.set(params, inputClass);
}

/** Checks the values that are present, and returns them, as an instance of the author's class if there is one. */
export function validate(
  values: JsonObject,
  params: Params,
  prefix: string,
): { input: JsonObject; problems: string[] } {
  const isAuthored = authored.has(params);
  if (!isAuthored && Object.keys(values).every((name) => fits(values[name], params[name]!.spec)))
    return { input: values, problems: [] };

  const inputClass = authored.get(params) ?? classFor(params);
  const input = Object.assign(new inputClass(), values);
  const errors = validateSync(input, {
    // An author's @ValidateIf may ask for a value that is absent.
    skipUndefinedProperties: !isAuthored,
    stopAtFirstError: true,
    forbidUnknownValues: false,
  });
  // The reader has already named what is required, and what is wrong inside a nested object.
  const own = errors.filter(
    ({ constraints, property, value }) => constraints && (value !== undefined || !params[property]?.spec.required),
  );
  const problems = own.map(({ constraints = {}, property, value }) => {
    if (value === undefined) return `${prefix}${property} is required.`;
    // Text may be a secret, such as a variable's value, so only short values are repeated.
    const isLongText = typeof value === 'string' && value.length > 19;
    const got = isLongText || params[property]?.spec.secret ? '' : ` (got ${quote(value)})`;
    return `${prefix}${Object.values(constraints)[0]}${got}.`;
  });
  return { input, problems };
}

function fits(value: unknown, spec: ParamSpec): boolean {
  const { items } = spec;
  return (
    rulesFor(spec).every((rule) => rule[0](value)) &&
    (!items || (Array.isArray(value) && value.every((item) => fits(item, items.spec))))
  );
}

/** Made only to word a problem: each class that class-validator knows slows down all its later checks. */
function classFor(params: Params): InputClass {
  let inputClass = made.get(params);
  if (!inputClass) {
    inputClass = class Input {};
    for (const [name, { spec }] of Object.entries(params)) {
      for (const decorate of decoratorsFor(spec, false)) decorate(inputClass.prototype as object, name);
    }
    made.set(params, inputClass);
  }
  return inputClass;
}

function decoratorsFor(spec: ParamSpec, each: boolean): PropertyDecorator[] {
  const own = rulesFor(spec).map(([, decorator]) => decorator({ each }));
  return spec.items ? [...own, ...decoratorsFor(spec.items.spec, true)] : own;
}

const rulesFor = memoized(({ type, enum: choices, minimum, maximum, pattern }: ParamSpec): ValueRule[] => {
  const rules = [TYPE_RULES[type]];
  // Past the safe range a number is no longer the one that was sent.
  const most = maximum ?? (type === 'integer' ? Number.MAX_SAFE_INTEGER : undefined);
  if (choices) rules.push([(value) => isIn(value, choices), (options) => IsIn(choices, options)]);
  if (minimum !== undefined) rules.push([(value) => min(value, minimum), (options) => Min(minimum, options)]);
  if (most !== undefined) rules.push([(value) => max(value, most), (options) => Max(most, options)]);
  if (pattern) {
    const { regex, expected } = pattern;
    const message = `$property must ${expected}`;
    rules.push([(value) => matches(value as string, regex), (options) => Matches(regex, { ...options, message })]);
  }
  return rules;
});
