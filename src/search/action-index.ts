import type { Lexicon } from './clauses.js';
import { isOnAPlace, mayComeFirst } from './destructive.js';
import { doubtsAbout } from './doubt.js';
import {
  type Candidate,
  type Features,
  featuresOf,
  type Hit,
  relevanceOf,
  unmentionedSubjects,
  weigh,
  worthOf,
} from './evidence.js';
import { hasTerm, type IndexData, postingsOf } from './index-data.js';
import { FIELDS, type IndexField, type Profile, unpacked } from './profile.js';
import { type Query, readQuery } from './query.js';
import { places } from './senses.js';
import { corrected } from './spelling.js';
import { DOUBT, RANKING } from './weights.js';
import { stemOf } from './words.js';

export interface Match {
  readonly id: string;
  readonly score: number;
  /** False for a destructive action, unless the query asks for that effect on that object. */
  mayComeFirst(): boolean;
  /** Whether it is likely what the query asks for, and not just the nearest thing. */
  fits(): boolean;
  explain(): string;
  /** What the score and the verdict are weighed from, for fitting the weights. */
  readonly features: Features;
  doubts(): Features;
}

/** So many of the actions with most of the query's words are weighed in full. */
const SHORTLIST = 70;
const UNMENTIONED_COST = 0.1;

/** To delete something from a project is so far from deleting the project that it should not even be near the top. */
const PLACE_UNASKED = 10;

const MOST_WORDS_OF_AN_ID = 10;
const EXACT_SCORE = 100;

/** Ranks actions for a task, by a weighted sum of the features of each. */
export class ActionIndex {
  /** The index of each profile, by id. An action that replaces another comes later, and so takes its place. */
  private readonly byId = new Map<string, number>();
  private readonly profiles: Profile[] = [];
  private readonly twins: ReadonlySet<number>;
  private readonly lexicon: Lexicon;

  /** With `only`, other ids are never found. */
  constructor(
    private readonly data: IndexData,
    only?: ReadonlySet<string>,
  ) {
    data.profiles.forEach((line, at) => {
      const id = line.slice(0, line.indexOf('|'));
      if (!only || only.has(id)) this.byId.set(id, at);
    });
    this.twins = new Set(data.twins);
    const isWord = (word: string): boolean => hasTerm(data, stemOf(word)) || data.stems.includes(` ${stemOf(word)} `);
    this.lexicon = {
      hasTerm: (term) => hasTerm(data, term),
      isWord,
      correct: (word) => (isWord(word) ? word : (corrected(word, data.words.split(' ')) ?? word)),
    };
  }

  has(id: string): boolean {
    return this.byId.has(id);
  }

  /** The actions that match best, by falling score. */
  search(text: string): Match[] {
    const named = this.idNamed(text.trim().toLowerCase());
    if (named) return [exactMatch(named)];

    // The words of an id, as in "project board list list", mean that action before any other.
    const spelled = idsSpelledBy(text).find((id) => this.has(id));
    const others = this.ranked(readQuery(text, this.lexicon)).filter(({ id }) => id !== spelled);
    return spelled ? [exactMatch(spelled), ...others] : others;
  }

  /** By the id itself, or by the tool's name. */
  private idNamed(name: string): string | undefined {
    if (this.has(name)) return name;
    if (!/^\w+$/.test(name)) return undefined;
    return [...this.byId].findLast(([id, at]) => this.data.profiles[at]!.startsWith(`${id}|${name}|`))?.[0];
  }

  private profileAt(at: number): Profile {
    return (this.profiles[at] ??= unpacked(this.data.profiles[at]!));
  }

  private ranked(query: Query): Match[] {
    return [...this.candidatesFor(query)]
      .map(([at, candidate]) => ({
        at,
        candidate,
        rough: relevanceOf(candidate.hits) - UNMENTIONED_COST * unmentionedSubjects(candidate),
      }))
      .sort((a, b) => b.rough - a.rough)
      .slice(0, SHORTLIST)
      .map(({ at, candidate }) => this.match(at, candidate, query))
      .sort((a, b) => b.score - a.score);
  }

