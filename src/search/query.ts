// Reads a task as someone worded it: what it is about, what it asks for, and where.
import { clausesOf, type Lexicon } from './clauses.js';
import type { Scope } from './profile.js';
import {
  commonTerms,
  hasOtherSenses,
  headOf,
  intentOf,
  isKind,
  likelySenses,
  places,
  type Senses,
  sensesOf,
} from './senses.js';
import { intentIn, MODALS, type QueryIntent, verbOf } from './verbs.js';
import { CUES, NUMBERED, PATH, PREPOSITIONS, setOf, SOMEONE } from './vocabulary.js';
import { isContentWord, isValue, looksPlural, pairsOf, termSet, type Word } from './words.js';

const VAGUE =
  setOf(`merged closed opened labelled labeled assigned created updated defined configured details info new my
  good all every whole entire`);
const PLAIN_VERBS = setOf('get list check read create add new put set update edit change delete remove');

/** These verbs set the intent, and are not searched for. */
const EMPTY_VERBS = setOf('show view see make display');

const NOT_PLURAL = setOf('details contents settings does this its access notes');

const PRONOUNS = setOf('it them this that');

const SCOPE_WORDS: readonly (readonly [Scope, ReadonlySet<string>])[] = [
  ['project', termSet(`project ${PATH}`)],
  ['group', termSet('group subgroup team')],
  ['instance', termSet('instance admin server everywhere')],
  ['user', termSet(`user ${SOMEONE}`)],
];
const NAMEABLE = termSet(
  'project group subgroup team branch label milestone environment job epic column featureflag flag',
);

const OWN_WORDS = setOf('my mine i me myself own');

/**
 * The part that a word plays. `target` is what the verb acts on, `context` is in another clause than the verb, and `name`
 * is likely what something is called, as "security" in "the security group".
 */
export type Role = 'verb' | 'plain' | 'target' | 'rest' | 'context' | 'name' | 'common';

export interface Mention {
  readonly text: string;
  readonly term: string;
  readonly senses: Senses;
  readonly role: Role;
  /** No action has it, nor is it a word that any task may have. */
  readonly isUnknown: boolean;
  /** "The label" exists, and "a label" may not. */
  readonly article: 'the' | 'a' | undefined;
}

export interface Query {
  readonly mentions: readonly Mention[];
  readonly pairs: readonly string[];
  /** Two nouns side by side that actions have so too, as "trigger token". */
  readonly compounds: readonly (readonly string[])[];
  readonly verb: Word | undefined;
  readonly intent: QueryIntent | undefined;
  /** Its small words that hint at an effect. */
  readonly cues: readonly string[];
  /** It names something by a name, number or path. */
  readonly hasValue: boolean;
  /** The kind of object that is asked for, with its other senses. */
  readonly head: readonly string[];
  /** The words that the verb acts on, and those that say what they are taken from, as in "the label from issue 5". */
  readonly target: readonly Word[];
  readonly source: readonly Word[];
  readonly number: 'many' | 'named' | 'one';
  /** The kinds of object that it gives the number of, and that thus exist. */
  readonly numbered: readonly string[];
  readonly scopes: ReadonlySet<Scope>;
}

