// The merged merge requests that may have brought a range's commits.
import { ahead, type Call, DAY_MS, path } from '../../core/action/index.js';
import type { MergeRequest } from '../../actions/entities/merge-request.js';
import { type FirstRows, firstRows } from '../first-rows.js';
import type { Survey } from '../survey.js';
import { type CommitRange, type RangeEnds, timeOf } from './range.js';

const MAX_LISTED = 1000;
/** Less than a page, so that a wrong guess wastes one request. */
const MAX_GUESSED = 99;
/** The commits of a branch may be older than the tag after which it was merged. */
const BEFORE_START_MS = 7 * DAY_MS;

export interface Guess {
  readonly since: number;
  readonly list: Promise<FirstRows<MergeRequest>>;
}

/** Starts the list before the commits are known. */
export function guessMerged(call: Call, { project, likelyFrom }: RangeEnds): Guess | undefined {
  if (!likelyFrom) return undefined;
  const since = timeOf(likelyFrom.commit) - BEFORE_START_MS;
  return { since, list: ahead(firstRows(mergedSince(call, project, since), MAX_GUESSED)) };
}

/** A merge updates its merge request, so none that matters was last updated before the oldest commit. */
export async function listMerged(
  survey: Survey,
  { project, commits }: CommitRange,
  guess?: Guess,
): Promise<FirstRows<MergeRequest> | undefined> {
  if (commits.length === 0) return undefined;
  const since = Math.min(...commits.map(timeOf)) - DAY_MS;
  return survey.attempt('the merged merge requests', async () => {
    const guessed = guess && guess.since <= since ? await guess.list : undefined;
    return guessed?.isCut === false ? guessed : firstRows(mergedSince(survey.call, project, since), MAX_LISTED);
  });
}

function mergedSince({ gitlab }: Call, project: string, since: number): AsyncIterable<MergeRequest> {
  const updated_after = new Date(since).toJSON() ?? undefined;
  const query = { state: 'merged', updated_after, order_by: 'updated_at', sort: 'asc' };
  return gitlab.all<MergeRequest>(path`/projects/${project}/merge_requests`, query);
}
