import { getMetadataStorage, ValidateNested } from 'class-validator';
import { Param, type Params, type ParamSpec, type ValueType } from './param.js';
import { type InputClass, validateWith } from './validate.js';

type Rule = ReturnType<ReturnType<typeof getMetadataStorage>['getTargetValidationMetadatas']>[number];

const TYPES_BY_RULE: Record<string, ValueType> = {
  isString: 'string',
  isInt: 'integer',
  isNumber: 'number',
  isBoolean: 'boolean',
  isArray: 'array',
  isObject: 'object',
};

/** For a property whose rules name no type: what TypeScript recorded of its declaration. */
const TYPES_BY_DECLARATION = new Map<unknown, ValueType>([
  [Number, 'number'],
  [Boolean, 'boolean'],
  [Array, 'array'],
]);

const DESCRIPTION = Symbol('Describe');
const NESTED_CLASS = Symbol('Nested');

/** Describes a property of an input class to the model. */
export function Describe(description: string): PropertyDecorator {
  return (prototype, name) => Reflect.defineMetadata(DESCRIPTION, description, prototype, name);
}

/** Names the class of a nested object, or of each object in an array. It includes `@ValidateNested()`. */
export function Nested(inputClass: () => InputClass): PropertyDecorator {
  return (prototype, name) => {
    Reflect.defineMetadata(NESTED_CLASS, inputClass, prototype, name);
    ValidateNested()(prototype, name);
  };
}

/** The parameters that a class-validator class declares. The class itself goes on checking them. */
export function paramsOf(inputClass: InputClass, enclosing: readonly InputClass[] = []): Params {
  if (enclosing.includes(inputClass))
    throw new Error(`${inputClass.name} contains itself, which a tool's schema cannot express.`);
  const storage = getMetadataStorage();
  const rulesByName = storage.groupByPropertyName(storage.getTargetValidationMetadatas(inputClass, '', false, false));
  const defaults = new inputClass() as Record<string, unknown>;
  const params: Record<string, Param> = {};
  for (const [name, rules] of Object.entries(rulesByName)) {
    const label = `${inputClass.name}.${name}`;
    const metadata = (key: string | symbol): unknown => Reflect.getMetadata(key, inputClass.prototype as object, name);
    // class-validator would skip it without a word.
    if (rules.some((rule) => storage.getTargetValidatorConstraints(rule.constraintCls).some(({ async }) => async)))
      throw new Error(`${label} has an asynchronous validator. Make that check in the action.`);

    const declared = metadata('design:type');
    const isNested = rules.some((rule) => rule.type === 'nestedValidation');
    const members = isNested
      ? paramsOf(nestedClass(metadata(NESTED_CLASS), declared, label), [...enclosing, inputClass])
      : undefined;
    const spec = propertySpec(rules, TYPES_BY_DECLARATION.get(declared), members);
    const fallback = defaults[name] === undefined ? undefined : `(default ${JSON.stringify(defaults[name])})`;
    params[name] = new Param({
      ...spec,
      description: [metadata(DESCRIPTION) as string | undefined, spec.description, fallback].filter(Boolean).join(' '),
      required: !fallback && !rules.some((rule) => rule.type === 'conditionalValidation'),
    });
  }
  validateWith(params, inputClass);
  return params;
}

function nestedClass(named: unknown, declared: unknown, label: string): InputClass {
  if (named) return (named as () => InputClass)();
  if (typeof declared === 'function' && declared !== Array && declared !== Object) return declared as InputClass;
  throw new Error(`${label} is nested, but its class is not known. Add @Nested(() => TheClass).`);
}

function propertySpec(rules: Rule[], declared: ValueType | undefined, members: Params | undefined): ParamSpec {
  const ofItems = rules.filter((rule) => rule.each);
  const own = valueSpec(
    rules.filter((rule) => !rule.each),
    declared,
  );
  const nested = members && ({ type: 'object', members } as const);
  if (own.type !== 'array' && ofItems.length === 0) return nested ?? own;
  return { type: 'array', items: new Param(nested ?? valueSpec(ofItems)) };
}

function valueSpec(rules: Rule[], declared?: ValueType): ParamSpec {
  const constraints = (name: string): unknown[] => rules.find((rule) => rule.name === name)?.constraints ?? [];
  const has = (name: string): boolean => rules.some((rule) => rule.name === name);
  if (has('isDate')) return { type: 'string', description: '(ISO 8601)', read: (text: string) => new Date(text) };

  const choices = (constraints('isIn')[0] ?? constraints('isEnum')[1]) as unknown[] | undefined;
  const isNumeric = has('min') || has('max') || has('isPositive') || typeof choices?.[0] === 'number';
  const named = Object.entries(TYPES_BY_RULE).find(([name]) => has(name))?.[1];
  const type = named ?? declared ?? (isNumeric ? 'number' : 'string');
  return {
    type,
    // Some clients take only text in an enum.
    ...(choices && (type === 'string' ? { enum: choices as string[] } : { description: `(${choices.join(', ')})` })),
    minimum: (constraints('min')[0] as number | undefined) ?? (type === 'integer' && has('isPositive') ? 1 : undefined),
    maximum: constraints('max')[0] as number | undefined,
  };
}
