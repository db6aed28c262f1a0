import { getMetadataStorage } from 'class-validator';
import { Param, type Params, type ParamSpec, type ValueType } from '../../../core/action/input/param.js';
import { type InputClass, validateWith } from '../../../core/action/input/validate.js';
import { DESCRIPTION, NESTED_CLASS } from './decorators.js';
import { keywordsOf, type ValidationRule, valueSpec } from './rules.js';
import { apiPropertyOf, withApiProperty } from './swagger.js';

/** For a property whose rules name no type: what TypeScript recorded of its declaration. */
const TYPES_BY_DECLARATION = new Map<unknown, ValueType>([
  [Number, 'number'],
  [Boolean, 'boolean'],
  [Array, 'array'],
]);

function metadataOf(key: string | symbol, dto: InputClass, name: string): unknown {
  return Reflect.getMetadata(key, dto.prototype as object, name);
}

/** The parameters that a class-validator class declares. The class itself goes on checking them. */
export async function paramsOf(dto: InputClass, enclosing: readonly InputClass[] = []): Promise<Params> {
  if (enclosing.includes(dto)) throw new Error(`${dto.name} contains itself, which a tool's schema cannot express.`);
  const storage = getMetadataStorage();
  const rulesByName = storage.groupByPropertyName(storage.getTargetValidationMetadatas(dto, '', false, false));
  const defaults = new dto() as Record<string, unknown>;
  const params: Record<string, Param> = {};
  for (const [name, rules] of Object.entries(rulesByName)) {
    // class-validator would skip it without a word.
    if (rules.some((rule) => storage.getTargetValidatorConstraints(rule.constraintCls).some(({ async }) => async)))
      throw new Error(`${dto.name}.${name} has an asynchronous validator. Make that check in the action.`);

    const isNested = rules.some((rule) => rule.type === 'nestedValidation');
    const members = isNested ? await paramsOf(await nestedClass(dto, name), [...enclosing, dto]) : undefined;
    const api = apiPropertyOf(dto, name);
    const declared = TYPES_BY_DECLARATION.get(metadataOf('design:type', dto, name));
    const spec = withApiProperty(propertySpec(rules, declared, members), api);
    const hasDefault = defaults[name] !== undefined;
    const sentences = [
      (metadataOf(DESCRIPTION, dto, name) as string | undefined) ?? api.description,
      spec.description,
      api.example !== undefined && `(such as ${JSON.stringify(api.example)})`,
      hasDefault && `(default ${JSON.stringify(defaults[name])})`,
    ];
    params[name] = new Param({
      ...spec,
      description: sentences.filter(Boolean).join(' '),
      required: !hasDefault && !rules.some((rule) => rule.type === 'conditionalValidation'),
    });
  }
  validateWith(params, dto);
  return params;
}

function propertySpec(
  rules: ValidationRule[],
  declared: ValueType | undefined,
  members: Params | undefined,
): ParamSpec {
  const [ofItems, ofValue] = [rules.filter((rule) => rule.each), rules.filter((rule) => !rule.each)];
  const own = valueSpec(ofValue, declared);
  const nested = members && ({ type: 'object', members } as const);
  if (own.type !== 'array' && ofItems.length === 0) return nested ?? own;
  return { type: 'array', items: new Param(nested ?? valueSpec(ofItems)), keywords: keywordsOf(ofValue) };
}

async function nestedClass(dto: InputClass, name: string): Promise<InputClass> {
  const named = metadataOf(NESTED_CLASS, dto, name) as (() => InputClass) | undefined;
  if (named) return named();
  const found = [await transformedClass(dto, name), metadataOf('design:type', dto, name)].find(
    (type) => typeof type === 'function' && type !== Array && type !== Object,
  );
  if (found) return found as InputClass;
  throw new Error(`${dto.name}.${name} is nested, but its class is not known. Add @Nested or @Type(() => TheClass).`);
}

/** The class that `@Type` names. class-transformer keeps its metadata to itself, so it is asked to make an instance. */
async function transformedClass(dto: InputClass, name: string): Promise<unknown> {
  try {
    const { plainToInstance } = await import('class-transformer');
    const made = plainToInstance(dto, { [name]: [{}] }, { ignoreDecorators: true }) as Record<string, object[]>;
    return made[name]?.[0]?.constructor;
  } catch {
    // It is an optional peer, and a @Transform may not take the empty object.
    return undefined;
  }
}
