/** Changes to a branch, and what follows from them. */
import { logEvent } from './activity.js';
import { between, branchTip, idOf, moveBranch } from './git.js';
import { projectOf, signature } from './lookup.js';
import type { CommitRecord, FileTree } from './records.js';
import { now, type RouteCall } from './route.js';
import { startPipeline } from './runs.js';

export const isRefName = (name: string): boolean => !/^$|^[-/.]|[\s~^:?*[\\]|\.\.|\/\/|@\{|[/.]$|\.lock$/.test(name);

export function addCommit(call: RouteCall, message: string, parents: CommitRecord[], files: FileTree): CommitRecord {
  const [title = '', ...rest] = message.trim().split('\n');
  const commit = {
    ...{ name: `commit ${++call.state.lastId}`, title, body: rest.join('\n').trim(), files },
    ...{ parents: parents.map(({ name }) => name), author: signature(call.user), date: now() },
  };
  projectOf(call).history.unshift(commit);
  return commit;
}

export function push(call: RouteCall, ref: string, commit: CommitRecord): CommitRecord {
  const project = projectOf(call);
  const old = branchTip(project, ref);
  const commit_count = between(project, old ?? branchTip(project, project.default_branch), commit).length;
  moveBranch(project, ref, commit);
  const push_data = { ref, ref_type: 'branch', commit_count, commit_to: idOf(commit), commit_title: commit.title };
  logEvent(call, old ? 'pushed to' : 'pushed new', { push_data });
  for (const mr of project.mergeRequests) if (mr.state === 'opened' && mr.source_branch === ref) mr.updated_at = now();
  startPipeline(call, { ref, commit: commit.name });
  return commit;
}

export function deleteBranch(call: RouteCall, branch: string): void {
  const project = projectOf(call);
  project.branches = project.branches.filter((name) => name !== branch);
  for (const mr of project.mergeRequests) {
    if (mr.state === 'opened' && mr.source_branch === branch) Object.assign(mr, { state: 'closed', closed_at: now() });
  }
}
