// What one word may mean: the terms that it stands for, what it asks for as a verb, and the kind of object that it names.
import { RELATED } from './related-words.js';
import { SYNONYMS } from './synonyms.js';
import { COMMON, type Intent, OBJECTS, PARTS, PLACES, VERBS } from './vocabulary.js';
import { stemOf, termSet, type Word, wordsOf } from './words.js';

/** The terms that a word may stand for, each with its likelihood. */
export type Senses = ReadonlyMap<string, number>;

const LIKELY = 0.9;
export const REMOTE = 0.5;

export const objects = termSet(OBJECTS);
export const places = termSet(PLACES);
export const commonTerms = termSet(COMMON);
const kinds = new Set([...objects, ...termSet(PARTS)]);

const termOf = (word: string): string => [...termSet(word)][0]!;

const related = new Map(Object.entries(RELATED).map(([word, others]) => [termOf(word), others]));
const joinedVerbs = new Map(Object.keys(SYNONYMS).map((word) => [stemOf(word), word]));

const intents = new Map(
  Object.entries(VERBS).flatMap(([intent, verbs]) => wordsOf(verbs).map((verb) => [verb, intent as Intent] as const)),
);

export const hasOtherSenses = (term: string): boolean => related.has(term);

export function sensesOf(term: string): Senses {
  const others = related.get(term)?.split(' ') ?? [];
  return new Map([
    ...others.map((other) => [termOf(other), other.startsWith('~') ? REMOTE : LIKELY] as const),
    [term, 1],
  ]);
}

export const likelySenses = (term: string): string[] =>
  [...sensesOf(term)].filter(([, likelihood]) => likelihood > REMOTE).map(([sense]) => sense);

/** A synonym asks for what its term does. A noun or a participle, as in "deployment" and "deleted", is no verb. */
export function intentOf({ text, term, isPhrase }: Word): Intent | undefined {
  const own = isPhrase ? undefined : intents.get(text);
  const mayBeVerb = (isPhrase || stemOf(text) !== term) && !/(s|ed|ment|tion|al)$/.test(isPhrase ? '' : text);
  return own ?? (mayBeVerb ? intents.get(joinedVerbs.get(term) ?? '') : undefined);
}

/** The first kind of object that a text names, or the last of a run: "jobs" in "pipeline jobs of a branch". */
export function headOf(words: readonly Word[]): string[] {
  const senses = words.filter(({ text }) => text !== 's').map(({ term }) => likelySenses(term));
  const among = (wanted: ReadonlySet<string>): string[] | undefined =>
    senses
      .map((terms) => terms.filter((term) => wanted.has(term)))
      .find((terms, at, all) => terms.length > 0 && !all[at + 1]?.length);
  return among(kinds) ?? among(places) ?? [];
}

export const isKind = (term: string): boolean =>
  likelySenses(term).some((sense) => kinds.has(sense) || places.has(sense));
