// One project's branches, behind GitLab's routes for raw files, commits and merge requests.
import type { StandIn } from '../../src/stand-in/index.js';

type Tree = Map<string, { bytes: Buffer; commit: string; executable: boolean }>;

const refuse = (message: string, status = 400) => ({ status, json: { message } });

export function serveRepository(gitlab: StandIn, files: Record<string, string | Buffer>) {
  let commits = 0;
  const nextId = () => (++commits).toString(16).padStart(40, 'c');
  const main: Tree = new Map();
  const branches = new Map([['main', main]]);
  const mergeRequests: any[] = [];
  const push = (path: string, content: string | Buffer) =>
    void branches
      .get('main')!
      .set(path, { bytes: Buffer.from(content), commit: nextId(), executable: path.endsWith('.sh') });
  for (const [path, content] of Object.entries(files)) push(path, content);

  gitlab.on('GET', '/projects/:id/repository/files/:file/raw', ({ path, query }) => {
    const tree = branches.get(String(query.ref).replace('refs/heads/', ''));
    const file = tree?.get(decodeURIComponent(path.split('/').at(-2)!));
    if (!file) return refuse(`404 ${tree ? 'File' : 'Commit'} Not Found`, 404);
    const headers = {
      'x-gitlab-size': `${file.bytes.length}`,
      'x-gitlab-last-commit-id': file.commit,
      'x-gitlab-execute-filemode': `${file.executable}`,
    };
    return { bytes: file.bytes, headers };
  });

  gitlab.on('POST', '/projects/:id/repository/commits', ({ body }) => {
    const { branch, start_branch = branch, actions, commit_message } = body as any;
    const start = branches.get(start_branch);
    if (!start) return refuse('You can only create or edit files when you are on a branch');
    if (start_branch !== branch && branches.has(branch)) return refuse(`A branch called '${branch}' already exists.`);
    const [tree, commit] = [new Map(start), nextId()];
    for (const { action, file_path, previous_path: from = file_path, ...change } of actions) {
      // Each check is against the branch as it was, not as the earlier actions leave it.
      if (change.last_commit_id && start.has(from) && start.get(from)!.commit !== change.last_commit_id)
        return refuse(`The file has changed since you started editing it: ${from}`);
      const old = tree.get(from);
      if (action !== 'create' && !old) return refuse("A file with this name doesn't exist");
      if (['create', 'move'].includes(action) && tree.has(file_path))
        return refuse('A file with this name already exists');
      tree.delete(from);
      if (action === 'delete') continue;
      const bytes = change.content === undefined ? old!.bytes : Buffer.from(change.content, change.encoding);
      tree.set(file_path, { bytes, commit, executable: old?.executable ?? false });
    }
    branches.set(branch, tree);
    return { status: 201, json: { id: commit, title: commit_message.split('\n')[0] } };
  });

  gitlab.on('GET', '/projects/:id/repository/branches/:name', ({ path }) => {
    const name = decodeURIComponent(path.split('/').at(-1)!);
    return branches.has(name) ? { json: { name } } : refuse('404 Branch Not Found', 404);
  });
  gitlab.on('GET', '/projects/:id', { json: { id: 1, default_branch: 'main' } });
  gitlab.on('GET', '/projects/:id/merge_requests', ({ query }) => ({
    json: mergeRequests.filter(({ source_branch }) => source_branch === query.source_branch),
  }));
  gitlab.on('POST', '/projects/:id/merge_requests', ({ body }) => {
    mergeRequests.push({ iid: mergeRequests.length + 1, source_project_id: 1, target_project_id: 1, ...(body as any) });
    return { status: 201, json: mergeRequests.at(-1) };
  });

  const texts = (branch = 'main') =>
    Object.fromEntries([...branches.get(branch)!].map(([path, { bytes }]) => [path, bytes.toString()]));
  return { branches, mergeRequests, push, texts };
}
