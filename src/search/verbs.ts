// Finds the verb of a clause, and what it asks for.
import type { Lexicon } from './clauses.js';
import { intentOf, isKind, objects, places } from './senses.js';
import { ARTICLES, type Intent, NUMBERED, setOf } from './vocabulary.js';
import { isContentWord, isValue, looksPlural, type Word } from './words.js';

/**
 * Beside the intent of a known verb: `other` is an order with an unknown verb, `maybe` and `compound` may be no order at
 * all, and `rule` states how things are to be.
 */
export type QueryIntent = Intent | 'other' | 'maybe' | 'compound' | 'rule';

const ALSO_NOUNS = setOf(`commit plan push test deploy trigger export import merge review tag label mirror schedule
  request file log comment link download upload`);

/** Without a verb of its own, "MRs should need two approvals" states how things are to be. */
export const MODALS = setOf('should shouldn must mustn');

const CLOSING_WORDS = setOf(
  'list get view show history details info status create add update edit delete remove close reopen',
);

/** The verb of "please close the issue", or of "comment list". */
export function verbOf(words: readonly Word[]): Word | undefined {
  const at = words.findIndex((word) => intentOf(word) || (isContentWord(word) && !word.text.endsWith('ly')));
  if (at < 0 || (words.slice(at + 1, at + 3).some(({ text }) => MODALS.has(text)) && intentOf(words[at]!) !== 'ask'))
    return undefined;
  const isNoun =
    (ARTICLES.has(words.slice(0, at).findLast((word) => !isValue(word))?.text ?? '') && words[at]?.text !== 'new') ||
    (words[at + 1]?.text === NUMBERED && isKind(words[at]!.term) && !/^(tag|comment)$/.test(words[at]!.text));
  const opening = isNoun ? undefined : words[at];
  const intent = opening && intentOf(opening);
  const closing =
    words.length <= 4 && words.every(isContentWord) && words.slice(1, 4).find(({ text }) => CLOSING_WORDS.has(text));
  if (closing && (intent ?? 'act') === 'act') return intentOf(closing) && closing;
  return intent ||
    (/^(a|an|the|my|our|this|it|someone)$/.test(words[at + 1]?.text ?? '') && !/(ed|s)$/.test(opening?.text ?? 's'))
    ? opening
    : undefined;
}

/** "Mask the variable" is an order of no known intent, and "trigger tokens" or "commit diff" may be no order at all. */
export function intentIn(clause: readonly Word[], verb: Word, lexicon: Lexicon): QueryIntent {
  const intent = intentOf(verb) ?? 'other';
  const next = clause[clause.indexOf(verb) + 1];
  if (!next || !isContentWord(next)) return intent;
  const isPlural = looksPlural(next);
  const mayBeNoun = ALSO_NOUNS.has(verb.text) && (isPlural || !(objects.has(next.term) || places.has(next.term)));
  if (mayBeNoun && lexicon.hasTerm(`${verb.term} ${next.term}`)) return 'compound';
  return intent === 'act' && isPlural ? 'maybe' : intent;
}
