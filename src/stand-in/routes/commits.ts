/** Making commits. */
import { branchTip, filesOf, idOf, lastCommitOf, parentsOf } from '../git.js';
import { projectOf, showCommit } from '../lookup.js';
import { addCommit, isRefName, push } from '../push.js';
import type { BlobRecord, CommitRecord } from '../records.js';
import { created, flag, NO_CONTENT, ok, refuse, route, type RouteCall, text } from '../route.js';
import { changesBetween, mergeTrees } from '../trees.js';
import { commitAt, withStats } from './history.js';

interface CommitStep {
  action: string;
  file_path: string;
  previous_path?: string;
  content?: string;
  encoding?: string;
  last_commit_id?: string;
  execute_filemode?: boolean;
}

const AT = '/projects/:id/repository';
const COMMIT = 'branch* commit_message* start_branch author_name author_email';
const NO_BRANCH = 'You can only create or edit files when you are on a branch';

/** Nothing, for the first commit of an empty repository. */
function startOf(call: RouteCall, branch: string): CommitRecord | undefined {
  const [project, start = branch, sha] = [projectOf(call), text(call, 'start_branch'), text(call, 'start_sha')];
  if (!isRefName(branch)) refuse(400, 'Branch name is invalid');
  if ((start !== branch || sha) && project.branches.includes(branch) && !flag(call, 'force')) {
    refuse(400, `A branch called '${branch}' already exists. Switch to that branch in order to make changes`);
  }
  if (sha) return commitAt(call, sha);
  return project.branches.length === 0 ? undefined : (branchTip(project, start) ?? refuse(400, NO_BRANCH));
}

function apply(files: Map<string, BlobRecord>, step: CommitStep): void {
  const { action, file_path, content } = step;
  const from = action === 'move' ? (step.previous_path ?? '') : file_path;
  const old = files.get(from);
  if (action !== 'create' && !old) refuse(400, "A file with this name doesn't exist");
  if (['create', 'move'].includes(action) && files.has(file_path)) refuse(400, 'A file with this name already exists');
  files.delete(from);
  if (action === 'delete') return;
  const written =
    content === undefined ? undefined : Buffer.from(content, step.encoding === 'base64' ? 'base64' : 'utf8');
  const bytes = written ?? old?.bytes ?? Buffer.alloc(0);
  files.set(file_path, { bytes, executable: step.execute_filemode ?? old?.executable });
}

function commit(call: RouteCall, steps: CommitStep[]): CommitRecord {
  const branch = text(call, 'branch') ?? '';
  const start = startOf(call, branch);
  const files = new Map(filesOf(start));
  for (const step of steps) {
    const path = step.previous_path ?? step.file_path;
    const last = start?.files?.has(path) && idOf(lastCommitOf(projectOf(call), start, path));
    const seen = step.last_commit_id && idOf(lastCommitOf(projectOf(call), commitAt(call, step.last_commit_id), path));
    if (last && seen && last !== seen) refuse(400, `The file has changed since you started editing it: ${path}`);
    apply(files, step);
  }
  const made = addCommit(call, text(call, 'commit_message') ?? '', start ? [start] : [], files);
  const { name = '', email = '' } = made.author ?? {};
  made.author = { name: text(call, 'author_name') ?? name, email: text(call, 'author_email') ?? email };
  return push(call, branch, made);
}

function commitFile(call: RouteCall, action: string): object {
  const file_path = call.at.path ?? '';
  commit(call, [{ ...call.params, action, file_path }]);
  return { file_path, branch: call.params.branch };
}

export const commits = [
  route(`POST ${AT}/commits`, `${COMMIT} actions* start_sha force stats`, (call) =>
    created(withStats(call, commit(call, call.params.actions as CommitStep[]))),
  ),

  route(`POST ${AT}/files/:path`, `${COMMIT} content* encoding execute_filemode`, (call) =>
    created(commitFile(call, 'create')),
  ),

  route(`PUT ${AT}/files/:path`, `${COMMIT} content* encoding execute_filemode last_commit_id`, (call) =>
    ok(commitFile(call, 'update')),
  ),

  route(`DELETE ${AT}/files/:path`, `${COMMIT} last_commit_id`, (call) => {
    commitFile(call, 'delete');
    return NO_CONTENT;
  }),

  ...['cherry_pick', 'revert'].map((verb) =>
    route(`POST ${AT}/commits/:sha/${verb}`, `branch* dry_run ${verb === 'revert' ? '' : 'message'}`, (call) => {
      const [project, picked, branch = ''] = [projectOf(call), commitAt(call), text(call, 'branch')];
      const tip = branchTip(project, branch) ?? refuse(404, '404 Branch Not Found');
      const [before, after] = [filesOf(parentsOf(project, picked)[0]), filesOf(picked)];
      const files =
        verb === 'revert' ? mergeTrees(after, filesOf(tip), before) : mergeTrees(before, filesOf(tip), after);
      if (!files || changesBetween(filesOf(tip), files).length === 0) {
        const message = `Sorry, we cannot ${verb.replace('_', '-')} this commit automatically.`;
        return { status: 400, json: { message, error_code: files ? 'empty' : 'conflict' } };
      }
      if (flag(call, 'dry_run')) return ok({ dry_run: 'success' });
      const usual =
        verb === 'revert'
          ? `Revert "${picked.title}"\n\nThis reverts commit ${idOf(picked)}`
          : `${picked.title}\n\n(cherry picked from commit ${idOf(picked)})`;
      return created(
        showCommit(call, push(call, branch, addCommit(call, text(call, 'message') ?? usual, [tip], files))),
      );
    }),
  ),
];
