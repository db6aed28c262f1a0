// Arguments for any action, made from its declaration.
import { memoized } from './memoized.js';
import { BY_ACTION, BY_NAME, FOUND, LEFT_OUT } from './particulars.js';

/** Each name gets a value of its own, so that a value in the wrong place shows. */
function valueFor(name: string, spec: any, everything: boolean): any {
  if (spec.enum) return spec.enum[0];
  if (spec.items) return [valueFor(name, spec.items.spec, everything)];
  if (spec.members) return membersFor(spec.members, everything);
  const special = BY_NAME.find(([pattern, value]) => pattern.test(name) && spec.type.startsWith(typeOf(value)));
  if (special) return special[1];
  if (spec.takesId && spec.encode?.('1').toString().startsWith('gid:')) return `${FOUND}`;
  if (spec.type === 'string') return `my-${name.replaceAll('_', '-')}`;
  if (spec.type === 'boolean') return true;
  if (spec.type === 'object') return { some: 'value' };
  const number = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 900, 0) + 100;
  return Math.min(number, spec.maximum ?? number);
}

const typeOf = (value: unknown) => (typeof value === 'number' ? 'integer' : typeof value);

function membersFor(params: any, everything: boolean, also: string[] = []) {
  const isGiven = ([name, { spec }]: any) =>
    spec.required || also.includes(name) || (everything && !spec.standsFor && !LEFT_OUT.includes(name));
  const given = Object.entries<any>(params).filter(isGiven);
  return Object.fromEntries(given.map(([name, { spec }]) => [name, valueFor(name, spec, everything)]));
}

/** The least that the action takes, or as many parameters as go together. Tests share them, so copy before a change. */
export const argumentsFor = memoized((action: any, amount: 'least' | 'most') => {
  const { exactlyOne = [], atMostOne = [], atLeastOne = [] } = action;
  const needed = [...exactlyOne, ...atLeastOne].map((names) => names.find((name) => !LEFT_OUT.includes(name)));
  const values = membersFor(action.params, amount === 'most', needed);
  for (const names of [...exactlyOne, ...atMostOne]) {
    for (const name of names.filter((each) => each in values).slice(1)) delete values[name];
  }
  // These are other names for paging, and do not all go together.
  if (action.graphql && action.params.page_token) for (const name of ['first', 'after', 'before']) delete values[name];
  for (const [ids, changes] of BY_ACTION) {
    if (!ids.test(action.id)) continue;
    for (const [name, value] of Object.entries(changes)) {
      if (value === undefined) delete values[name];
      else if (action.params[name]) values[name] = value;
    }
  }
  return Object.freeze(values);
});
