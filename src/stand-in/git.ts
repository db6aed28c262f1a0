/** A project's commits and refs. A branch or tag that `history` does not know is a commit on its own, with no files. */
import { createHash } from 'node:crypto';
import type { CommitRecord, FileTree } from './records.js';

/** The part of a project that is Git's. */
export interface RepositoryRecord {
  default_branch: string;
  branches: string[];
  /** By branch, the name of its newest commit, where that is not the branch's own name. */
  heads: Map<string, string>;
  /** `at` is the name of its commit, where that is not the tag's own name. */
  tags: { name: string; message: string; at?: string }[];
  /** Newest first. */
  history: CommitRecord[];
}

export const shaOf = (name: string): string => createHash('sha1').update(name).digest('hex');
export const idOf = ({ sha, name }: CommitRecord): string => sha ?? shaOf(name);
export const filesOf = (commit: CommitRecord | undefined): FileTree => commit?.files ?? new Map();

export const commitNamed = ({ history }: RepositoryRecord, name: string): CommitRecord =>
  history.find((commit) => commit.name === name) ?? {
    name,
    title: `Update ${name}`,
    body: 'Bring the code and its tests up to date.',
    parents: [],
  };

export const parentsOf = (project: RepositoryRecord, { parents }: CommitRecord): CommitRecord[] =>
  parents.map((name) => commitNamed(project, name));

export const branchTip = (project: RepositoryRecord, branch: string): CommitRecord | undefined =>
  project.branches.includes(branch) ? commitNamed(project, project.heads.get(branch) ?? branch) : undefined;

export function tagTip(project: RepositoryRecord, name: string): CommitRecord | undefined {
  const tag = project.tags.find((each) => each.name === name);
  return tag && commitNamed(project, tag.at ?? name);
}

/** The commit that a tag, a branch or the start of a SHA names, in Git's order. */
export function resolve(project: RepositoryRecord, ref = 'HEAD'): CommitRecord | undefined {
  if (ref === 'HEAD') return branchTip(project, project.default_branch);
  const [, kind, name = ''] = /^refs\/(heads|tags)\/(.+)/.exec(ref) ?? [];
  if (kind) return (kind === 'heads' ? branchTip : tagTip)(project, name);
  const named = tagTip(project, ref) ?? branchTip(project, ref);
  if (named || !/^[\da-f]{7,40}$/.test(ref)) return named;
  const tips = [...project.branches, ...project.tags.map((tag) => tag.at ?? tag.name), ...project.heads.values()];
  const all = [...project.history, ...tips.map((tip) => commitNamed(project, tip))];
  return all.find((commit) => idOf(commit).startsWith(ref));
}

/** A commit and all before it, newest first. */
export function ancestry(
  project: RepositoryRecord,
  tip: CommitRecord | undefined,
  firstParent = false,
): CommitRecord[] {
  const reached = new Set(tip ? [tip.name] : []);
  const known = new Map(project.history.map((commit) => [commit.name, commit]));
  for (const name of reached) {
    for (const parent of known.get(name)?.parents.slice(0, firstParent ? 1 : undefined) ?? []) reached.add(parent);
  }
  const lone = [...reached].filter((name) => !known.has(name)).map((name) => commitNamed(project, name));
  return [...project.history.filter(({ name }) => reached.has(name)), ...lone];
}

/** Git's `from..to`. */
export function between(project: RepositoryRecord, from?: CommitRecord, to?: CommitRecord): CommitRecord[] {
  const before = new Set(ancestry(project, from).map(({ name }) => name));
  return ancestry(project, to).filter(({ name }) => !before.has(name));
}

export const contains = (project: RepositoryRecord, tip: CommitRecord | undefined, commit: CommitRecord): boolean =>
  ancestry(project, tip).some(({ name }) => name === commit.name);

export function mergeBase(project: RepositoryRecord, ...[first, ...others]: CommitRecord[]): CommitRecord | undefined {
  return ancestry(project, first).find((commit) => others.every((other) => contains(project, other, commit)));
}

/** Whether the commit differs from each of its parents in that file or folder. */
export function touches(project: RepositoryRecord, commit: CommitRecord, path: string): boolean {
  const differs = (parent?: CommitRecord): boolean =>
    [...filesOf(commit).keys(), ...filesOf(parent).keys()].some(
      (each) => `${each}/`.startsWith(`${path}/`) && filesOf(commit).get(each) !== filesOf(parent).get(each),
    );
  return commit.parents.length === 0 ? differs() : parentsOf(project, commit).every(differs);
}

export const lastCommitOf = (project: RepositoryRecord, tip: CommitRecord, path: string): CommitRecord =>
  ancestry(project, tip).find((commit) => touches(project, commit, path)) ?? tip;

export function moveBranch(project: RepositoryRecord, branch: string, { name }: CommitRecord): void {
  if (!project.branches.includes(branch)) project.branches = [...project.branches, branch].sort();
  project.heads.set(branch, name);
}
