// Turns text into search terms, in the same way for actions and for queries.
import { LRUCache } from 'lru-cache';
import { stemmer } from 'stemmer';
import { STEMS } from './prebuilt.js';
import { SYNONYMS } from './synonyms.js';
import { NAMED, NUMBERED, STOP_WORDS, UNSTEMMED } from './vocabulary.js';

/** Letters are given as ranges, since \p{L} takes milliseconds to compile. */
const WORD = /\d*[a-z\u00df-\u1fff\u3040-\ud7a3][a-z\d\u00df-\u1fff\u3040-\ud7a3]*/g;

export const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

/** The catalogue repeats two thousand words many times over. */
const stems = new LRUCache<string, string>({
  max: 8000,
  memoMethod: (word) => UNSTEMMED.get(word) ?? stemmer(word),
});
export const stemOf = (word: string): string => STEMS.get(word) ?? stems.memo(word);

/** Every word that has been stemmed so far, for a build to save. */
export const stemmed = (): [string, string][] => [...stems.entries()];

const canonical = new Map(
  Object.entries(SYNONYMS).flatMap(([term, others]) =>
    [term, ...others.split(', ')].map((other) => [other.split(' ').map(stemOf).join(' '), stemOf(term)] as const),
  ),
);

const LONGEST_PHRASE = 4;

export interface Word {
  /** As written. Of a phrase, its last word. */
  readonly text: string;
  /** Its stem, or the one name for all its synonyms. */
  readonly term: string;
  readonly isPhrase: boolean;
}

/** Joins known phrases, such as "pull requests", into one word each. */
export function phrased(words: readonly string[]): Word[] {
  const stemList = words.map(stemOf);
  const result: Word[] = [];
  for (let start = 0; start < words.length;) {
    let end = Math.min(start + LONGEST_PHRASE, words.length);
    while (end > start + 1 && !canonical.has(stemList.slice(start, end).join(' '))) end--;
    const stem = stemList.slice(start, end).join(' ');
    result.push({ text: words[end - 1]!, term: canonical.get(stem) ?? stem, isPhrase: end > start + 1 });
    start = end;
  }
  return result;
}

export const isContentWord = ({ text, isPhrase }: Word): boolean => isPhrase || !STOP_WORDS.has(text);

export function termsOf(text: string): string[] {
  return phrased(wordsOf(text))
    .filter(isContentWord)
    .map(({ term }) => term);
}

/** The terms of a list of single words, which must not join into phrases. */
export const termSet = (words: string): ReadonlySet<string> =>
  new Set(wordsOf(words).map((word) => canonical.get(stemOf(word)) ?? stemOf(word)));

/** Each term with the next, as "deploy key". */
export const pairsOf = (terms: readonly string[]): string[] => terms.slice(1).map((term, at) => `${terms[at]} ${term}`);

export const isValue = ({ text }: Word): boolean => text === NAMED || text === NUMBERED;

/** Going by its ending alone. */
export const looksPlural = ({ text }: Word): boolean => /[^su]s$/.test(text);
