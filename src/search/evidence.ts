// What speaks for and against an action as the answer to a query. Each feature has a weight in weights.ts.
import { type IndexField, isRead, type Profile } from './profile.js';
import type { Mention, Query, Role } from './query.js';
import { PATH, SOMEONE } from './vocabulary.js';
import { isKind, objects, REMOTE } from './senses.js';

/** A word of the query that an action has. */
export interface Hit {
  readonly mention: Mention;
  /** The sense in which it has it. */
  readonly term: string;
  readonly field: IndexField;
  readonly likelihood: number;
  /** From 0 for a term that all actions have to 1 for one that only this has. */
  readonly rarity: number;
}

export interface Candidate {
  readonly profile: Profile;
  readonly hits: Hit[];
  /** Where it has two words of the query side by side. */
  readonly pairs: { field: IndexField; hasPlace: boolean }[];
  /** Another action does the same in another scope. */
  readonly hasTwin: boolean;
}

/** By name, how strongly each feature shows. */
export type Features = Record<string, number>;

/** A keyword this rare stands in for a term of the id, as "junit" does for "test report". */
const RARE = 0.72;

const MAIN_ROLES: ReadonlySet<Role> = new Set(['verb', 'target', 'rest']);

/** A small word says less than a feature that is made for the purpose. */
const CUE = 0.6;

type Add = (name: string, value?: number | boolean) => void;

export function featuresOf(candidate: Candidate, query: Query): Features {
  const { profile, hits, pairs, hasTwin } = candidate;
  const features: Features = {};
  const add: Add = (name, value = 1) => {
    if (value) features[name] = (features[name] ?? 0) + Number(value);
  };
  const mentions = (wanted: string): boolean => query.mentions.some(({ term }) => term === wanted);

  for (const { mention, field, likelihood, rarity } of distinct(hits)) {
    add(`${mention.role} in ${field}`, likelihood * rarity);
    add(`word in ${field}`, likelihood);
    add(`${mention.role} matched`, likelihood);
    add('other sense', likelihood < 1);
  }
  add('relevance', Math.log(0.1 + relevanceOf(hits)));
  for (const { field, hasPlace } of pairs) add(`pair ${hasPlace ? 'with a place ' : ''}in ${field}`);

  const missing = unmentionedSubjects(candidate);
  const standIns = hits.filter(
    ({ field, rarity, mention }) => field === 'keywords' && rarity > RARE && mention.role !== 'name',
  );
  add('id unmentioned', missing);
  add('share of id unmentioned', missing / Math.max(profile.subjects.length, 1));
  add('whole id mentioned', missing < REMOTE);
  add('keyword stands in', Math.min(missing, standIns.length));
  add(
    'target unmatched',
    query.mentions.some(
      (mention) => mention.role === 'target' && isKind(mention.term) && !hits.some((hit) => hit.mention === mention),
    ),
  );
  addCoverage(add, candidate, query, missing);
  add('unrelated object', unrelatedObjects(candidate, query));
  add(
    'same head',
    profile.head.some((kind) => query.head.includes(kind)),
  );
  add('head unmentioned', profile.head.length > 0 && !hits.some(({ term }) => profile.head.includes(term)));
  add(
    'same target',
    hits.some(({ term, mention }) => mention.role === 'target' && term === profile.target.at(-1)),
  );

  const article = hits.find(({ term }) => term === (profile.head[0] ?? profile.target.at(-1)))?.mention.article;
  if (article) add(`${article} head → ${profile.effect}`);

  const isNumbered = profile.head.some((kind) => query.numbered.includes(kind));
  add(`${profile.effect} of a numbered head`, isNumbered);
  add(
    'takes the number',
    profile.takes.some((kind) => query.numbered.includes(kind)),
  );
  add(
    'takes no number',
    query.numbered.some((kind) => objects.has(kind) && !profile.takes.includes(kind)),
  );
  add(
    `${profile.effect} takes a number not given`,
    profile.takes.filter((kind) => !query.numbered.includes(kind)).length,
  );

  const reads = isRead(profile);
  const verbHit = hits.find(({ mention }) => mention.term === query.verb?.term);
  add(`${query.intent ?? 'unsaid'} → ${profile.effect}`);
  for (const cue of query.cues) add(`"${cue}" → ${profile.effect}`, CUE);
  if (clashes(profile, query) && !(verbHit && isClose(verbHit) && !query.verb?.term.startsWith(`un${verbHit.term}`))) {
    add('effect clashes');
    add('relevance despite a clash', relevanceOf(hits));
  }
  if (query.intent === 'ask')
    add(
      `${/^(is|was|did|does|has|when|how|why)$/.test(query.verb!.text) ? 'fact' : 'things'} asked → ${profile.effect}`,
    );
  if (verbHit && !reads && query.intent !== 'compound') {
    add('own verb', profile.verbs.includes(verbHit.term) && verbHit.likelihood);
    add('verb is keyword', verbHit.field === 'keywords' && verbHit.likelihood);
  }
  add(
    'opposite verb',
    profile.verbs.some((verb) => query.verb?.term === `un${verb}`),
  );
  add('own verb unmentioned', profile.effect === 'act' && !hits.some(({ term }) => profile.verbs.includes(term)));
  if (reads)
    add(
      `${query.number} → ${profile.effect}${profile.head.some((kind) => query.head.includes(kind)) ? ', same head' : ''}`,
    );
  else
    add(
      'verb is only a participle',
      hits.some(({ mention, term }) => /ed$/.test(mention.text) && profile.verbs.includes(term)),
    );

  add(`counts, and ${mentions('count') ? '' : 'not '}asked to`, profile.verbs.includes('count'));

  const { scope } = profile;
  if (query.scopes.has(scope)) add(`${scope} said`);
  else add(`${scope} unsaid${hasTwin ? ', has twin' : ''}`);
  add('project for group', scope === 'project' && hasTwin && query.scopes.has('group'));
  add('is not taken from a place', profile.effect === 'delete' && scope === 'any' && query.source.length > 0);
  add('a person, unexplained', mentions(SOMEONE) && !hits.some(({ mention }) => mention.term === SOMEONE));
  add(`${scope}, with a path`, mentions(PATH));
  add(`${scope}, with a person`, mentions(SOMEONE));
  for (const trait of profile.traits) add(trait);
  add('everyday, id unmentioned', profile.traits.includes('everyday') && missing);
  return features;
}

