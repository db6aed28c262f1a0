// Reads a task as someone worded it: what it is about, and what it asks for.
import { rewritten } from './rewriting.js';
import type { Spelling } from './spelling.js';
import { RELATED, SAME } from './synonyms.js';
import { type Intent, OBJECTS, PARTS, PLACES, setOf, VERBS } from './vocabulary.js';
import { isTelling, phrased, stemOf, termsOf, type Word, wordsOf } from './words.js';

/** A task fits in far less. The rest is ignored, so that a pasted page costs no more than a sentence. */
const MAX_CHARACTERS = 500;
const MAX_WORDS = 40;

/** The weight of a verb that mostly tells the intent, and of a word that fits any kind of object. */
const LIGHT = 0.4;
const VAGUE = setOf(
  'merged closed opened labelled labeled assigned created updated defined configured details info new my good',
);
const PLAIN_VERBS = setOf('get list check read create add new put set update edit change delete remove');

/** These verbs set the intent, and are not searched for. */
const EMPTY_VERBS = setOf('show view see make display');

const NOT_PLURAL = setOf('details contents settings does this its access');
const ARTICLES = setOf('a an the any all my our this');
const PREPOSITIONS = setOf('from in inside within of off on for under at');
const CLOSING_WORDS = setOf(
  'list get view show history details info status create add update edit delete remove close reopen',
);

/** One thing that the query mentions: the terms that it may stand for, each with its likelihood. */
export type Concept = ReadonlyMap<string, number>;

export interface Query {
  readonly concepts: readonly Concept[];
  /** The kind of object that is asked for, with its other senses. */
  readonly head: readonly string[];
  readonly verb: string | undefined;
  readonly intent: Intent | undefined;
  readonly wantsMany: boolean;
  /** The places that it names only to say where something is, as in "from the project". */
  readonly locations: readonly string[];
}

export const objects: ReadonlySet<string> = new Set(termsOf(OBJECTS));

const heads = new Set([...objects, ...termsOf(PARTS)]);
const places = new Set(termsOf(PLACES));

const related = new Map(
  Object.entries(RELATED).map(([word, others]) => [
    termsOf(word)[0] ?? stemOf(word),
    others.split(' ').map((other) => [termsOf(other)[0]!, other.startsWith('~') ? 0.5 : 0.9] as const),
  ]),
);

const intents = new Map(
  Object.entries(VERBS).flatMap(([intent, verbs]) => wordsOf(verbs).map((verb) => [verb, intent as Intent] as const)),
);

export function readQuery(text: string, spelling: Spelling): Query {
  const start = text.slice(0, MAX_CHARACTERS).replace(/(?<!\S)\w+(?:\/\w+)+(?!\S)/g, withoutSlashes);
  const clauses = rewritten(start)
    .split(/[,;:]|\. /)
    .map((clause) => phrased(wordsOf(clause).map((word) => spelling.correct(word))));
  const words = clauses.flat().slice(0, MAX_WORDS);
  const verb = clauses.map(verbOf).find(Boolean);
  const telling = words.filter((word) =>
    word === verb ? !EMPTY_VERBS.has(word.text) && (isTelling(word) || related.has(word.term)) : isTelling(word),
  );
  const concepts = new Map(telling.map((word) => [word.term, conceptOf(word, word === verb)]));
  const isPlural = (word: string): boolean => /[^su]s$/.test(word) && !NOT_PLURAL.has(word) && spelling.knows(word);
  return {
    concepts: [...concepts.values()],
    head: headOf(words),
    verb: verb?.term,
    intent: verb && intentOf(verb),
    locations: locationsIn(words),
    wantsMany: verb?.text === 'who' || telling.some((word) => isPlural(word.text)),
  };
}

function locationsIn(words: readonly Word[]): string[] {
  const start = words.findIndex(({ text }, at) => PREPOSITIONS.has(text) && words[at - 1]?.text !== 'rid');
  const placesIn = (part: readonly Word[]): string[] =>
    part.flatMap((word) => [...conceptOf(word, false).keys()]).filter((term) => places.has(term));
  if (start < 0) return [];
  const objectPlaces = placesIn(words.slice(0, start));
  return placesIn(words.slice(start)).filter((place) => !objectPlaces.includes(place));
}

/** "issues/MRs" and "add/remove" are choices, where "team/app" is a path. */
function withoutSlashes(path: string): string {
  const isChoice = phrased(wordsOf(path)).every(
    ({ text, term }) => objects.has(term) || intents.has(text) || text === 'pull',
  );
  return isChoice ? path.replaceAll('/', ' ') : path;
}

/** The first kind of object that a text names, or the last of a run: "jobs" in "pipeline jobs of a branch". */
export function headOf(words: readonly Word[]): string[] {
  const senses = words
    .filter(({ text }) => text !== 's')
    .map((word) => [...conceptOf(word, false)].filter(([, weight]) => weight > 0.5).map(([term]) => term));
  const among = (kinds: ReadonlySet<string>): string[] | undefined =>
    senses
      .map((terms) => terms.filter((term) => kinds.has(term)))
      .find((terms, at, all) => terms.length > 0 && !all[at + 1]?.length);
  return among(heads) ?? among(places) ?? [];
}

function conceptOf({ text, term }: Word, isVerb: boolean): Concept {
  const weight = (isVerb ? PLAIN_VERBS : VAGUE).has(text) ? LIGHT : 1;
  const senses = [[term, 1] as const, ...(related.get(term) ?? [])];
  return new Map(senses.map(([sense, likelihood]) => [sense, likelihood * weight]));
}

/** A synonym asks for what its term does. A plural, as in "comments", is no verb. */
function intentOf({ text, term, isPhrase }: Word): Intent | undefined {
  const isSynonym = Object.hasOwn(SAME, term) && !text.endsWith('s');
  return (isPhrase ? undefined : intents.get(text)) ?? (isSynonym ? intents.get(term) : undefined);
}

/** The verb of "please close the issue", or of "comment list". */
function verbOf(words: readonly Word[]): Word | undefined {
  const at = words.findIndex((word) => intentOf(word) || isTelling(word));
  const opening = ARTICLES.has(words[at - 1]?.text ?? '') && words[at]?.text !== 'new' ? undefined : words[at];
  const intent = opening && intentOf(opening);
  const closing = words.every(isTelling) && words.slice(1, 4).find(({ text }) => CLOSING_WORDS.has(text));
  if (closing && (intent ?? 'act') === 'act') return intentOf(closing) && closing;
  // "Mask the variable" is an order too, though of no known intent.
  return intent || ARTICLES.has(words[at + 1]?.text ?? '') ? opening : undefined;
}
