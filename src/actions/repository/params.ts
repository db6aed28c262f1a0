import { type Call, choice, flag, inProject, text } from '../../core/action/index.js';
import { fullSha } from '../params/commit-sha.js';
import { decodeBase64 } from '../transfer/base64.js';

/** GitLab finds nothing under `/src` or `./src`. */
export const repositoryPath = text('Path from the root').reading(
  (given) => given.replace(/^\.?\/|^\.$/, '') || undefined,
);

export const refParam = text('Branch, tag or commit; default: the default branch');

export const inFile = { ...inProject, file_path: repositoryPath.required() };
export const inCommit = { ...inProject, sha: text('Commit SHA, branch or tag').required() };

export const commitParams = {
  branch: text('Branch to commit to').required(),
  commit_message: text().required(),
  start_branch: text('Create branch from this one'),
  author_name: text(),
  author_email: text(),
};

/** For the `usesWith` of an action with `commitParams`. */
export const startsBranch = { start_branch: 'branch.create' };

export const newContentParams = {
  content: text('The whole new content').keepingEmpty(),
  encoding: choice(['text', 'base64'], 'Of content; default: text'),
  execute_filemode: flag('Executable bit'),
};

export const lastCommitParam = { last_commit_id: text('Refuse if the file has changed since this commit') };

/** An older GitLab compares it with the full SHA, and a newer one skips the check for an id that it cannot find. */
export async function lastCommitOf(
  call: Call,
  project_id: string,
  { last_commit_id }: { last_commit_id?: string },
): Promise<{ last_commit_id?: string }> {
  return last_commit_id ? { last_commit_id: await fullSha(call, project_id, last_commit_id) } : {};
}

/** GitLab skips what is not base64, and would commit the damaged rest. */
export function checkedContent(
  { content, encoding }: { content?: string; encoding?: string },
  name = 'content',
): string | undefined {
  return content && encoding === 'base64' ? decodeBase64(content, name).toString('base64') : content;
}
