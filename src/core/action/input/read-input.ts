import { ActionError } from '../../common/errors.js';
import { isObject, type JsonObject } from '../../common/json.js';
import { memoized } from '../../common/memoized.js';
import { didYouMean, quote } from '../../common/text.js';
import { coerce, isBlank } from './coerce.js';
import { withOurNames } from './other-names.js';
import type { Params, ParamSpec, ReadContext } from './param.js';
import { validate } from './validate.js';

/** Rules across parameters. Each inner list is one group of names. */
export interface Combinations {
  readonly exactlyOne?: readonly (readonly string[])[];
  readonly atMostOne?: readonly (readonly string[])[];
  readonly atLeastOne?: readonly (readonly string[])[];
}

const MAX_PROBLEMS_SHOWN = 5;

/** Each object is checked by itself, while other callers wait. */
const MAX_OBJECTS_IN_A_LIST = 3000;

/** The one normaliser: arguments as a model sent them become checked input, or one error that names each problem. */
export function readInput(
  given: JsonObject,
  declared: { params: Params } & Combinations,
  context: ReadContext,
): JsonObject {
  const reader = new Reader(context);
  const input = reader.members(given, declared.params, '');
  const problems = reader.problems.length > 0 ? reader.problems : combinationProblems(input, declared);
  if (problems.length === 0) return input;
  const more = problems.length > MAX_PROBLEMS_SHOWN ? ` (${problems.length - MAX_PROBLEMS_SHOWN} more problems)` : '';
  throw new ActionError('input', problems.slice(0, MAX_PROBLEMS_SHOWN).join(' ') + more);
}

class Reader {
  readonly problems: string[] = [];

  constructor(private readonly context: ReadContext) {}

  members(given: JsonObject, params: Params, prefix: string): JsonObject {
    const values: JsonObject = {};
    for (const name of Object.keys(given)) {
      const value = given[name];
      const spec = Object.hasOwn(params, name) ? params[name]?.spec : undefined;
      if (!spec) this.unknown(name, params, prefix);
      else if (!isBlank(value) || (value === '' && spec.keepsEmpty)) {
        const read = this.value(value, spec, prefix + name);
        if (read !== undefined) values[name] = read;
      }
    }
    for (const name of requiredIn(params)) if (!(name in values)) this.problems.push(`${prefix}${name} is required.`);
    const { input, problems } = validate(values, params, prefix);
    for (const problem of problems) this.problems.push(problem);
    return input;
  }

  private value(given: unknown, spec: ParamSpec, name: string): unknown {
    let value = coerce(given, spec, name);
    const { items, members } = spec;
    if (items && Array.isArray(value)) {
      if (items.spec.members && value.length > MAX_OBJECTS_IN_A_LIST)
        throw new ActionError(
          'input',
          `${name} has ${value.length} items, and the limit is ${MAX_OBJECTS_IN_A_LIST}. Split the call.`,
        );
      value = value
        .filter((item) => !isBlank(item))
        .map((item, index) => this.value(item, items.spec, `${name}[${index}]`));
    } else if (members) {
      if (!isObject(value)) throw new ActionError('input', `${name} must be an object.`);
      value = this.members(withOurNames(value, members), members, `${name}.`);
    }
    return spec.read && hasType(value, spec) ? spec.read(value as never, this.context, name) : value;
  }

  private unknown(name: string, params: Params, prefix: string): void {
    const names = this.problems.length < MAX_PROBLEMS_SHOWN ? Object.keys(params) : [];
    const hint = didYouMean(name, names) || ` It takes: ${names.join(', ') || 'no parameters'}.`;
    this.problems.push(`Unknown parameter ${quote(prefix + name)}.${hint}`);
  }
}

const requiredIn = memoized((params: Params) => Object.keys(params).filter((name) => params[name]?.spec.required));

function hasType(value: unknown, { type }: ParamSpec): boolean {
  if (type === 'array') return Array.isArray(value);
  if (type === 'object') return isObject(value);
  return type === 'integer' ? Number.isInteger(value) : typeof value === type;
}

function combinationProblems(
  input: JsonObject,
  { exactlyOne = [], atMostOne = [], atLeastOne = [] }: Combinations,
): string[] {
  if (exactlyOne.length + atMostOne.length + atLeastOne.length === 0) return [];
  const present = (names: readonly string[]): string[] => names.filter((name) => input[name] !== undefined);
  // An empty string beside its alternative is a model filling in every field.
  const filled = (names: readonly string[]): string[] => present(names).filter((name) => input[name] !== '');
  const tooMany = [...exactlyOne, ...atMostOne].map(filled).filter((names) => names.length > 1);
  const tooFew = [...exactlyOne, ...atLeastOne].filter((names) => present(names).length === 0);
  return [
    ...tooMany.map((names) => `${names.join(' and ')} cannot be used together. Give one of them.`),
    ...tooFew.map((names) => `Give one of ${names.join(', ')}.`),
  ];
}
