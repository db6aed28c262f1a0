// All is read and checked before the first write, which is the one commit.
import { ActionError, ahead, defineAction, inProject, list, object, pickFields } from '../../core/action/index.js';
import type { Commit } from '../../actions/entities/commit.js';
import { createMergeRequest } from '../../actions/merge_request/merge-requests.js';
import { createCommit } from '../../actions/repository/commits.js';
import { commitParams, startsBranch } from '../../actions/repository/params.js';
import { editParams, fileEditsOf } from './edits.js';
import { mergeRequestParams, planMergeRequest } from './merge-request.js';
import { planCommit } from './plan.js';
import { type FileAtRef, pathsToRead, readStoredFiles } from './stored-files.js';

const edit = defineAction({
  id: 'repository.edit',
  kind: 'write',
  description:
    'Edit files in place: replace old_text with new_text, in one commit, without sending whole files. It can also create, move and delete files, and open the merge request.',
  keywords: 'patch typo substitute string word line sed search and replace bump fix',
  uses: ['repository.file_get'],
  usesWith: startsBranch,
  steps: { createCommit, createMergeRequest: { action: createMergeRequest, onlyWith: 'merge_request' } },
  params: {
    ...inProject,
    ...commitParams,
    edits: list(object(editParams), 'Applied in order')
      .forExample([{ file_path: '<file_path>', old_text: '<old_text>', new_text: '<new_text>' }])
      .required(),
    merge_request: object(mergeRequestParams, 'Also open one, unless it is open; {} for the defaults'),
  },
  confirms: true,
  async run({ edits: given, merge_request: wanted, ...input }, call, steps) {
    const { project_id, branch, commit_message, author_name, author_email } = input;
    const edits = given.flatMap(fileEditsOf);
    const paths = pathsToRead(edits);
    const total = paths.size + (wanted ? 2 : 1);
    const report = (progress: number, message: string): void => call.progress.report({ progress, total, message });
    const reportRead = (count: number): void => report(count, `Read ${count} of ${paths.size} files`);

    reportRead(0);
    const planning = wanted && planMergeRequest(call, input, wanted);
    const readAt = (ref: string): Promise<FileAtRef[]> =>
      readStoredFiles(call, project_id, ref, paths, async (count) => {
        await planning;
        reportRead(count);
      });
    // The files are read beside the plan, and again if that finds the branch to be new.
    const early = ahead(readAt(input.start_branch ?? branch));
    const plan = await planning;
    const { start_branch } = plan ?? input;
    const stored = await (start_branch && start_branch !== input.start_branch ? readAt(start_branch) : early);
    const { changes, diff } = await planCommit(call, edits, stored);

    const details = { start_branch, commit_message, author_name, author_email };
    const commit: Partial<Commit> = await steps.createCommit({ project_id, branch, ...details, actions: changes });
    report(paths.size + 1, 'Committed');
    const result = { ...pickFields({ ...commit }, ['id', 'title', 'web_url', 'stats']), branch, diff };
    if (!wanted || !plan) return result;

    const { target_branch, open } = plan;
    const { title = commit_message.trim().split(/\r?\n/, 1)[0]! } = wanted;
    if (open && Object.keys(wanted).some((name) => name !== 'target_branch'))
      call.note('The merge request was open already, and was left as it is. Change it with merge_request.update.');
    const { iid, web_url } =
      open ??
      (await steps
        .createMergeRequest({ ...wanted, project_id, source_branch: branch, target_branch, title })
        .catch((error: unknown) => {
          if (!(error instanceof ActionError)) throw error;
          const stands = `The commit ${commit.id} is on ${branch}, so do not repeat the edits.`;
          const advice = 'Only the merge request failed: open it with merge_request.create.';
          throw new ActionError(error.kind, `${stands} ${advice}\n${error.message}`);
        }));
    report(total, open ? 'The merge request was open already' : 'Opened the merge request');
    return { ...result, merge_request: { iid, web_url, target_branch, created: !open } };
  },
});

export default [edit];
