import { posix } from 'node:path';
import {
  ActionError,
  type Call,
  defineAction,
  inProject,
  listed,
  path,
  quote,
  unlessMissing,
} from '../../core/action/index.js';
import { fullSha } from '../params/commit-sha.js';
import { lineParams } from '../transfer/content.js';
import { parseGitmodules, projectAt, type Submodule } from './gitmodules.js';
import { refParam, repositoryPath } from './params.js';
import { readUpTo } from './read-up-to.js';

interface Revision {
  readonly project_id: string;
  /** A full SHA, so that all reads see one state, and a ref that does not exist is not taken for "no submodules". */
  readonly ref: string;
}

const MAX_GITMODULES_BYTES = 1024 * 1024;

async function submodulesAt(call: Call, revision: Revision): Promise<Submodule[]> {
  const file = await unlessMissing(readUpTo(call, { ...revision, file_path: '.gitmodules' }, MAX_GITMODULES_BYTES));
  if (typeof file?.content === 'number')
    throw new ActionError('refused', `.gitmodules is over ${MAX_GITMODULES_BYTES} bytes.`);
  return parseGitmodules(file?.content.toString() ?? '');
}

/** The commit that the repository has in a submodule's place. Each folder is listed once. */
async function pinnedCommit(call: Call, { project_id, ref }: Revision, submodule: string): Promise<string | undefined> {
  const folder = posix.dirname(submodule);
  const read = async (): Promise<Map<string, string>> => {
    const commits = new Map<string, string>();
    const query = { ref, path: folder === '.' ? undefined : folder };
    for await (const entry of call.gitlab.all<{ id: string; path: string; type: string }>(
      path`/projects/${project_id}/repository/tree`,
      query,
    ))
      if (entry.type === 'commit') commits.set(entry.path, entry.id);
    return commits;
  };
  return (await call.once(`submodules in ${project_id} ${ref} ${folder}`, () => unlessMissing(read())))?.get(submodule);
}

export const submodules = [
  defineAction({
    id: 'repository.list_submodules',
    tool: 'gitlab_list_repository_submodules',
    kind: 'read',
    description:
      "List a repository's Git submodules, each with its URL, its project and the commit that it is pinned to.",
    keywords: 'gitmodules',
    uses: ['repository.file_get', 'repository.tree'],
    params: { ...inProject, ref: refParam },
    async run({ project_id, ref = 'HEAD' }, call) {
      const revision = { project_id, ref: await fullSha(call, project_id, ref) };
      const rows = [];
      for (const submodule of await submodulesAt(call, revision)) {
        const commit_sha = await pinnedCommit(call, revision, submodule.path);
        rows.push({ ...submodule, commit_sha, project: await projectAt(call, project_id, submodule.url) });
      }
      return { submodules: rows };
    },
  }),
  defineAction({
    id: 'repository.read_submodule_file',
    tool: 'gitlab_read_repository_submodule_file',
    kind: 'read',
    description: 'Read a file inside a Git submodule, at the commit that the repository pins it to.',
    uses: ['repository.file_get', 'repository.tree'],
    params: {
      ...inProject,
      submodule_path: repositoryPath.required(),
      file_path: repositoryPath.described("Path from the submodule's root").required(),
      ref: refParam.described('Of the outer repository; default: its default branch'),
      ...lineParams,
    },
    atMostOne: [['start_line', 'start_byte']],
    async run({ project_id, submodule_path, ref = 'HEAD', ...file }, call) {
      const revision = { project_id, ref: await fullSha(call, project_id, ref) };
      const all = await submodulesAt(call, revision);
      const submodule = all.find(({ path }) => path === submodule_path.replace(/\/$/, ''));
      const commit_sha = submodule && (await pinnedCommit(call, revision, submodule.path));
      if (!commit_sha) {
        const others = all.filter((each) => each !== submodule).map(({ path }) => quote(path));
        throw new ActionError(
          'input',
          `There is no submodule at ${quote(submodule_path)}.${others.length > 0 ? ` There are: ${listed(others, 20)}.` : ''}`,
        );
      }
      const project = await projectAt(call, project_id, submodule.url);
      if (!project)
        throw new ActionError(
          'refused',
          `That submodule is not on this GitLab. It is pinned to ${commit_sha}; repository.list_submodules has its URL.`,
        );
      return {
        project,
        commit_sha,
        ...(await call.invoke('repository.file_get', { ...file, project_id: project, ref: commit_sha })),
      };
    },
  }),
];
