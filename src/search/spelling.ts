import { distance } from 'fastest-levenshtein';
import { stemOf } from './words.js';

const SHORTEST_CORRECTED = 4;
/** In a shorter word, another letter mostly makes another word: "dana" is no slip for "data". */
const SHORTEST_WITH_WRONG_LETTER = 6;
const SHORTEST_WITH_TWO_SLIPS = 9;

/** Corrects typos to known words. It is strict, since a query is full of good words that no action mentions. */
export class Spelling {
  private readonly stems: ReadonlySet<string>;
  /** By first letter, which people rarely get wrong; the most used first. */
  private readonly candidates = new Map<string, string[]>();

  constructor(words: readonly string[]) {
    const counts = new Map<string, number>();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    this.stems = new Set([...counts.keys()].map(stemOf));
    for (const [word] of [...counts].sort((a, b) => b[1] - a[1])) {
      const initial = word.charAt(0);
      if (!this.candidates.has(initial)) this.candidates.set(initial, []);
      this.candidates.get(initial)!.push(word);
    }
  }

  knows(word: string): boolean {
    return this.stems.has(stemOf(word));
  }

  correct(word: string): string {
    if (word.length < SHORTEST_CORRECTED || this.knows(word)) return word;
    const candidates = this.candidates.get(word.charAt(0)) ?? [];
    return (
      candidates.find((known) => hasSwappedLetters(word, known)) ??
      candidates.find((known) => mayBeSlip(word, known) && distance(word, known) === 1) ??
      candidates.find((known) => word.length >= SHORTEST_WITH_TWO_SLIPS && distance(word, known) === 2) ??
      word
    );
  }
}

const mayBeSlip = (typed: string, known: string): boolean =>
  typed.length >= SHORTEST_WITH_WRONG_LETTER || (known.length !== typed.length && known.length >= SHORTEST_CORRECTED);

function hasSwappedLetters(typed: string, known: string): boolean {
  if (typed.length !== known.length) return false;
  const at = [...typed].findIndex((letter, index) => letter !== known[index]);
  return typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2) === known;
}
