// A name that is spelt nearly like another may mean something quite different, and a model follows any hint.
import { distance } from 'fastest-levenshtein';

/** A name with one of these means something else than the name without it. */
const DECISIVE_WORDS = new Set(
  'not no non without except exclude skip add remove before after since until min max from to start end source target old new'.split(
    ' ',
  ),
);

export function areOpposed(one: string, other: string): boolean {
  const lacksSenseOf = (words: string[], others: string[]): boolean =>
    others.some(
      (word) =>
        !words.includes(word) &&
        ((DECISIVE_WORDS.has(word) && !words.some((each) => isSlipFor(each, word))) ||
          words.includes(word.replace(/^(un|dis)/, ''))),
    );
  if (compact(one) === compact(other)) return false;
  return lacksSenseOf(wordsOf(one), wordsOf(other)) || lacksSenseOf(wordsOf(other), wordsOf(one));
}

/** Whether `typed` has the words of `name` in any order, but for slips of the finger and a plural before the end. */
export function isMisspeltName(typed: string, name: string): boolean {
  if (compact(typed) === compact(name)) return true;
  const unmatched = wordsOf(typed);
  const isGiven = (word: string, index: number, words: string[]): boolean => {
    const mayBePlural = index < words.length - 1;
    const at = unmatched.findIndex(
      (each) => isSlipFor(each, word) || (mayBePlural && [`${word}s`, `${word}es`].includes(each)),
    );
    return at >= 0 && unmatched.splice(at, 1).length > 0;
  };
  return wordsOf(name).every(isGiven) && unmatched.length === 0;
}

/** Another ending makes another word: `approval` and `stars` are no slips for `approve` and `star`. */
function isSlipFor(typed: string, word: string): boolean {
  const letters = (text: string): string => [...text].sort().join('');
  if (letters(typed) === letters(word)) return true;
  const endsAlike = typed.at(-1) === word.at(-1) || word.startsWith(typed);
  return endsAlike && word.length > 3 && distance(typed, word) === 1;
}

function wordsOf(name: string): string[] {
  return (
    name
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  );
}

function compact(name: string): string {
  return wordsOf(name).join('');
}
