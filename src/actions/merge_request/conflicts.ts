// GitLab's API says only whether there are conflicts. Its conflict editor needs a browser session, and its own MCP tool
// a token of another scope and the right to push. So they are worked out here, from what each branch has changed.
import {
  ActionError,
  defineAction,
  fillPath,
  inMergeRequest,
  path,
  shortenWithMark,
  text,
  list,
} from '../../core/action/index.js';
import { parseHunks } from '../diff/hunks.js';
import { collisionsOf } from '../diff/three-way.js';
import { isWithheld } from '../diff/withheld.js';
import type { FileDiff } from '../entities/diff.js';
import type { MergeRequest } from '../entities/merge-request.js';
import { mergeRequest } from '../families/parents.js';
import { BranchChanges } from './branch-changes.js';

type Verdict = 'clean' | 'unchecked' | { readonly kind: string; readonly regions?: object[] };

/** Files that cost requests of their own. */
const MAX_FILES_READ = 50;
const MAX_REGION_CHARACTERS = 2000;

export const conflicts = defineAction({
  id: 'merge_request.conflicts',
  tool: 'gitlab_mr_conflicts',
  kind: 'read',
  description:
    "Show a merge request's merge conflicts: which files conflict with the target branch, and both sides of each conflict.",
  keywords: 'conflicting lines hunks resolve clash pull request',
  uses: ['repository.compare', 'repository.file_get'],
  params: { ...inMergeRequest, files: list(text(), 'Only these paths') },
  async run({ files, ...input }, call) {
    const { project_id } = input;
    const { state, sha, target_branch, has_conflicts } = await call.gitlab.get<
      MergeRequest & { target_branch: string }
    >(fillPath(mergeRequest.path, input));
    if (state === 'merged') return { state, conflicts: [] };
    if (!sha) throw new ActionError('failed', 'The merge request has no commits yet, or its source branch is gone.');
    // The branch's head of now. The merge request's diff_refs have the one of its last push.
    const { commit } = await call.gitlab.get<{ commit: { id: string } }>(
      path`/projects/${project_id}/repository/branches/${target_branch}`,
    );
    // The target project has the commits of a fork's merge request too.
    const [source, target] = await Promise.all([
      BranchChanges.read(call, project_id, sha, commit.id),
      BranchChanges.read(call, project_id, commit.id, sha),
    ]);

    const byOldPath = new Map(target.files.filter((file) => !file.new_file).map((file) => [file.old_path, file]));
    const byNewPath = new Map(target.files.filter((file) => !file.deleted_file).map((file) => [file.new_path, file]));
    const found = { conflicts: [] as object[], merge_cleanly: [] as string[], unchecked: [] as string[] };
    let reads = 0;
    for (const ours of source.files) {
      const path = ours.new_path ?? '';
      if (files?.length && !files.includes(path) && !files.includes(ours.old_path ?? '')) continue;
      const listed = (ours.new_file ? undefined : byOldPath.get(ours.old_path)) ?? byNewPath.get(path);
      if (!listed && !target.isCut) continue;
      if ((!listed || [ours, listed].some(needsReading)) && ++reads > MAX_FILES_READ) {
        found.unchecked.push(path);
        continue;
      }
      const theirs = listed ?? (await unlistedChange(target, ours));
      if (!theirs) continue;
      const verdict = theirs === 'gone' ? 'unchecked' : await judge([source, ours], [target, theirs]);
      if (verdict === 'clean') found.merge_cleanly.push(path);
      else if (verdict === 'unchecked') found.unchecked.push(path);
      else found.conflicts.push({ path, ...verdict });
    }

    if (source.isCut)
      call.note('The merge request changes more files than GitLab compares, so conflicts may be missing.');
    if (found.unchecked.length > 0)
      call.note(
        `The unchecked files may conflict: they are too large to compare, have moved, or come after the first ${MAX_FILES_READ} that had to be read. files checks others.`,
      );
    const hasFound = found.conflicts.length > 0;
    if (hasFound ? has_conflicts === false : has_conflicts && !files?.length && found.unchecked.length === 0)
      call.note(
        `GitLab itself reports ${hasFound ? 'no conflicts' : 'conflicts'}. Its check may be out of date; or Git pairs the lines differently, or has a rule for these paths. A local merge settles it.`,
      );
    return { has_conflicts, source_sha: sha, target_branch, target_sha: commit.id, ...found };
  },
});

const isBinary = (file: FileDiff): boolean => file.diff?.startsWith('Binary files') === true;
const needsReading = (file: FileDiff): boolean => isWithheld(file) || isBinary(file);

/** What the target has done to a file that is not among those that GitLab listed. `gone` may be deleted or renamed. */
async function unlistedChange(target: BranchChanges, ours: FileDiff): Promise<FileDiff | 'gone' | undefined> {
  const path = ours.old_path;
  const [before, after] = await Promise.all([
    ours.new_file ? undefined : target.blobOf(path, 'base'),
    target.blobOf(path),
  ]);
  if (before === after) return undefined;
  return after === undefined ? 'gone' : { old_path: path, new_path: path, new_file: ours.new_file, collapsed: true };
}

async function judge(
  [source, ours]: [BranchChanges, FileDiff],
  [target, theirs]: [BranchChanges, FileDiff],
): Promise<Verdict> {
  if (ours.deleted_file && theirs.deleted_file) return 'clean';
  if (ours.deleted_file) return { kind: 'deleted in source, changed in target' };
  if (theirs.deleted_file) return { kind: 'changed in source, deleted in target' };
  if (ours.renamed_file && theirs.renamed_file && ours.new_path !== theirs.new_path)
    return { kind: `renamed in source, and in target to ${theirs.new_path}` };

  // Two files have come to one path, and have no base in common.
  const areStrangers = ours.old_path !== theirs.old_path || Boolean(ours.new_file) !== Boolean(theirs.new_file);
  if (areStrangers || needsReading(ours) || needsReading(theirs)) {
    const [one, other] = await Promise.all([source.blobOf(ours.new_path), target.blobOf(theirs.new_path)]);
    if (one !== undefined && one === other) return 'clean';
    if (areStrangers) return { kind: 'added in both' };
  }
  const [one, other] = await Promise.all([source.diffOf(ours), target.diffOf(theirs)]);
  // One side has only renamed it or changed its mode.
  if (one === '' || other === '') return 'clean';
  if (isBinary(ours) || isBinary(theirs)) return { kind: 'binary, changed in both' };
  if (one === undefined || other === undefined) return 'unchecked';

  const shown = (lines: string): string => shortenWithMark(lines, MAX_REGION_CHARACTERS);
  const regions = collisionsOf(parseHunks(one), parseHunks(other)).map(({ sides: [inSource, inTarget], base }) => ({
    source_line: inSource.line,
    target_line: inTarget.line,
    source: shown(inSource.text),
    target: shown(inTarget.text),
    base: shown(base),
  }));
  return regions.length === 0 ? 'clean' : { kind: ours.new_file ? 'added in both' : 'changed in both', regions };
}
