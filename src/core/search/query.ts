// Reads a task as someone worded it: what it is about, and what it asks for.
import type { Spelling } from './spelling.js';
import { type Intent, OBJECTS, RELATED, SAME, setOf, VERBS } from './vocabulary.js';
import { isTelling, phrased, stemOf, termsOf, type Word, wordsOf } from './words.js';

/** A task fits in far less. The rest is ignored, so that a pasted page costs no more than a sentence. */
const MAX_CHARACTERS = 500;
const MAX_WORDS = 40;

/** The weight of a verb that mostly tells the intent, and of a word that fits any kind of object. */
const LIGHT = 0.4;
const VAGUE = setOf(
  'merged closed opened labelled labeled assigned created updated defined configured details info new',
);
const PLAIN_VERBS = setOf(
  'get show view see list check read create add new make put set update edit change delete remove',
);

const NOT_PLURAL = setOf('details contents settings does this its access');
const CLOSING_WORDS = setOf('list get history details info status create add update edit delete remove close reopen');

/** One thing that the query mentions: the terms that it may stand for, each with its likelihood. */
export type Concept = ReadonlyMap<string, number>;

export interface Query {
  readonly concepts: readonly Concept[];
  readonly verb: string | undefined;
  readonly intent: Intent | undefined;
  readonly wantsMany: boolean;
}

/** Names and values say what kind of thing is meant, and their own letters would only mislead. */
const VALUES: readonly [RegExp, string][] = [
  [/\S*\/-\/(?:blob|raw)\/\S*/g, ' file '],
  [/\S*\/-\/(\w+?)s?\/\S+/g, ' $1 '],
  [/\S*\/-\/(\w+)\S*/g, ' $1 '],
  [/\bgit@\S+|\S+\.git\b/g, ' remote url '],
  [/\w+:\/\/\S+/g, ' project '],
  [/^\s*([a-z_]+)\.([a-z_]{5,}|get|list|show|run|add|edit)\s*$/, '$1 $2'],
  [/(?<=\w.*)(?:"[^"]*"|“[^”]*”)/g, ' '],
  [/^(?=\W*(?:show|read|get|view|cat|open|edit|update|change)\b)(.*)\.gitlab-ci\.yml(?! template)/i, '$1 filename'],
  [/\.?gitlab-ci\.ya?ml/gi, ' ci yaml '],
  [/\bci\/cd\b/gi, ' ci '],
  [/!\d+/g, ' mr '],
  [/\b[\w./-]+\.(?:[a-z]{1,4})\b(?![./])/g, ' filename '],
  [/\b(?:log(?:ged)? )?\d+(?:\.\d+)? ?(?:h|m|hrs?|hours?|mins?|minutes?)\b(?! ago)/gi, ' time spent '],
  [/[\w.-]+\/[\w./*-]+/g, ' '],
  [/\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}\b/g, ' commit '],
  [/\bv?\d+(?:\.\d+)+\S*/g, ' '],
  [/\b(?!CI_JOB)[A-Z]+(?:_[A-Z\d]+)+\b/g, ' variable '],
  [/(?<= )[a-z]+[A-Z][a-z]\w*/g, ' code '],
  [/([a-z])((?!Lab|Hub)[A-Z][a-z])/g, '$1 $2'],
  [/\b(?:the|a|my) (?:Docker|Make)file\b(?! template)/gi, ' file '],
  // "Open issues" and "new commits" are things to list, and a file is opened to be read.
  [/^\W*(?:open|new)(?= +(?:\w+ request|\w+)s\b| +file(?:name)? *$)/i, 'show'],
];

export const objects: ReadonlySet<string> = new Set(termsOf(OBJECTS));

const related = new Map(
  Object.entries(RELATED).map(([word, others]) => [
    termsOf(word)[0] ?? stemOf(word),
    others.split(' ').map((other) => [termsOf(other)[0]!, other.startsWith('~') ? 0.5 : 0.9] as const),
  ]),
);

const intents = new Map(
  Object.entries(VERBS).flatMap(([intent, verbs]) => wordsOf(verbs).map((verb) => [verb, intent as Intent] as const)),
);

export function readQuery(text: string, spelling: Spelling): Query {
  const start = text.slice(0, MAX_CHARACTERS).replace(/(?<!\S)\w+(?:\/\w+)+(?!\S)/g, withoutSlashes);
  const plain = VALUES.reduce((rest, [pattern, kind]) => rest.replace(pattern, kind), start);
  const written = wordsOf(plain).slice(0, MAX_WORDS);
  const words = phrased(written.map((word) => spelling.correct(word)));
  const verb = verbOf(words);
  const telling = words.filter((word) => isTelling(word) || (word === verb && related.has(word.term)));
  const concepts = new Map(telling.map((word) => [word.term, conceptOf(word, word === verb)]));
  const isPlural = (word: string): boolean => /[^su]s$/.test(word) && !NOT_PLURAL.has(word) && spelling.knows(word);
  return {
    concepts: [...concepts.values()],
    verb: verb?.term,
    intent: verb && intentOf(verb),
    wantsMany: verb?.text === 'who' || telling.some((word) => isPlural(word.text)),
  };
}

/** "issues/MRs" and "add/remove" are choices, where "team/app" is a path. */
function withoutSlashes(path: string): string {
  const isChoice = phrased(wordsOf(path)).every(
    ({ text, term }) => objects.has(term) || intents.has(text) || text === 'pull',
  );
  return isChoice ? path.replaceAll('/', ' ') : path;
}

function conceptOf({ text, term }: Word, isVerb: boolean): Concept {
  const weight = (isVerb ? PLAIN_VERBS : VAGUE).has(text) ? LIGHT : 1;
  const senses = [[term, 1] as const, ...(related.get(term) ?? [])];
  return new Map(senses.map(([sense, likelihood]) => [sense, likelihood * weight]));
}

/** A synonym asks for what its term does. A plural, as in "comments", is no verb. */
function intentOf({ text, term, isPhrase }: Word): Intent | undefined {
  const isSynonym = Object.hasOwn(SAME, term) && !text.endsWith('s');
  return (isPhrase ? undefined : intents.get(text)) ?? (isSynonym ? intents.get(term) : undefined);
}

/** The verb of "please close the issue", or of "comment list". */
function verbOf(words: readonly Word[]): Word | undefined {
  const opening = words.find((word) => intentOf(word) || isTelling(word));
  const intent = opening && intentOf(opening);
  const closing = words.at(-1);
  const isTerse = words.length <= 4 && words.every(isTelling) && CLOSING_WORDS.has(closing?.text ?? '');
  if (isTerse && (intent ?? 'act') === 'act') return closing && intentOf(closing) && closing;
  return intent && opening;
}
