import {
  IsArray,
  IsBoolean,
  IsIn,
  IsInt,
  IsNumber,
  IsObject,
  IsString,
  Matches,
  Max,
  Min,
  validateSync,
} from 'class-validator';
import type { JsonObject } from '../../common/json.js';
import { quote } from '../../common/text.js';
import type { Params, ParamSpec, ValueType } from './param.js';

export type InputClass<Input extends object = object> = new () => Input;

const TYPE_RULES: Record<ValueType, (options: { each: boolean }) => PropertyDecorator> = {
  string: IsString,
  integer: IsInt,
  number: (options) => IsNumber({}, options),
  boolean: IsBoolean,
  array: IsArray,
  object: IsObject,
};

const classes = new WeakMap<Params, InputClass>();
const authored = new WeakSet<InputClass>();

/** Has `params` checked by a class that its author wrote, in place of one made from them. */
export function validateWith(params: Params, inputClass: InputClass): void {
  authored.add(inputClass);
  classes.set(params, inputClass);
}

/** Checks the values that are present, and returns them as an instance of the input class. */
export function validate(
  values: JsonObject,
  params: Params,
  prefix: string,
): { input: JsonObject; problems: string[] } {
  const inputClass = classFor(params);
  const input = Object.assign(new inputClass(), values);
  const errors = validateSync(input, {
    // An author's @ValidateIf may ask for a value that is absent.
    skipUndefinedProperties: !authored.has(inputClass),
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

/** Made at first use: class-validator slows down with each class that it knows, and most actions are never called. */
function classFor(params: Params): InputClass {
  let inputClass = classes.get(params);
  if (!inputClass) {
    inputClass = class Input {};
    for (const [name, { spec }] of Object.entries(params)) {
      for (const rule of rulesFor(spec, false)) rule(inputClass.prototype as object, name);
    }
    classes.set(params, inputClass);
  }
  return inputClass;
}

function rulesFor(spec: ParamSpec, each: boolean): PropertyDecorator[] {
  const rules = [TYPE_RULES[spec.type]({ each })];
  if (spec.enum) rules.push(IsIn(spec.enum, { each }));
  if (spec.minimum !== undefined) rules.push(Min(spec.minimum, { each }));
  // Past the safe range a number is no longer the one that was sent.
  if (spec.type === 'integer' || spec.maximum !== undefined)
    rules.push(Max(spec.maximum ?? Number.MAX_SAFE_INTEGER, { each }));
  if (spec.pattern)
    rules.push(Matches(spec.pattern.regex, { each, message: `$property must ${spec.pattern.expected}` }));
  return spec.items ? [...rules, ...rulesFor(spec.items.spec, true)] : rules;
}
