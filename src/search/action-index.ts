import MiniSearch from 'minisearch';
import type { Action } from '../core/action/action.js';
import { keywordsOf, nameOf, type Profile, profileOf, suitability } from './profile.js';
import { type Concept, objects, type Query, readQuery } from './query.js';
import { Spelling } from './spelling.js';
import { RELATED, SAME } from './synonyms.js';
import { FILLER, VERBS } from './vocabulary.js';
import { termsOf, wordsOf } from './words.js';

export interface Match {
  readonly action: Action;
  readonly score: number;
  /** Much of what the id says is missing from the query, or the query asks for another kind of action. */
  readonly isWeak: boolean;
  explain(): string;
}

/** Each field also holds the terms of those before it. A term of the name thus scores four times, and one of a parameter once. */
const FIELDS = ['name', 'keywords', 'description', 'params'];

/** Texts are a sentence or two, so a repeated word or a longer text says little. */
const BM25 = { k: 0.4, b: 0.2, d: 0 };

/** The score is multiplied by this for each term of the id that the query does not mention, as "group" in "list labels". */
const UNMENTIONED = 0.7;

/** A keyword that so few actions have stands in for a term of the id, as "junit" does for "test report". */
const RARE = 4;

/** The same for each kind of object in the query that the action has nothing to do with, as job.erase in "erase issue 3". */
const UNRELATED = 0.7;

/** A bonus for an action on the kind of object that the query asks for: "commits of an MR" is not "MRs of a commit". */
const SAME_HEAD = 1.15;

const WEAK_FIT = 0.55;
const EXACT_SCORE = 100;

/** Ranks actions for a task: BM25 for each thing that it mentions, times how well the action's id and effect fit. */
export class ActionIndex {
  private readonly index = new MiniSearch({
    fields: FIELDS,
    tokenize: (text) => text.split(' '),
    processTerm: (term) => term,
    searchOptions: { bm25: BM25, tokenize: (term) => [term] },
  });
  private readonly profiles: readonly Profile[];
  private readonly spelling: Spelling;
  private readonly byName = new Map<string, Action>();
  /** Holds only terms that some action has, so it cannot grow past the index. */
  private readonly hitsByTerm = new Map<string, readonly { id: number; score: number }[]>();

  constructor(private readonly actions: readonly Action[]) {
    const documents = actions.map(documentOf);
    this.index.addAll(documents);
    this.profiles = actions.map(profileOf);
    const texts = actions.map(({ id, keywords, description }) => [id, keywords, description]);
    this.spelling = new Spelling(
      wordsOf(JSON.stringify([texts, SAME, RELATED, Object.values(VERBS).map(wordsOf), [...FILLER]])),
    );
    for (const action of actions) this.byName.set(action.id, action).set(action.tool, action);
  }

  /** Every action that matches at all, the best first. */
  search(text: string): Match[] {
    const named = this.byName.get(text.trim().toLowerCase());
    if (named) return [{ action: named, score: EXACT_SCORE, isWeak: false, explain: () => 'its name' }];

    const query = readQuery(text, this.spelling);
    const found = new Map<number, Map<string, number>>();
    for (const concept of query.concepts) {
      for (const [id, { term, score }] of this.bestSenses(concept)) {
        const scores = found.get(id) ?? new Map<string, number>();
        found.set(id, scores.set(term, Math.max(score, scores.get(term) ?? 0)));
      }
    }
    const mentioned = new Map(query.concepts.flatMap((concept) => [...concept]).sort((a, b) => a[1] - b[1]));
    return [...found].map(([id, scores]) => this.match(id, scores, query, mentioned)).sort((a, b) => b.score - a.score);
  }

  private match(id: number, scores: Map<string, number>, query: Query, mentioned: Concept): Match {
    const profile = this.profiles[id]!;
    const unmentioned = profile.subjects.filter((term) => !mentioned.has(term));
    const missing = profile.subjects.reduce((sum, term) => sum + 1 - (mentioned.get(term) ?? 0), 0);
    const standIns = profile.keywords.filter((term) => scores.has(term) && this.hitsFor(term).length <= RARE).length;
    // A family has the same keywords for groups as for projects, so none of them stands in for "group".
    const fit =
      UNMENTIONED ** Math.max(unmentioned.includes('group') ? 1 : 0, missing - standIns) * suitability(profile, query);
    const unrelated = query.concepts.filter(
      (concept) => namesAnObject(concept) && ![...concept.keys()].some((term) => scores.has(term)),
    );
    const prior = profile.prior * (profile.head.some((kind) => query.head.includes(kind)) ? SAME_HEAD : 1);
    const relevance = [...scores.values()].reduce((sum, score) => sum + score);
    return {
      action: this.actions[id]!,
      score: Math.round(relevance * fit * UNRELATED ** unrelated.length * prior * 10) / 10,
      isWeak: fit < WEAK_FIT || unmentioned.length === profile.subjects.length,
      explain: () =>
        [
          [...scores].map(([term, score]) => `${term} ${score.toFixed(1)}`).join(' + '),
          `asked for: ${query.intent ?? 'unsaid'}; does: ${profile.effect}`,
          ...(unmentioned.length > 0 ? [`not mentioned: ${unmentioned.join(', ')}`] : []),
        ].join('; '),
    };
  }

  /** For each action, the one sense of the concept that it matches best. */
  private bestSenses(concept: Concept): Map<number, { term: string; score: number }> {
    const best = new Map<number, { term: string; score: number }>();
    for (const [term, likelihood] of concept) {
      for (const hit of this.hitsFor(term)) {
        const score = hit.score * likelihood;
        if (score > (best.get(hit.id)?.score ?? 0)) best.set(hit.id, { term, score });
      }
    }
    return best;
  }

  private hitsFor(term: string): readonly { id: number; score: number }[] {
    const hits = this.hitsByTerm.get(term) ?? this.index.search(term);
    if (hits.length > 0) this.hitsByTerm.set(term, hits);
    return hits;
  }
}

const namesAnObject = (concept: Concept): boolean =>
  [...concept].some(([term, weight]) => weight > 0.5 && objects.has(term));

function documentOf(action: Action, id: number): { id: number } {
  // A description opens with the verb that people use: "Run a new pipeline".
  const [verb = ''] = action.description.split(' ');
  const texts = {
    name: `${nameOf(action)}, ${verb}`,
    keywords: keywordsOf(action),
    description: action.description.replace(/\b[a-z_]+\.[a-z_]+\b/g, ''),
    params: Object.keys(action.params).join(' and '),
  };
  const terms = new Set<string>();
  const fields = Object.entries(texts).map(([field, text]) => {
    for (const term of termsOf(text)) terms.add(term);
    return [field, [...terms].join(' ')] as const;
  });
  return { id, ...Object.fromEntries(fields) };
}
