// A model tends to take the first result. So a destructive action is first only if the query asks for its effect on its object.
import { type Candidate, isAboutTerm } from './evidence.js';
import type { Profile } from './profile.js';
import type { Query } from './query.js';
import { isKind, likelySenses, objects, places, sensesOf } from './senses.js';
import { COMMON, PATH, SOMEONE } from './vocabulary.js';
import { termSet, type Word } from './words.js';

const REMOVING = termSet('delete remove revoke erase purge clear discard withdraw unlink unassign take');
const ATTRIBUTES = termSet('estimate spent weight assignee reviewer due deadline description title avatar');
const NO_OBJECT = termSet(`${COMMON} permanently entirely completely forever altogether`);

export function mayComeFirst(candidate: Candidate, query: Query): boolean {
  if (!candidate.profile.traits.includes('destructive')) return true;
  return asksForEffect(candidate, query) && namesObject(candidate, query);
}

/** It is about a whole project, group or account. */
export const isOnAPlace = ({ subjects }: Profile): boolean => subjects.length === 1 && places.has(subjects[0]!);

/** It is an order, and its verb is the action's own or means the same. */
function asksForEffect({ profile, hits }: Candidate, { verb, intent }: Query): boolean {
  if (!verb || intent === 'ask' || intent === 'compound' || intent === 'read' || intent === 'list') return false;
  const removes = profile.effect === 'delete' || profile.verbs.some((own) => REMOVING.has(own));
  if (intent === 'delete' && removes) return true;
  if (intent === 'create' || intent === 'add') return intent === 'add' && !removes && profile.verbs.includes('add');
  const senses = sensesOf(verb.term);
  const isKeyword = hits.some(({ term, field }) => term === verb.term && field === 'keywords');
  return isKeyword || profile.verbs.some((own) => senses.has(own));
}

function namesObject(candidate: Candidate, { target, source, mentions, intent }: Query): boolean {
  const { profile, hits } = candidate;
  const isAbout = ({ term }: Word): boolean => isAboutTerm(candidate, term);

  // "Remove the label from issue 5" is not to delete the label.
  const holder = source.findLast(({ term }) => isKind(term));
  if (holder && objects.has(holder.term) && !isAbout(holder)) return false;
  // Nor is "take bob off issue 12" to delete the issue.
  const own = profile.target.findLast((term) => profile.subjects.includes(term));
  const namesOwn = ({ term }: Word): boolean => sensesOf(term).has(own ?? '');
  if (
    holder &&
    likelySenses(holder.term).includes(own ?? '') &&
    !target.some(namesOwn) &&
    profile.subjects.length === 1
  )
    return false;
  // Nor "take runner 15 out of service" to delete the runner.
  const isForeign = ({ term }: Word): boolean =>
    !NO_OBJECT.has(term) &&
    !isKind(term) &&
    !hits.some(({ mention, field }) => mention.term === term && field !== 'siblings');
  if (intent === 'delete' && source.length > 0 && source.every(isForeign)) return false;

  // "Delete the runner of the group" is not to delete the group, nor "delete the project's cache" the project.
  const named = target.filter(({ term }) => !NO_OBJECT.has(term));
  const [subject = ''] = profile.subjects;
  if (isOnAPlace(profile)) {
    // "Remove bob from the project" leaves his account.
    if (source.length > 0 && subject !== 'project') return false;
    const unnamed = { project: PATH, user: SOMEONE }[subject];
    const last = named.at(-1);
    return last ? likelySenses(last.term).includes(subject) : target.some(({ term }) => term === unnamed);
  }

  const object = named.findLast(({ term }) => isKind(term) && !places.has(term));
  if (object ? !isAbout(object) : named.length > 0 && !named.some(isAbout)) return false;

  // "Remove the issue estimate" leaves the issue.
  if (named.some((word) => ATTRIBUTES.has(word.term) && !isAbout(word))) return false;

  // "Remove alice from issue 5" is about a person, and so about no comment.
  if (named.length === 0 && holder && objects.has(holder.term)) return false;

  // A verb of its own, such as "unprotect", tells its object. With "delete job 5", the job's artifacts would have to come up.
  if (intent !== 'delete' && profile.effect !== 'delete') return true;
  const nouns = profile.subjects.filter((term) => !profile.verbs.includes(term));
  const isMentioned = (term: string): boolean => mentions.some(({ senses }) => senses.has(term));
  // And "delete the tag" is not to remove its protection.
  if (profile.effect !== 'delete') return isMentioned(profile.target.at(-1) ?? '');
  return own === undefined ? nouns.every(isMentioned) : isMentioned(own);
}
