// The index as plain data, so that a build can save it and a server can add an application's actions to it.
import type { Action } from '../core/action/action.js';
import { FIELDS, type IndexField, packed, type Profile, profileOf, termsIn } from './profile.js';
import { RELATED } from './related-words.js';
import { SYNONYMS } from './synonyms.js';
import { COMMON, STOP_WORDS, UNSERVED, VERBS } from './vocabulary.js';
import { stemOf, termSet, wordsOf } from './words.js';

export interface IndexData {
  /** Packed, since a query looks at few of them. */
  readonly profiles: readonly string[];
  /** The indexes of the profiles for which another action does the same in another scope. */
  readonly twins: readonly number[];
  /**
   * Where each term stands, as `;term=3,17;`: the index of a profile times the number of fields, plus the index of a
   * field. Terms are bucketed by their first letters and stay text until a query needs them, which is quick to load.
   */
  readonly postings: Readonly<Record<string, string>>;
  /** What typos are corrected to, the most used first, with spaces between. */
  readonly words: string;
  /** The stems of all words that are no typos, with spaces around each. */
  readonly stems: string;
}

/** The index of these actions, after those of `base`. */
export function indexData(actions: readonly Action[], base: IndexData = generalWords()): IndexData {
  if (actions.length === 0) return base;
  const added = new Map<string, number[]>();
  const profiles = actions.map(profileOf);
  for (const [at, terms] of withSiblings(profiles, actions.map(termsIn)).entries()) {
    for (const [term, field] of terms) {
      if (!added.has(term)) added.set(term, [...postingsOf(base, term)]);
      added.get(term)!.push((base.profiles.length + at) * FIELDS.length + FIELDS.indexOf(field));
    }
  }
  const words = byFrequency(
    wordsOf(actions.flatMap(({ id, keywords, description }) => [id, keywords, description]).join()),
  );
  return {
    profiles: [...base.profiles, ...profiles.map(packed)],
    twins: [...base.twins, ...twinsAmong(profiles).map((at) => base.profiles.length + at)],
    postings: bucketed(added, base.postings),
    words: [...new Set([...words, ...base.words.split(' ')])].join(' '),
    stems: `${spaced(words.map(stemOf))}${base.stems}`,
  };
}

const spaced = (words: readonly string[]): string => ` ${[...new Set(words)].join(' ')} `;

const bucketOf = (term: string): string => term.slice(0, 3);

/** A term goes in front, where it hides an earlier entry of its own. */
function bucketed(added: ReadonlyMap<string, readonly number[]>, base: IndexData['postings']): IndexData['postings'] {
  const buckets = { ...base };
  for (const [term, postings] of added)
    buckets[bucketOf(term)] = `;${term}=${postings.join()}${buckets[bucketOf(term)] ?? ';'}`;
  return buckets;
}

export const hasTerm = ({ postings }: IndexData, term: string): boolean =>
  postings[bucketOf(term)]?.includes(`;${term}=`) ?? false;

const verbs = termSet(Object.values(VERBS).join(' '));

/**
 * A word that one action has for its object holds for the others on that object too: if a badge that is added may be
 * about "coverage", so may one that is deleted.
 */
function withSiblings(
  profiles: readonly Profile[],
  terms: readonly Map<string, IndexField>[],
): Map<string, IndexField>[] {
  const objectOf = ({ scope, subjects }: Profile): string => `${scope} ${subjects.toSorted().join()}`;
  const shared = new Map<string, string[]>();
  for (const [at, profile] of profiles.entries()) {
    const own = [...terms[at]!].filter(
      ([term, field]) => field !== 'params' && !term.includes(' ') && !verbs.has(term),
    );
    shared.set(objectOf(profile), [...(shared.get(objectOf(profile)) ?? []), ...own.map(([term]) => term)]);
  }
  return profiles.map((profile, at) => {
    const all = new Map(terms[at]);
    for (const term of shared.get(objectOf(profile))!)
      if ((all.get(term) ?? 'params') === 'params') all.set(term, 'siblings');
    return all;
  });
}

export function postingsOf({ postings }: IndexData, term: string): readonly number[] {
  const bucket = postings[bucketOf(term)] ?? '';
  const at = bucket.indexOf(`;${term}=`);
  return at < 0 ? [] : (JSON.parse(`[${bucket.slice(at + term.length + 2, bucket.indexOf(';', at + 1))}]`) as number[]);
}

function twinsAmong(profiles: readonly Profile[]): number[] {
  const jobs = profiles.map(({ effect, subjects }) => `${effect} ${subjects.toSorted().join()}`);
  const scopes = new Map(jobs.map((job) => [job, new Set<string>()]));
  for (const [at, { scope }] of profiles.entries()) scopes.get(jobs[at]!)!.add(scope);
  return [...jobs.keys()].filter((at) => scopes.get(jobs[at]!)!.size > 1);
}

function generalWords(): IndexData {
  const words = byFrequency(
    wordsOf(JSON.stringify([SYNONYMS, RELATED, Object.values(VERBS).map(wordsOf), [...STOP_WORDS]])),
  );
  return {
    profiles: [],
    twins: [],
    postings: {},
    words: words.join(' '),
    stems: spaced([...words, ...wordsOf(`${COMMON} ${UNSERVED}`)].map(stemOf)),
  };
}

function byFrequency(words: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([word]) => word);
}
