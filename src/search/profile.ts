// What an action's id says of it, and how well that suits a query.
import type { Action } from '../core/action/action.js';
import { headOf, type Query } from './query.js';
import type { Intent } from './vocabulary.js';
import { phrased, termsOf, wordsOf } from './words.js';

type Effect = Exclude<Intent, 'read' | 'add'> | 'get';

export interface Profile {
  readonly effect: Effect;
  /** The terms of the id, without its plain verb. A query that means this action mentions most of them. */
  readonly subjects: readonly string[];
  /** The terms of its keywords that are not subjects. */
  readonly keywords: readonly string[];
  /** The kind of object that it returns or changes, going by its description. */
  readonly head: readonly string[];
  readonly prior: number;
}

const EFFECTS: readonly [Effect, RegExp][] = [
  ['create', /(?<![a-z])(create|add)(?![a-z])/],
  ['update', /(?<![a-z])(update|edit|set|patch)(?![a-z])/],
  ['delete', /(?<![a-z])(delete|remove)(?![a-z])/],
];

const PLAIN_VERBS = new Set(termsOf('get list create add update edit set patch delete remove'));

/** By what the query asks for, then by what the action does. */
const SUITS: Readonly<Record<Intent | 'unsaid', Partial<Record<Effect, number>>>> = {
  unsaid: { list: 1, get: 1, act: 0.8, create: 0.7, update: 0.65, delete: 0.55 },
  read: { list: 1, get: 1, act: 0.5 },
  list: { list: 1, get: 0.65 },
  create: { create: 1, act: 0.75, update: 0.5 },
  add: { create: 1, act: 0.75, update: 0.7 },
  update: { update: 1, act: 0.8, create: 0.6 },
  delete: { delete: 1, act: 0.7, update: 0.6 },
  act: { act: 1, create: 0.9, update: 0.75, delete: 0.6, get: 0.55, list: 0.5 },
};
const UNSUITED = 0.4;
const WRONG_NUMBER = 0.85;
const EVERYDAY_PRIOR = 1.25;

export function profileOf(action: Action): Profile {
  const isList =
    (action.rest ?? action.graphql)?.list !== undefined ||
    /(^|_)list(_|$)/.test(action.name) ||
    action.domain === 'search';
  const change = EFFECTS.find(([, pattern]) => pattern.test(action.name))?.[0] ?? 'act';
  const subjects = [...new Set(termsOf(nameOf(action)))].filter((term) => !PLAIN_VERBS.has(term));
  return {
    effect: action.kind === 'read' ? (isList ? 'list' : 'get') : change,
    subjects,
    keywords: [...new Set(termsOf(keywordsOf(action)))].filter((term) => !subjects.includes(term)),
    head: headOf(phrased(wordsOf(action.description))),
    prior: action.everyday ? EVERYDAY_PRIOR : 1,
  };
}

/** The id as people would say it. */
export function nameOf({ domain, name, topic = domain, knownAs = name }: Action): string {
  return topic ? `${topic}.${knownAs}` : knownAs;
}

/** The action's keywords, and the words of its name that `knownAs` leaves out. */
export function keywordsOf(action: Action): string {
  const kept = wordsOf(nameOf(action));
  return [action.keywords ?? '', ...wordsOf(action.name).filter((word) => !kept.includes(word))].join(' and ');
}

export function suitability({ effect, keywords, subjects }: Profile, query: Query): number {
  const { intent, verb = '', wantsMany, locations } = query;
  // To delete something from a project is not to delete the project.
  if (effect === 'delete' && subjects.every((term) => locations.includes(term))) return UNSUITED ** 2;
  const changes = effect !== 'get' && effect !== 'list';
  // If the query's verb is one of the action's keywords, the action fits, whatever that verb usually asks for.
  if (changes && intent !== 'read' && keywords.includes(verb)) return 1;
  const mayBeEither = intent === undefined || intent === 'read';
  const hasWrongNumber = mayBeEither && effect === (wantsMany ? 'get' : 'list');
  return (SUITS[intent ?? 'unsaid'][effect] ?? UNSUITED) * (hasWrongNumber ? WRONG_NUMBER : 1);
}
