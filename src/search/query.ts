// Reads a task as someone worded it: what it is about, what it asks for, and where.
import type { Scope } from './profile.js';
import { rewritten } from './rewriting.js';
import {
  hasOtherSenses,
  headOf,
  intentOf,
  isKind,
  likelySenses,
  objects,
  places,
  type Senses,
  sensesOf,
} from './senses.js';
import { COMMON, CUES, type Intent, NAMED, NUMBERED, PATH, PREPOSITIONS, setOf, SOMEONE } from './vocabulary.js';
import { isTelling, pairsOf, phrased, termSet, type Word, wordsOf } from './words.js';

/** A task fits in far less. The rest is ignored, so that a pasted page costs no more than a sentence. */
const MAX_CHARACTERS = 500;
const MAX_WORDS = 50;

const CLAUSE_END =
  /[,;:?!]|\. | [-–—]+ |—| (?=(?:because|since (?:it|we|they|he|she|i)|so (?:that|it|we|i|they|the)|and then|but)\b)/i;

const VAGUE =
  setOf(`merged closed opened labelled labeled assigned created updated defined configured details info new my
  good all every whole entire`);
const PLAIN_VERBS = setOf('get list check read create add new put set update edit change delete remove');

/** These verbs set the intent, and are not searched for. */
const EMPTY_VERBS = setOf('show view see make display');

const ALSO_NOUNS = setOf(`commit plan push test deploy trigger export import merge review tag label mirror schedule
  request file log comment link download upload`);

/** Without a verb of its own, "MRs should need two approvals" states how things are to be. */
const MODALS = setOf('should shouldn must mustn');

const NOT_PLURAL = setOf('details contents settings does this its access notes');
const ARTICLES = setOf('a an the any all my our this that these those');
const PRONOUNS = setOf('it them this that');
const CLOSING_WORDS = setOf(
  'list get view show history details info status create add update edit delete remove close reopen',
);
const BEFORE_A_PERSON = setOf(`add remove give grant make block unblock ban unban invite let promote demote kick assign
  unassign deactivate reactivate suspend is has did does by`);

const SCOPE_WORDS: readonly (readonly [Scope, ReadonlySet<string>])[] = [
  ['project', termSet(`project ${PATH}`)],
  ['group', termSet('group subgroup team')],
  ['instance', termSet('instance admin server everywhere')],
  ['user', termSet(`user ${SOMEONE}`)],
];
const OWN_WORDS = setOf('my mine i me myself own');

const common = termSet(COMMON);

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
  readonly intent: Intent | 'other' | 'maybe' | 'compound' | 'rule' | undefined;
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

/** What reading needs to know of the catalogue. */
export interface Lexicon {
  isWord(word: string): boolean;
  hasTerm(term: string): boolean;
  correct(word: string): string;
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
    clauses.length > 1 && (own.every((word) => !isTelling(word) || PRONOUNS.has(word.text)) || own[0]?.text === 'it');
  const other = pointsBack ? clauses.find((clause) => clause !== main && clause.some(namesThing)) : undefined;
  const object = other?.slice(other.findIndex(namesThing)) ?? afterVerb;
  const target = other ? runOf(object) : own;
  const afterTarget = afterVerb.slice(afterVerb.indexOf(own.at(-1)!) + 1);

  const roleOf = (word: Word, index: number): Role => {
    if (word === verb) return PLAIN_VERBS.has(word.text) ? 'plain' : 'verb';
    if (VAGUE.has(word.text) && !word.isPhrase) return 'plain';
    if (common.has(word.term) && !hasOtherSenses(word.term) && word.term !== PATH) return 'common';
    if (isName(words, index, lexicon)) return 'name';
    return target.includes(word) ? 'target' : main.includes(word) ? 'rest' : 'context';
  };
  const isSearched = (word: Word): boolean =>
    word === verb ? !EMPTY_VERBS.has(word.text) && (isTelling(word) || hasOtherSenses(word.term)) : isTelling(word);
  const mentions = words
    .map((word, index) => ({ word, role: roleOf(word, index), article: articleOf(words, index) }))
    .filter(({ word }) => isSearched(word))
    .map(({ word: { text, term }, role, article }) => {
      // In "archive acme/shop", the path is all that says "project".
      const isProject = term === PATH && role === 'target' && !target.some((word) => isKind(word.term));
      const senses = sensesOf(isProject ? 'project' : term);
      const isKnown = common.has(term) || [...senses.keys()].some((sense) => lexicon.hasTerm(sense));
      return { text, term, senses, role, article, isUnknown: !isKnown };
    });

  return {
    mentions: mentions.filter(({ term }, index) => mentions.findIndex((other) => other.term === term) === index),
    pairs: pairsOf(mentions.filter(({ term }) => term !== PATH).map(({ term }) => term)),
    compounds: clauses
      .flatMap((clause) => pairsOf(clause.map((word) => (word === verb || !isTelling(word) ? '' : word.term))))
      .filter((pair) => lexicon.hasTerm(pair))
      .map((pair) => pair.split(' ')),
    verb,
    intent: verb ? intentIn(main, verb, lexicon) : words.some(({ text }) => MODALS.has(text)) ? 'rule' : undefined,
    cues: [...new Set(words.map(({ text }) => text))].filter((text) => CUES.has(text)),
    hasValue: words.some((word) => isValue(word) || word.term === PATH || word.term === SOMEONE),
    head: headOf([...object, ...words.filter((word) => word !== verb)]),
    target: target.filter(isTelling),
    source: /^(from|off|on|of)$/.test(afterTarget[0]?.text ?? '') ? phraseAt(afterTarget).filter(isTelling) : [],
    number: main.some(({ text }) => text === 'every') ? 'many' : numberOf(target, verb, lexicon),
    numbered: words.flatMap(({ term }, at) =>
      words[at + 1]?.text === NUMBERED && isKind(term) ? likelySenses(term) : [],
    ),
    scopes: scopesIn(words),
  };
}

