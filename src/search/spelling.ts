import { distance } from 'fastest-levenshtein';

const SHORTEST_CORRECTED = 4;
/** In a shorter word, another letter mostly makes another word: "dana" is no slip for "data". */
const SHORTEST_WITH_WRONG_LETTER = 7;
const SHORTEST_WITH_TWO_SLIPS = 10;

/**
 * The word that a typo stands for, among `words`, which has the most used first. It is strict, since a query is full
 * of good words that no action mentions.
 */
export function corrected(typed: string, words: readonly string[]): string | undefined {
  if (typed.length < SHORTEST_CORRECTED) return undefined;
  // People rarely get the first letter wrong.
  const candidates = words.filter((word) => word[0] === typed[0] && Math.abs(word.length - typed.length) <= 2);
  return (
    candidates.find((known) => hasSwappedLetters(typed, known)) ??
    candidates.find((known) => mayBeSlip(typed, known) && distance(typed, known) === 1) ??
    candidates.find((known) => typed.length >= SHORTEST_WITH_TWO_SLIPS && distance(typed, known) === 2)
  );
}

const mayBeSlip = (typed: string, known: string): boolean =>
  typed.length >= SHORTEST_WITH_WRONG_LETTER || (known.length !== typed.length && known.length > SHORTEST_CORRECTED);

function hasSwappedLetters(typed: string, known: string): boolean {
  if (typed.length !== known.length) return false;
  const at = [...typed].findIndex((letter, index) => letter !== known[index]);
  return typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2) === known;
}
