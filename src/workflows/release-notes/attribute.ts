// Which merge requests brought a range's commits. Dates cannot tell: a merge request may have gone to another branch.
import { path } from '../../core/action/index.js';
import type { MergeRequest } from '../../actions/entities/merge-request.js';
import type { FirstRows } from '../first-rows.js';
import type { Survey } from '../survey.js';
import type { CommitRange, RangeCommit } from './range.js';

const MAX_LOOKUPS = 300;

type CommitGraph = ReadonlyMap<string, RangeCommit>;

export interface Attribution {
  readonly merged: MergeRequest[];
  readonly loose: RangeCommit[];
  /** It is not known whether these came with a merge request. */
  readonly unchecked: RangeCommit[];
}

/** One list of merge requests explains most commits. GitLab is asked about each of the rest. */
export async function attribute(
  survey: Survey,
  range: CommitRange,
  listed?: FirstRows<MergeRequest>,
): Promise<Attribution> {
  const { call } = survey;
  const graph: CommitGraph = new Map(range.commits.map((commit) => [commit.id, commit]));
  const belongs = (each: MergeRequest): boolean => {
    if (each.state !== 'merged') return false;
    if (each.merge_commit_sha) return graph.has(each.merge_commit_sha);
    // Fast-forwarding another branch to the default one adds nothing.
    return each.source_branch !== range.defaultBranch || each.source_project_id !== each.project_id;
  };

  const merged = new Map<number, MergeRequest>();
  const explained = new Set<string>();
  for (const each of listed?.rows.filter(belongs) ?? []) {
    const landed = graph.get(each.merge_commit_sha ?? each.squash_commit_sha ?? each.sha ?? '');
    if (!landed) continue;
    merged.set(each.iid, each);
    // If the list is not whole, a merged branch may hold merge requests that it lacks.
    for (const id of listed?.isCut ? [landed.id] : broughtBy(landed, graph)) explained.add(id);
  }

  const rest = range.commits.filter(({ id }) => !explained.has(id));
  const asked = rest.slice(0, MAX_LOOKUPS);
  if (rest.length > asked.length)
    call.note(`${rest.length - asked.length} commits were not checked for a merge request. Take the range in parts.`);
  survey.expect(asked.length, 'commits');
  const answers = await Promise.all(asked.map(({ id }) => survey.counted(mergeRequestsOf(survey, range, id))));
  const found = answers.map((answer) => answer?.filter(belongs));
  for (const each of found.flatMap((some) => some ?? [])) merged.set(each.iid, each);

  const isMerge = ({ parent_ids = [] }: RangeCommit): boolean => parent_ids.length > 1;
  return {
    merged: [...merged.values()].sort((a, b) => a.iid - b.iid),
    loose: rest.filter((commit, index) => found[index]?.length === 0 && !isMerge(commit)).reverse(),
    unchecked: rest.filter((_commit, index) => !found[index]).reverse(),
  };
}

function mergeRequestsOf(survey: Survey, range: CommitRange, sha: string): Promise<MergeRequest[] | undefined> {
  const at = path`/projects/${range.project}/repository/commits/${sha}/merge_requests`;
  return survey.attempt(`the merge requests of ${`${sha}`.slice(0, 8)}`, () =>
    survey.call.gitlab.page<MergeRequest>(at, { per_page: 100 }),
  );
}

/** The commit and, if it is a merge, those of the branch that it merged. */
function broughtBy({ id, parent_ids: [target, ...sources] = [] }: RangeCommit, graph: CommitGraph): string[] {
  if (!target || sources.length === 0) return [id];
  const before = historyOf([target], graph);
  return [id, ...[...historyOf(sources, graph)].filter((each) => !before.has(each))];
}

function historyOf(tips: string[], graph: CommitGraph): Set<string> {
  const seen = new Set(tips);
  // A set's loop also visits what is added during it.
  for (const id of seen) for (const parent of graph.get(id)?.parent_ids ?? []) seen.add(parent);
  return seen;
}