/** "Mask the variable" is an order of no known intent, and "trigger tokens" or "commit diff" may be no order at all. */
function intentIn(clause: readonly Word[], verb: Word, lexicon: Lexicon): Query['intent'] {
  const intent = intentOf(verb) ?? 'other';
  const next = clause[clause.indexOf(verb) + 1];
  if (!next || !isTelling(next)) return intent;
  const isPlural = /[^su]s$/.test(next.text);
  const mayBeNoun = ALSO_NOUNS.has(verb.text) && (isPlural || !(objects.has(next.term) || places.has(next.term)));
  if (mayBeNoun && lexicon.hasTerm(`${verb.term} ${next.term}`)) return 'compound';
  return intent === 'act' && isPlural ? 'maybe' : intent;
}

function articleOf(words: readonly Word[], at: number): Mention['article'] {
  const before = words
    .slice(Math.max(at - 4, 0), at)
    .findLast((word) => word.text === 'new' || OWN_WORDS.has(word.text) || !(isTelling(word) || isValue(word)));
  if (/^(an?|new)$/.test(before?.text ?? '')) return 'a';
  return /^(the|this|that|my|our|its|s)$/.test(before?.text ?? '') ? 'the' : undefined;
}

function clausesOf(text: string, lexicon: Lexicon): Word[][] {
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

/** A word before a kind of object is its name, unless actions speak of the two together. So is an unknown word after one. */
function isName(words: readonly Word[], at: number, lexicon: Lexicon): boolean {
  const [word, next] = [words[at]!, words[at + 1]];
  const before = words[at - 1];
  if (before && isKind(before.term) && !before.text.endsWith('s') && !word.isPhrase && !lexicon.isWord(word.text))
    return true;
  if (!next || !NAMEABLE.has(next.term) || next.text.endsWith('s') || isKind(word.term)) return false;
  return !lexicon.hasTerm(`${word.term} ${next.term}`) || (places.has(next.term) && words[at - 1]?.text === 'the');
}
const NAMEABLE = termSet(
  'project group subgroup team branch label milestone environment job epic column featureflag flag',
);

/** The words up to the first preposition that follows something. */
function phraseAt(words: readonly Word[]): Word[] {
  const start = Math.max(
    words.findIndex((word) => isTelling(word) || isValue(word) || PRONOUNS.has(word.text)),
    0,
  );
  const end = words.findIndex(({ text, isPhrase }, at) => at > start && !isPhrase && PREPOSITIONS.has(text));
  return words.slice(start, end < 0 ? undefined : end);
}

function numberOf(target: readonly Word[], verb: Word | undefined, lexicon: Lexicon): Query['number'] {
  const isPlural = ({ text }: Word): boolean => /[^su]s$/.test(text) && !NOT_PLURAL.has(text) && lexicon.isWord(text);
  if (target.some((word) => isTelling(word) && isPlural(word)) || /^(who|which|any|anyone)$/.test(verb?.text ?? ''))
    return 'many';
  return target.some(isValue) ? 'named' : 'one';
}

const namesThing = ({ term }: Word): boolean => isKind(term) || term === PATH;

/** The kinds of object that a text opens with, and the number of the last: "pipeline schedule 8". */
function runOf(words: readonly Word[]): Word[] {
  const end = words.findIndex((word) => !namesThing(word) && !isValue(word));
  return words.slice(0, end < 0 ? undefined : end);
}

const isValue = ({ text }: Word): boolean => text === NAMED || text === NUMBERED;

function scopesIn(words: readonly Word[]): Set<Scope> {
  const scopes = SCOPE_WORDS.filter(([, terms]) => words.some(({ term }) => terms.has(term))).map(([scope]) => scope);
  const isOwn = words.some(
    ({ text }, at) => OWN_WORDS.has(text) && !/^(show|give|get)$/.test(words[at - 1]?.text ?? ''),
  );
  return new Set(isOwn ? [...scopes, 'own'] : scopes);
}

/** The verb of "please close the issue", or of "comment list". */
function verbOf(words: readonly Word[]): Word | undefined {
  const at = words.findIndex((word) => intentOf(word) || (isTelling(word) && !word.text.endsWith('ly')));
  if (at < 0 || (words.slice(at + 1, at + 3).some(({ text }) => MODALS.has(text)) && intentOf(words[at]!) !== 'ask'))
    return undefined;
  const isNoun =
    (ARTICLES.has(words.slice(0, at).findLast((word) => !isValue(word))?.text ?? '') && words[at]?.text !== 'new') ||
    (words[at + 1]?.text === NUMBERED && isKind(words[at]!.term) && !/^(tag|comment)$/.test(words[at]!.text));
  const opening = isNoun ? undefined : words[at];
  const intent = opening && intentOf(opening);
  const closing =
    words.length <= 4 && words.every(isTelling) && words.slice(1, 4).find(({ text }) => CLOSING_WORDS.has(text));
  if (closing && (intent ?? 'act') === 'act') return intentOf(closing) && closing;
  return intent ||
    (/^(a|an|the|my|our|this|it|someone)$/.test(words[at + 1]?.text ?? '') && !/(ed|s)$/.test(opening?.text ?? 's'))
    ? opening
    : undefined;
}
