/** The mutations of merge requests and commits. Each has a REST route do the work. */
import type { Json } from '../json.js';
import { within } from '../lookup.js';
import type { IssuableRecord } from '../records.js';
import type { Reply } from '../reply.js';
import type { RouteCall } from '../route.js';
import { routes } from '../routes/index.js';
import { resolveNotes, threadsOf } from '../threads.js';
import { idIn } from './conventions.js';
import { mergeRequestObject } from './issuable-objects.js';
import { available, mutation, noteableWithId } from './mutations.js';
import { projectAt } from './queries.js';

type InProject = { projectPath: string };
type CommitInput = InProject & { branch: string; message: string; actions: (Json & { action: string })[] };
type DiffNoteInput = { noteableId: string; body: string; position: Json & { paths: Json } };

function post(call: RouteCall, tail: string, params: Json): unknown {
  const path = `/projects/${call.at.id}/${tail}`;
  const route = routes.find((each) => each.method === 'POST' && each.path.test(path))!;
  return (route.handle({ ...call, at: { ...route.path.exec(path)?.groups }, params }) as Reply).json;
}

const inProject = (call: RouteCall, { projectPath }: InProject): RouteCall =>
  within(call, available(projectAt(call.state, projectPath)).id);

export const projectMutations = {
  commitCreate: mutation((input: CommitInput, call) => {
    const actions = input.actions.map(({ action, filePath, content }) => ({
      ...{ action: action.toLowerCase(), file_path: filePath },
      content,
    }));
    post(inProject(call, input), 'repository/commits', {
      branch: input.branch,
      commit_message: input.message,
      actions,
    });
    return {};
  }),

  mergeRequestCreate: mutation((input: InProject & Json, call) => {
    const params = { title: input.title, source_branch: input.sourceBranch, target_branch: input.targetBranch };
    const made = post(inProject(call, input), 'merge_requests', params) as IssuableRecord;
    return { mergeRequest: mergeRequestObject(call, made) };
  }),

  createDiffNote: mutation(({ noteableId, body, position: at }: DiffNoteInput, call) => {
    const { project_id, iid } = noteableWithId(call.state, noteableId);
    const position = {
      ...{ base_sha: at.baseSha, start_sha: at.startSha, head_sha: at.headSha, position_type: 'text' },
      ...{ new_path: at.paths.newPath, old_path: at.paths.oldPath, new_line: at.newLine, old_line: at.oldLine },
    };
    post(within(call, project_id), `merge_requests/${iid}/discussions`, { body, position });
    return {};
  }),

  discussionToggleResolve: mutation(({ id, resolve }: { id: string; resolve: boolean }, call) => {
    const threads = call.state.projects.flatMap((project) =>
      [...project.mergeRequests, ...project.issues].flatMap((row) => threadsOf(project, row)),
    );
    resolveNotes(call, available(threads.find((thread) => thread.id === idIn('Discussion', id))).notes, resolve);
    return {};
  }),
};