  private match(at: number, candidate: Candidate, query: Query): Match {
    const mayLead = mayComeFirst(candidate, query);
    const features = { ...featuresOf(candidate, query), ...(!mayLead && { 'destructive, unasked': 1 }) };
    const has = (term: string): boolean =>
      postingsOf(this.data, term).some((posting) => profileIndexOf(posting) === at);
    const doubts = (): Features => doubtsAbout(candidate, query, has);
    return {
      id: candidate.profile.id,
      score: weigh(features, RANKING) - (!mayLead && isOnAPlace(candidate.profile) ? PLACE_UNASKED : 0),
      features,
      doubts,
      mayComeFirst: () => mayLead,
      fits: () => weigh(doubts(), DOUBT) < 0,
      explain: () => explanation(candidate, query),
    };
  }

  /** By the index of their profile. */
  private candidatesFor({ mentions, pairs }: Query): Map<number, Candidate> {
    const found = new Map<number, Candidate>();
    for (const mention of mentions) {
      for (const [term, likelihood] of mention.senses) {
        const postings = postingsOf(this.data, term);
        const rarity = this.rarityOf(postings);
        for (const posting of postings) {
          const at = profileIndexOf(posting);
          const profile = this.profileAt(at);
          if (!found.has(at) && this.byId.get(profile.id) === at)
            found.set(at, { profile, hits: [], pairs: [], hasTwin: this.twins.has(at) });
          const hits = found.get(at)?.hits;
          if (hits) keepBest(hits, { mention, term, field: fieldOf(posting), likelihood, rarity });
        }
      }
    }
    for (const pair of new Set(pairs)) {
      const hasPlace = pair.split(' ').some((term) => places.has(term));
      for (const posting of postingsOf(this.data, pair))
        found.get(profileIndexOf(posting))?.pairs.push({ field: fieldOf(posting), hasPlace });
    }
    return found;
  }

  /** Inverse document frequency. Nearly all actions take a project, so parameters do not count, nor siblings' words. */
  private rarityOf(postings: readonly number[]): number {
    const count = postings.filter((posting) => isOwn(fieldOf(posting))).length || postings.length;
    // A handful of actions is measured as the whole catalogue is, for which the weights hold.
    const all = Math.max(this.data.profiles.length, 1000);
    return 1 - Math.log(count) / Math.log(all * 2);
  }
}

const isOwn = (field: IndexField): boolean => field !== 'params' && field !== 'siblings';
const profileIndexOf = (posting: number): number => Math.floor(posting / FIELDS.length);
const fieldOf = (posting: number): IndexField => FIELDS[posting % FIELDS.length]!;

/** A word counts in one sense. */
function keepBest(hits: Hit[], hit: Hit): void {
  const rival = hits.findIndex(({ mention }) => mention === hit.mention);
  if (rival < 0) hits.push(hit);
  else if (worthOf(hit) > worthOf(hits[rival]!)) hits[rival] = hit;
}

/** With the dot after the first, second or third word. */
function idsSpelledBy(text: string): string[] {
  const words = text.trim().split(/[ ._]/, MOST_WORDS_OF_AN_ID + 1);
  return [1, 2, 3].map((dot) => `${words.slice(0, dot).join('_')}.${words.slice(dot).join('_')}`);
}

function exactMatch(id: string): Match {
  const yes = (): boolean => true;
  return {
    id,
    score: EXACT_SCORE,
    features: {},
    doubts: () => ({}),
    mayComeFirst: yes,
    fits: yes,
    explain: () => 'its name',
  };
}

function explanation({ profile, hits }: Candidate, { intent, mentions }: Query): string {
  const unmentioned = profile.subjects.filter((term) => !mentions.some(({ senses }) => senses.has(term)));
  return [
    hits.map(({ term, field }) => `${term} in ${field}`).join(', '),
    `asked for: ${intent ?? 'unsaid'}; does: ${profile.effect}`,
    ...(unmentioned.length > 0 ? [`not mentioned: ${unmentioned.join(', ')}`] : []),
  ].join('; ');
}
