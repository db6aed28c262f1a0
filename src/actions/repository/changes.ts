// The changes of a commit of several files.
import pLimit from 'p-limit';
import { ActionError, type Call, choice, confirmAny, type InputOf, listed, quote } from '../../core/action/index.js';
import { fileLossOf, type Replacement } from './file-loss.js';
import { checkedContent, lastCommitOf, lastCommitParam, newContentParams, repositoryPath } from './params.js';

export const change = {
  action: choice(['create', 'update', 'delete', 'move', 'chmod']).required(),
  file_path: repositoryPath.required(),
  previous_path: repositoryPath.described('For move'),
  ...newContentParams,
  ...lastCommitParam,
};

export type FileChange = InputOf<typeof change>;

const READS_AT_ONCE = 4;

/** The changes as GitLab takes them, once what they would lose of the files at `ref` is confirmed. */
export async function preparedChanges(
  call: Call,
  project_id: string,
  ref: string,
  given: readonly FileChange[],
): Promise<FileChange[]> {
  const changes = given.map(checkedChange);
  const limit = pLimit(READS_AT_ONCE);
  const [prepared, losses] = await Promise.all([
    Promise.all(
      changes.map((each) => limit(async () => ({ ...each, ...(await lastCommitOf(call, project_id, each)) }))),
    ),
    Promise.all(
      replacementsIn(changes).map((each) =>
        limit(() => fileLossOf(call, { ...each, project_id, ref, keepsLfs: false })),
      ),
    ),
  ]).finally(() => limit.clearQueue());
  const deleted = changes.filter(({ action }) => action === 'delete').map(({ file_path }) => quote(file_path));
  await confirmAny(call, [deleted.length > 0 && `delete ${listed(deleted, 10)}`, ...losses]);
  return prepared;
}

function checkedChange(given: FileChange, index: number): FileChange {
  const name = `actions[${index}].content`;
  if (given.content === undefined && (given.action === 'create' || given.action === 'update')) {
    throw new ActionError('input', `${name} is required to ${given.action} a file. For an empty file, pass "".`);
  }
  // Some clients fill every field. A move with "" would empty the file, which an update can do on purpose.
  return { ...given, content: given.action === 'move' && !given.content ? undefined : checkedContent(given, name) };
}

/** The last new content of each stored file, through any moves. GitLab refuses to create or move onto one. */
function replacementsIn(changes: readonly FileChange[]): Pick<Replacement, 'file_path' | 'content' | 'encoding'>[] {
  // By present path, the path that the file is stored under; `undefined` for one that this commit creates.
  const origins = new Map<string, string | undefined>();
  const replacements = new Map<string, ReturnType<typeof replacementsIn>[number]>();
  for (const { action, file_path, previous_path = file_path, content, encoding } of changes) {
    const from = action === 'move' ? previous_path : file_path;
    const origin = action === 'create' ? undefined : origins.has(from) ? origins.get(from) : from;
    origins.set(file_path, origin);
    if (origin !== undefined && content !== undefined && (action === 'update' || action === 'move'))
      replacements.set(origin, { file_path: origin, content, encoding });
  }
  return [...replacements.values()];
}
