import { getMetadataStorage } from 'class-validator';
import { Param, type Params, type ParamSpec, type ValueType } from './param.js';
import { type InputClass, validateWith } from './validate.js';

type Rule = ReturnType<ReturnType<typeof getMetadataStorage>['getTargetValidationMetadatas']>[number];

const TYPES: Record<string, ValueType> = {
  isInt: 'integer',
  isNumber: 'number',
  isBoolean: 'boolean',
  isArray: 'array',
  isObject: 'object',
};

const descriptions = new WeakMap<object, Map<string | symbol, string>>();

/** Describes a property of an input class to the model. */
export function Describe(description: string): PropertyDecorator {
  return (prototype, name) => {
    descriptions.set(prototype, (descriptions.get(prototype) ?? new Map<string, string>()).set(name, description));
  };
}

/** The parameters that a class-validator class declares. The class itself goes on checking them. */
export function paramsOf(inputClass: InputClass): Params {
  const storage = getMetadataStorage();
  const rulesByName = storage.groupByPropertyName(storage.getTargetValidationMetadatas(inputClass, '', true, false));
  const defaults = new inputClass() as Record<string, unknown>;
  const params: Record<string, Param> = {};
  for (const [name, rules] of Object.entries(rulesByName)) {
    const ofItems = rules.filter((rule) => rule.each);
    const own = specOf(rules.filter((rule) => !rule.each));
    params[name] = new Param({
      ...own,
      ...((ofItems.length > 0 || own.type === 'array') && { type: 'array', items: new Param(specOf(ofItems)) }),
      description: descriptionOf(inputClass.prototype as object, name),
      required: defaults[name] === undefined && !rules.some((rule) => rule.type === 'conditionalValidation'),
    });
  }
  validateWith(params, inputClass);
  return params;
}

function specOf(rules: Rule[]): ParamSpec {
  const constraints = (name: string): unknown[] => rules.find((rule) => rule.name === name)?.constraints ?? [];
  const has = (name: string): boolean => rules.some((rule) => rule.name === name);
  const choices = (constraints('isIn')[0] ?? constraints('isEnum')[1]) as unknown[] | undefined;
  const isNumeric = has('min') || has('max') || has('isPositive') || typeof choices?.[0] === 'number';
  const type = Object.entries(TYPES).find(([name]) => has(name))?.[1] ?? (isNumeric ? 'number' : 'string');
  return {
    type,
    enum: type === 'string' ? (choices as string[] | undefined) : undefined,
    minimum: (constraints('min')[0] as number | undefined) ?? (type === 'integer' && has('isPositive') ? 1 : undefined),
    maximum: constraints('max')[0] as number | undefined,
  };
}

function descriptionOf(prototype: object | null, name: string): string | undefined {
  if (!prototype) return undefined;
  return (
    descriptions.get(prototype)?.get(name) ?? descriptionOf(Object.getPrototypeOf(prototype) as object | null, name)
  );
}
