// The commits that one ref has and another lacks.
import { ActionError, ahead, type Call, hasStatus, path, quote, unlessMissing } from '../../core/action/index.js';
import type { Commit } from '../../actions/entities/commit.js';
import { type FirstRows, firstRows } from '../first-rows.js';

const MAX_COMMITS = 2000;
const MAX_TAGS = 500;
const MAX_TAGS_TRIED = 20;

/** @route GET /projects/:id/repository/commits */
export interface RangeCommit extends Commit {
  title?: string;
  author_name?: string;
  committed_date?: string;
}

export interface CommitRange {
  readonly project: string;
  readonly defaultBranch?: string;
  /** Absent for a first release. */
  readonly from?: string;
  readonly to: string;
  /** Newest first. */
  readonly commits: RangeCommit[];
}

interface NamedCommit {
  readonly name: string;
  readonly commit: RangeCommit;
}

export const timeOf = ({ committed_date = '' }: RangeCommit): number => Date.parse(committed_date);

/** Where a range ends, and where it probably starts. */
export interface RangeEnds {
  readonly project: string;
  readonly defaultBranch?: string;
  readonly to: NamedCommit;
  /** The ref that was given, or else the first of `tags`. */
  readonly likelyFrom?: NamedCommit;
  /** If no ref was given: the tags that may be the start. */
  readonly tags?: FirstRows<NamedCommit>;
}

export async function readEnds(
  call: Call,
  { project_id: project, ...refs }: { project_id: string; from?: string; to?: string },
): Promise<RangeEnds> {
  const head = ahead(resolve(call, project, refs.to ?? 'HEAD'));
  const given = refs.from ? ahead(resolve(call, project, refs.from)) : undefined;
  const tags = given
    ? undefined
    : ahead(firstRows(call.gitlab.all<NamedCommit>(path`/projects/${project}/repository/tags`), MAX_TAGS));
  const { default_branch } = await call.gitlab.get<{ default_branch?: string }>(path`/projects/${project}`);
  const name = refs.to ?? default_branch;
  if (!name) throw new ActionError('input', 'The project has no default branch that you can read. Give to.');
  const to = { name, commit: (await head).commit };
  const earlier = tags && tagsBefore(await tags, to.commit);
  const likelyFrom = earlier ? earlier.rows[0] : await given;
  return { project, defaultBranch: default_branch, to, likelyFrom, tags: earlier };
}

export async function readRange(call: Call, ends: RangeEnds): Promise<CommitRange> {
  const { project, defaultBranch, to, likelyFrom, tags } = ends;
  const commitsSince = (start?: NamedCommit): Promise<FirstRows<RangeCommit>> => {
    const ref_name = start ? `${start.commit.id}..${to.commit.id}` : to.commit.id;
    const list = call.gitlab.all<RangeCommit>(path`/projects/${project}/repository/commits`, { ref_name });
    return firstRows(list, MAX_COMMITS);
  };
  // Mostly the newest tag is the one, so its commits are listed while that is checked.
  const sinceLikely = ahead(commitsSince(likelyFrom));
  const from = tags ? await previousTag(call, project, tags, to.commit) : likelyFrom;
  const { rows: commits, isCut } = await (from === likelyFrom ? sinceLikely : commitsSince(from));
  if (isCut)
    throw new ActionError('refused', `That is over ${MAX_COMMITS} commits. Give a later from, and take it in parts.`);
  if (commits.length === 0 && from && from.commit.id !== to.commit.id)
    call.note(`${quote(from.name)} already has every commit of ${quote(to.name)}. Are from and to swapped?`);
  return { project, defaultBranch, from: from?.name, to: to.name, commits };
}

/** GitLab lists no commits for a ref that it lacks, which would pass for "no changes". */
async function resolve(call: Call, project: string, name: string): Promise<NamedCommit> {
  try {
    const at = path`/projects/${project}/repository/commits/${name}`;
    return { name, commit: await call.gitlab.get<RangeCommit>(at, { stats: false }) };
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    throw new ActionError('input', `The project has no tag, branch or commit ${quote(name)}. tag.list shows its tags.`);
  }
}

/** Newest first. */
function tagsBefore({ rows, isCut }: FirstRows<NamedCommit>, to: RangeCommit): FirstRows<NamedCommit> {
  const earlier = rows
    .filter(({ commit }) => commit && commit.id !== to.id && timeOf(commit) <= timeOf(to))
    .sort((a, b) => timeOf(b.commit) - timeOf(a.commit));
  return { rows: earlier.slice(0, MAX_TAGS_TRIED), isCut: isCut || earlier.length > MAX_TAGS_TRIED };
}

/** The newest tag in the history of `to`. A newer one may be on another branch, as a patch release is. */
async function previousTag(
  call: Call,
  project: string,
  tags: FirstRows<NamedCommit>,
  to: RangeCommit,
): Promise<NamedCommit | undefined> {
  for (const tag of tags.rows) if (await isAncestor(call, project, tag.commit, to)) return tag;
  if (!tags.isCut) return undefined;
  throw new ActionError('input', 'None of the newest tags is in the history of to. Give from.');
}

async function isAncestor(call: Call, project: string, commit: Commit, of: Commit): Promise<boolean> {
  const refs = [commit.id, of.id];
  // There is none if they share no history.
  const base = await unlessMissing(call.gitlab.get<Commit>(path`/projects/${project}/repository/merge_base`, { refs }));
  return base?.id === commit.id;
}
