// What search needs to know of an action, as plain data that a build can save.
import type { Action } from '../core/action/action.js';
import { headOf, objects } from './senses.js';
import { PREPOSITIONS, VERBS } from './vocabulary.js';
import { isContentWord, pairsOf, phrased, termSet, termsOf, wordsOf } from './words.js';

export type Effect = 'list' | 'get' | 'create' | 'update' | 'delete' | 'act';

/** Whose objects it works on: a project's, a group's, the instance's, the caller's own, or another user's. */
export type Scope = 'project' | 'group' | 'instance' | 'own' | 'user' | 'any';

export interface Profile {
  readonly id: string;
  readonly tool: string;
  readonly effect: Effect;
  readonly scope: Scope;
  /** The terms of the id, without its plain verb and its scope. A query that means this action mentions most of them. */
  readonly subjects: readonly string[];
  /** The verbs of its description's opening and of its name. */
  readonly verbs: readonly string[];
  /** The kind of object that it returns or changes, going by its description. */
  readonly head: readonly string[];
  /** What its description says that the verb acts on: "protection" in "Remove a branch's protection". */
  readonly target: readonly string[];
  /** The kinds of object whose id or name it must be given, apart from its scope's. */
  readonly takes: readonly string[];
  readonly traits: readonly Trait[];
}

export type Trait = 'destructive' | 'everyday' | 'admin' | 'paid' | 'duplicate';

/** Where a term stands in an action, from the most telling place to the least. For `siblings`, see index-data.ts. */
export const FIELDS = ['name', 'keywords', 'opening', 'description', 'siblings', 'params'] as const;
export type IndexField = (typeof FIELDS)[number];

const CHANGES: readonly [Effect, RegExp][] = [
  ['delete', /(?<![a-z])(delete|remove|revoke|erase)(?![a-z])/],
  ['create', /(?<![a-z])(create|add|register)(?![a-z])/],
  ['update', /(?<![a-z])(update|edit|set|patch|change|configure)(?![a-z])/],
];

const PLAIN_VERBS = termSet('get list retrieve create add update edit set patch change delete remove revoke');

const SCOPE_TERMS: Readonly<Record<Scope, ReadonlySet<string>>> = {
  project: termSet('project'),
  group: termSet('group'),
  instance: termSet('admin instance all'),
  user: termSet('user'),
  own: termSet('user'),
  any: termSet(''),
};

export const isRead = ({ effect }: Profile): boolean => effect === 'list' || effect === 'get';

export function profileOf(action: Action): Profile {
  const scope = scopeOf(action);
  const named = [...new Set(termsOf(nameOf(action)))].filter((term) => !PLAIN_VERBS.has(term));
  const subjects = named.filter((term) => !SCOPE_TERMS[scope].has(term));
  const [verb, ...rest] = phrased(wordsOf(openingOf(action)));
  const end = rest.findIndex(({ text }) => PREPOSITIONS.has(text));
  const traits: Record<Trait, unknown> = {
    destructive: action.kind === 'destructive',
    everyday: action.everyday,
    admin: action.needs?.role === 'administrator',
    paid: action.needs?.tier,
    duplicate: /^(Another name for|The same as) /.test(action.description),
  };
  return {
    id: action.id,
    tool: action.tool,
    effect: effectOf(action),
    scope,
    subjects: subjects.length > 0 ? subjects : named,
    verbs: [...(verb ? [verb.term] : []), ...termsOf(action.name.replaceAll('_', ' and ')).filter(isOwnVerb)],
    head: headOf(rest),
    target: rest
      .slice(0, end > 0 ? end : undefined)
      .filter(isContentWord)
      .map(({ term }) => term),
    takes: takenBy(action),
    traits: (Object.keys(traits) as Trait[]).filter((trait) => traits[trait]),
  };
}

/** As one line that opens with the id and the tool, which loads faster than an object. */
export const packed = ({ id, tool, effect, scope, subjects, verbs, head, target, takes, traits }: Profile): string =>
  [id, tool, effect, scope, subjects, verbs, head, target, takes, traits].join('|');

export function unpacked(line: string): Profile {
  const parts = line.split('|');
  const list = (at: number): string[] => (parts[at] ? parts[at].split(',') : []);
  return {
    id: parts[0]!,
    tool: parts[1]!,
    effect: parts[2] as Effect,
    scope: parts[3] as Scope,
    subjects: list(4),
    verbs: list(5),
    head: list(6),
    target: list(7),
    takes: list(8),
    traits: list(9) as Trait[],
  };
}

function takenBy({ params }: Action): string[] {
  const ids = Object.keys(params).filter((name) => params[name]!.spec.required && /_i?id$|^sha$/.test(name));
  const kinds = ids.flatMap((name) => termsOf(name === 'sha' ? 'commit' : name.replace(/_i?id$/, '')).slice(-1));
  return kinds.filter((kind) => kind !== 'project' && kind !== 'group');
}

const actVerbs = termSet(`${VERBS.act} ${VERBS.delete} disable enable`);
const isOwnVerb = (term: string): boolean => actVerbs.has(term) && !objects.has(term);

function effectOf(action: Action): Effect {
  const name = action.knownAs ?? action.name;
  if (action.kind !== 'read') return CHANGES.find(([, pattern]) => pattern.test(name))?.[0] ?? 'act';
  const isList = (action.rest ?? action.graphql)?.list !== undefined || /^(List|Search) /.test(action.description);
  return isList ? 'list' : 'get';
}

function scopeOf(action: Action): Scope {
  const { params, name, domain, description, needs } = action;
  const requires = (param: string): boolean => params[param]?.spec.required === true;
  if (requires('project_id') && domain !== 'group') return 'project';
  if (requires('group_id') || (domain === 'group' && Object.keys(params).some((param) => /_path$/.test(param))))
    return 'group';
  if (requires('user_id')) return 'user';
  if (needs?.role === 'administrator' || /(^|_)instance(_|$)/.test(name)) return 'instance';
  return /\b(your|yours|yourself|you have|personal)\b/.test(description) && !params.project_id && !params.full_path
    ? 'own'
    : 'any';
}

/** The id as people would say it. */
function nameOf({ domain, name, topic = domain, knownAs = name }: Action): string {
  return topic ? `${topic} and ${knownAs}` : knownAs;
}

/** The description up to its first pause: what the action does, before the details. */
const openingOf = ({ description }: Action): string => description.split(/[:,]|\. /)[0]!;

/** Each of its terms, and each two that follow one another, with the most telling field that has it. */
export function termsIn(action: Action): Map<string, IndexField> {
  const kept = wordsOf(nameOf(action));
  const withoutIds = (text: string): string => text.replace(/\b[a-z_]+\.[a-z_]+\b/g, '');
  const choices = Object.entries(action.params).flatMap(([name, { spec }]) => [name, ...(spec.enum ?? [])]);
  const texts: Record<IndexField, string> = {
    name: nameOf(action),
    keywords: [action.keywords ?? '', ...wordsOf(action.name).filter((word) => !kept.includes(word))].join(' and '),
    opening: withoutIds(openingOf(action)),
    description: withoutIds(action.description),
    siblings: '',
    params: choices.join(' and '),
  };
  const found = new Map<string, IndexField>();
  for (const field of FIELDS) {
    const terms = termsOf(texts[field]);
    const all = field === 'params' ? terms : [...terms, ...pairsOf(terms)];
    for (const term of all) if (!found.has(term)) found.set(term, field);
  }
  return found;
}
