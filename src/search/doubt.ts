// What suggests that even the best action is not what a query asks for. Each feature has a weight in weights.ts.
import {
  type Candidate,
  type Features,
  featuresOf,
  isAboutTerm,
  unmentionedSubjects,
  unrelatedObjects,
  weigh,
} from './evidence.js';
import { isRead } from './profile.js';
import type { Query } from './query.js';
import { commonTerms, objects } from './senses.js';
import { UNSERVED } from './vocabulary.js';
import { RANKING } from './weights.js';
import { pairsOf, termsOf } from './words.js';

const unserved = new Set(UNSERVED.split(',').map((name) => termsOf(name).join(' ')));

/** Features of the ranking that say more here than they do in its score. */
const SHARED = ['whole query', 'whole query and id', 'takes what is unmentioned', 'keyword stands in'];

/** `has` tells whether the action has a term, or a pair of terms. */
export function doubtsAbout(best: Candidate, query: Query, has: (term: string) => boolean): Features {
  const { profile, hits } = best;
  const features: Features = { always: 1 };
  const add = (name: string, value: number | boolean = 1): void => {
    if (value) features[name] = Math.min((features[name] ?? 0) + Number(value), 3);
  };

  const content = query.mentions.filter(({ term, role }) => role !== 'plain' && !commonTerms.has(term));
  let explained = 0;
  for (const mention of content) {
    const hit = hits.find((hit) => hit.mention === mention);
    if (hit && hit.field !== 'params') explained += hit.likelihood;
    else add(`${mention.role} ${mention.isUnknown ? 'unknown' : 'unmatched'}`);
  }
  add('share explained', content.length > 0 ? explained / content.length : 1);

  const last = query.target.findLast(({ term }) => content.some((mention) => mention.term === term));
  const lastHit = hits.find(({ mention }) => mention.term === last?.term);
  add('object unmatched', last !== undefined && !lastHit);
  add('object in name', lastHit?.field === 'name' && lastHit.likelihood);

  const named = [
    ...query.mentions.filter(({ role }) => role !== 'name' && role !== 'context').map(({ term }) => term),
    ...query.pairs,
  ];
  const isUnserved = named.some((term) => unserved.has(term) && !has(term));
  // In "reject commits without a Jira key" the other product is only a detail.
  const isDetail = query.mentions.every(
    ({ term, role }) => role !== 'target' || hits.some((hit) => hit.mention.term === term) || commonTerms.has(term),
  );
  add('unserved', isUnserved);
  add('unserved, as a detail', isUnserved && isDetail);
  add('has a name or number', query.hasValue);
  add('verb of another action', query.intent === 'act' && !hits.some(({ mention }) => mention.role === 'verb'));
  // "Epic board" is a thing of its own to the catalogue, so an action on another board does not do.
  const compounds = pairsOf(query.target.map(({ term }) => term));
  add('half of a compound', query.target.some(({ term }) => objects.has(term) && !has(term)) && compounds.length > 0);
  const reads = isRead(profile);
  const orders = query.intent !== undefined && !/^(list|read|ask|maybe|compound)$/.test(query.intent);
  const hasVerb = query.verb !== undefined && isAboutTerm(best, query.verb.term);
  add('reads, for an order', orders && reads && !hasVerb);
  add(
    'other change',
    /^(create|update|delete)$/.test(query.intent ?? '') && query.intent !== profile.effect && !hasVerb,
  );
  add('other act', (query.intent === 'act' || query.intent === 'other') && !hasVerb);
  add('asks for no deed', !orders);
  add('pair matched', best.pairs.length > 0);
  add('nothing of id', !hits.some(({ term, likelihood }) => likelihood > 0.5 && profile.subjects.includes(term)));
  add('id unmentioned', unmentionedSubjects(best));
  add('unrelated object', unrelatedObjects(best, query));
  add('names no kind', query.head.length === 0);
  add('names a place', query.scopes.has('project') || query.scopes.has('group'));
  add('names an object', query.number === 'named');
  add('everyday', profile.traits.includes('everyday'));
  features.suits = RANKING[`${query.intent ?? 'unsaid'} → ${profile.effect}`] ?? 0;
  const evidence = featuresOf(best, query);
  for (const name of SHARED) add(name, evidence[name] ?? 0);
  features.score = Math.min(weigh(evidence, RANKING), 20) / 5;
  return features;
}
