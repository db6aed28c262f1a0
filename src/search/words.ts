// Turns text into search terms, in the same way for actions and for queries.
import { LRUCache } from 'lru-cache';
import { stemmer } from 'stemmer';
import { SAME } from './synonyms.js';
import { FILLER } from './vocabulary.js';

const LONGEST_PHRASE = 3;

export const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}[\p{L}\d]*/gu) ?? [];

/** The catalogue repeats a thousand words many times over. */
const stems = new LRUCache<string, string>({ max: 4000, memoMethod: (word) => stemmer(word) });
export const stemOf = (word: string): string => stems.get(word) ?? stems.memo(word);

const stemsOf = (text: string): string => wordsOf(text).map(stemOf).join(' ');

const canonical = new Map(
  Object.entries(SAME).flatMap(([term, others]) =>
    [term, ...others.split(', ')].map((other) => [stemsOf(other), term] as const),
  ),
);

export interface Word {
  /** As written. Of a phrase, its last word. */
  readonly text: string;
  /** Its stem, or the one name for all its synonyms. */
  readonly term: string;
  readonly isPhrase: boolean;
}

/** Joins known phrases, such as "pull requests", into one word each. */
export function phrased(words: readonly string[]): Word[] {
  const stemmed = words.map(stemOf);
  const result: Word[] = [];
  for (let start = 0; start < words.length;) {
    let end = Math.min(start + LONGEST_PHRASE, words.length);
    while (end > start + 1 && !canonical.has(stemmed.slice(start, end).join(' '))) end--;
    const stem = stemmed.slice(start, end).join(' ');
    result.push({ text: words[end - 1]!, term: canonical.get(stem) ?? stem, isPhrase: end > start + 1 });
    start = end;
  }
  return result;
}

export const isTelling = ({ text, isPhrase }: Word): boolean => isPhrase || !FILLER.has(text);

export function termsOf(text: string): string[] {
  return phrased(wordsOf(text))
    .filter(isTelling)
    .map(({ term }) => term);
}