export function readQuery(text: string, lexicon: Lexicon): Query {
  const clauses = clausesOf(text, lexicon);
  const verbs = clauses.map(verbOf);
  // An order outweighs a question beside it: "is it merged? then delete the branch".
  // And a known verb outweighs a guess: "I lost my laptop, remove its key".
  const orders = verbs.filter((verb) => verb && intentOf(verb) !== 'ask');
  const chosen = orders.find((verb) => intentOf(verb!)) ?? orders[0] ?? verbs.find(Boolean);
  const at = chosen ? verbs.indexOf(chosen) : 0;
  const [main = [], verb] = [clauses[at], verbs[at]];
  const words = clauses.flat();

  const afterVerb = main.filter((word) => word !== verb);
  const own = phraseAt(afterVerb);
  // "Issue 9 is spam, delete it" has its object in another clause.
  const pointsBack =
    clauses.length > 1 &&
    (own.every((word) => !isContentWord(word) || PRONOUNS.has(word.text)) || own[0]?.text === 'it');
  const other = pointsBack ? clauses.find((clause) => clause !== main && clause.some(namesThing)) : undefined;
  const object = other?.slice(other.findIndex(namesThing)) ?? afterVerb;
  const target = other ? runOf(object) : own;
  const afterTarget = afterVerb.slice(afterVerb.indexOf(own.at(-1)!) + 1);

  const roleOf = (word: Word, index: number): Role => {
    if (word === verb) return PLAIN_VERBS.has(word.text) ? 'plain' : 'verb';
    if (VAGUE.has(word.text) && !word.isPhrase) return 'plain';
    if (commonTerms.has(word.term) && !hasOtherSenses(word.term) && word.term !== PATH) return 'common';
    if (isName(words, index, lexicon)) return 'name';
    return target.includes(word) ? 'target' : main.includes(word) ? 'rest' : 'context';
  };
  const isSearched = (word: Word): boolean =>
    word === verb
      ? !EMPTY_VERBS.has(word.text) && (isContentWord(word) || hasOtherSenses(word.term))
      : isContentWord(word);
  const mentions = words
    .map((word, index) => ({ word, role: roleOf(word, index), article: articleOf(words, index) }))
    .filter(({ word }) => isSearched(word))
    .map(({ word: { text, term }, role, article }) => {
      // In "archive acme/shop", the path is all that says "project".
      const isProject = term === PATH && role === 'target' && !target.some((word) => isKind(word.term));
      const senses = sensesOf(isProject ? 'project' : term);
      const isKnown = commonTerms.has(term) || [...senses.keys()].some((sense) => lexicon.hasTerm(sense));
      return { text, term, senses, role, article, isUnknown: !isKnown };
    });

  return {
    mentions: mentions.filter(({ term }, index) => mentions.findIndex((other) => other.term === term) === index),
    pairs: pairsOf(mentions.filter(({ term }) => term !== PATH).map(({ term }) => term)),
    compounds: clauses
      .flatMap((clause) => pairsOf(clause.map((word) => (word === verb || !isContentWord(word) ? '' : word.term))))
      .filter((pair) => lexicon.hasTerm(pair))
      .map((pair) => pair.split(' ')),
    verb,
    intent: verb ? intentIn(main, verb, lexicon) : words.some(({ text }) => MODALS.has(text)) ? 'rule' : undefined,
    cues: [...new Set(words.map(({ text }) => text))].filter((text) => CUES.has(text)),
    hasValue: words.some((word) => isValue(word) || word.term === PATH || word.term === SOMEONE),
    head: headOf([...object, ...words.filter((word) => word !== verb)]),
    target: target.filter(isContentWord),
    source: /^(from|off|on|of)$/.test(afterTarget[0]?.text ?? '') ? phraseAt(afterTarget).filter(isContentWord) : [],
    number: main.some(({ text }) => text === 'every') ? 'many' : numberOf(target, verb, lexicon),
    numbered: words.flatMap(({ term }, at) =>
      words[at + 1]?.text === NUMBERED && isKind(term) ? likelySenses(term) : [],
    ),
    scopes: scopesIn(words),
  };
}

function articleOf(words: readonly Word[], at: number): Mention['article'] {
  const before = words
    .slice(Math.max(at - 4, 0), at)
    .findLast((word) => word.text === 'new' || OWN_WORDS.has(word.text) || !(isContentWord(word) || isValue(word)));
  if (/^(an?|new)$/.test(before?.text ?? '')) return 'a';
  return /^(the|this|that|my|our|its|s)$/.test(before?.text ?? '') ? 'the' : undefined;
}

/** A word before a kind of object is its name, unless actions speak of the two together. So is an unknown word after one. */
function isName(words: readonly Word[], at: number, lexicon: Lexicon): boolean {
  const [word, next] = [words[at]!, words[at + 1]];
  const before = words[at - 1];
  if (before && isKind(before.term) && !before.text.endsWith('s') && !word.isPhrase && !lexicon.isWord(word.text))
    return true;
  if (!next || !NAMEABLE.has(next.term) || next.text.endsWith('s') || isKind(word.term)) return false;
  return !lexicon.hasTerm(`${word.term} ${next.term}`) || (places.has(next.term) && words[at - 1]?.text === 'the');
}

/** The words up to the first preposition that follows something. */
function phraseAt(words: readonly Word[]): Word[] {
  const start = Math.max(
    words.findIndex((word) => isContentWord(word) || isValue(word) || PRONOUNS.has(word.text)),
    0,
  );
  const end = words.findIndex(({ text, isPhrase }, at) => at > start && !isPhrase && PREPOSITIONS.has(text));
  return words.slice(start, end < 0 ? undefined : end);
}

function numberOf(target: readonly Word[], verb: Word | undefined, lexicon: Lexicon): Query['number'] {
  const isPlural = (word: Word): boolean =>
    looksPlural(word) && !NOT_PLURAL.has(word.text) && lexicon.isWord(word.text);
  if (target.some((word) => isContentWord(word) && isPlural(word)) || /^(who|which|any|anyone)$/.test(verb?.text ?? ''))
    return 'many';
  return target.some(isValue) ? 'named' : 'one';
}

const namesThing = ({ term }: Word): boolean => isKind(term) || term === PATH;

/** The kinds of object that a text opens with, and the number of the last: "pipeline schedule 8". */
function runOf(words: readonly Word[]): Word[] {
  const end = words.findIndex((word) => !namesThing(word) && !isValue(word));
  return words.slice(0, end < 0 ? undefined : end);
}

function scopesIn(words: readonly Word[]): Set<Scope> {
  const scopes = SCOPE_WORDS.filter(([, terms]) => words.some(({ term }) => terms.has(term))).map(([scope]) => scope);
  const isOwn = words.some(
    ({ text }, at) => OWN_WORDS.has(text) && !/^(show|give|get)$/.test(words[at - 1]?.text ?? ''),
  );
  return new Set(isOwn ? [...scopes, 'own'] : scopes);
}