/** How much of the query the action accounts for: all of "commit diff" is in one action's name. */
function addCoverage(add: Add, candidate: Candidate, query: Query, missing: number): void {
  const { profile, hits } = candidate;
  const known = query.mentions.filter(({ role, isUnknown }) => !isUnknown && MAIN_ROLES.has(role));
  const own = hits.filter((hit) => known.includes(hit.mention) && isClose(hit));
  const isWhole = own.length === known.length;
  add('share of query', own.length / Math.max(known.length, 1));
  add('whole query', isWhole);
  add('whole query and id', isWhole && missing < REMOTE);
  add('query is the name', isWhole && missing < REMOTE && own.every(({ field }) => field === 'name'));
  add('nothing of id', !hits.some(({ term }) => profile.subjects.includes(term)));
  add('id by a remote sense', hits.filter(({ field, likelihood }) => field === 'name' && likelihood <= REMOTE).length);
  add('many keywords', hits.filter(({ field }) => field === 'keywords').length ** 2 / 4);
  const unmentioned = profile.takes.filter((kind) => !query.mentions.some(({ senses }) => senses.has(kind)));
  add('takes what is unmentioned', unmentioned.length);
  add('changes what is unmentioned', profile.effect === 'update' && unmentioned.length > 0);
  const has = (term: string): boolean => isAboutTerm(candidate, term);
  add('half of a compound', query.compounds.filter((terms) => terms.filter(has).length === 1).length);
  const last = known.findLast(({ role }) => role === 'target');
  if (last) add(`last target in ${hits.find(({ mention }) => mention === last)?.field ?? 'nothing'}`);
  add('waits, unasked', profile.subjects.includes('wait') && !hits.some(({ term }) => term === 'wait'));
}

function clashes(profile: Profile, { intent }: Query): boolean {
  const { effect } = profile;
  const reads = isRead(profile);
  if (intent === 'ask' || intent === 'read' || intent === 'list') return !reads;
  if (intent === 'create' || intent === 'add' || intent === 'update' || intent === 'rule')
    return reads || effect === 'delete';
  return intent === 'delete' && (reads || effect === 'create');
}

const FIELD_WORTH: Readonly<Record<IndexField, number>> = {
  name: 1,
  keywords: 0.75,
  opening: 0.7,
  description: 0.5,
  siblings: 0.4,
  params: 0.25,
};

export const worthOf = ({ field, likelihood, rarity }: Hit): number => FIELD_WORTH[field] * likelihood * rarity;

export const relevanceOf = (hits: readonly Hit[]): number => distinct(hits).reduce((sum, hit) => sum + worthOf(hit), 0);

/** A term counts once, though "the main branch" has two words for it. */
const distinct = (hits: readonly Hit[]): Hit[] =>
  hits.filter((hit) => !hits.some(({ term, likelihood }) => term === hit.term && likelihood > hit.likelihood));

/** The action's own words have it, in its name, its keywords or the opening of its description. */
export const isClose = ({ field }: Hit): boolean => field === 'name' || field === 'keywords' || field === 'opening';

/** Its own words have that term of the query. */
export const isAboutTerm = ({ hits }: Candidate, term: string): boolean =>
  hits.some((hit) => hit.mention.term === term && isClose(hit));

/** How many terms of its id the query leaves out, as "schedule" in "list pipelines". */
export function unmentionedSubjects({ profile, hits }: Candidate): number {
  const likelihoodOf = (subject: string): number =>
    hits.reduce((best, { mention }) => Math.max(best, mention.senses.get(subject) ?? 0), 0);
  return profile.subjects.reduce((sum, subject) => sum + 1 - likelihoodOf(subject), 0);
}

/** The kinds of object in the query that the action is not about, as "issue" for job.erase in "erase issue 3". */
export function unrelatedObjects({ hits }: Candidate, { mentions }: Query): number {
  const isAbout = (mention: Mention): boolean => hits.some((hit) => hit.mention === mention && isClose(hit));
  return mentions.filter((mention) => objects.has(mention.term) && mention.role !== 'context' && !isAbout(mention))
    .length;
}

export function weigh(features: Features, weights: Readonly<Features>): number {
  let sum = 0;
  for (const name in features) sum += features[name]! * (weights[name] ?? 0);
  return sum;
}
