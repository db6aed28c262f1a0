// Splits a task into clauses of words, with typos corrected and the names of people and things replaced.
import { rewritten } from './rewriting.js';
import { intentOf, objects } from './senses.js';
import { ARTICLES, NAMED, setOf, SOMEONE } from './vocabulary.js';
import { pairsOf, phrased, type Word, wordsOf } from './words.js';

/** A task fits in far less. The rest is ignored, so that a pasted page costs no more than a sentence. */
const MAX_CHARACTERS = 500;
const MAX_WORDS = 50;

const CLAUSE_END =
  /[,;:?!]|\. | [-–—]+ |—| (?=(?:because|since (?:it|we|they|he|she|i)|so (?:that|it|we|i|they|the)|and then|but)\b)/i;

const BEFORE_A_PERSON = setOf(`add remove give grant make block unblock ban unban invite let promote demote kick assign
  unassign deactivate reactivate suspend is has did does by`);

/** What reading needs to know of the catalogue. */
export interface Lexicon {
  isWord(word: string): boolean;
  hasTerm(term: string): boolean;
  correct(word: string): string;
}

export function clausesOf(text: string, lexicon: Lexicon): Word[][] {
  const start = text.slice(0, MAX_CHARACTERS).replace(/(?<!\S)\w+(?:\/\w+)+(?!\S)/g, withoutSlashes);
  let left = MAX_WORDS;
  return rewritten(start)
    .split(CLAUSE_END)
    .map((clause) => {
      const words = wordsOf(clause.replace(/(?<= )\w+(?:[-_]\w+)+/g, (joined) => unlessName(joined, lexicon)));
      const kept = words.slice(0, Math.max(left, 0));
      left -= words.length;
      return phrased(kept.map((word, at) => (isPerson(kept, at, lexicon) ? SOMEONE : lexicon.correct(word))));
    })
    .filter((clause) => clause.length > 0);
}

/** "issues/MRs" and "add/remove" are choices, where "team/app" is a path. */
function withoutSlashes(path: string): string {
  const isChoice = phrased(wordsOf(path)).every(
    (word) => objects.has(word.term) || intentOf(word) || word.text === 'pull',
  );
  return isChoice ? path.replaceAll('/', ' ') : path;
}

/** "auto-merge" and "group-level" are words, where "api-gateway" and "new_checkout" are names. */
function unlessName(joined: string, lexicon: Lexicon): string {
  const words = phrased(wordsOf(joined));
  const terms = words.map(({ term }) => term);
  const isKnown =
    words.length === 1 ||
    /^(re|un|sub|non|self|top)-|-(level|wide|only|up|off|in|out)$/i.test(joined) ||
    pairsOf(terms).every((pair) => lexicon.hasTerm(pair));
  return isKnown ? joined : NAMED;
}

/** A word that nothing knows, where a person's name would stand: "block jsmith", "alice's keys". */
function isPerson(words: readonly string[], at: number, lexicon: Lexicon): boolean {
  const word = words[at]!;
  const standsSo =
    BEFORE_A_PERSON.has(words[at - 1] ?? '') || (words[at + 1] === 's' && !ARTICLES.has(words[at - 1] ?? ''));
  return (
    standsSo && !/^x[a-z]+$/.test(word) && !lexicon.isWord(word) && (word.length < 6 || lexicon.correct(word) === word)
  );
}
