import {
  ActionError,
  type ApiPath,
  type Call,
  commaList,
  confirmAny,
  fields,
  fillPath,
  flag,
  idOrPath,
  inMergeRequest,
  inProject,
  integer,
  list,
  markdown,
  path,
  quote,
  rest,
  storedAt,
  text,
} from '../../core/action/index.js';
import { assignment, commonChanges, rivalAssignees, stateAliases } from '../params/issuable.js';
import { numericId, usersFor } from '../params/lookups.js';
import { changedPeople, somePeople } from '../params/people-changes.js';
import { confirmWiderAudience } from '../params/audience.js';
import { editedDescription, editsParam } from '../edit/text-edits.js';
import { lossOf } from '../overwrite/loss.js';
import { hasOutdatedPipeline, OUTDATED_PIPELINE } from '../pipeline/head-pipeline.js';
import { mergeRequest } from '../families/parents.js';
import { type MergeRequest, mergeRequestView } from '../entities/merge-request.js';
import type { Project } from '../entities/project.js';
import { draftParam, titleAs } from './draft.js';

const changes = {
  title: text('Without "Draft:" or draft: true, it marks it ready'),
  draft: draftParam,
  ...commonChanges,
  ...editsParam,
  reviewers: usersFor('reviewer_ids', 'Usernames or me. Replaces all; [] clears'),
  add_reviewers: somePeople,
  remove_reviewers: somePeople,
  reviewer_ids: list(integer(), 'Replaces all; [] clears'),
  target_branch: text(),
  remove_source_branch: flag(),
  squash: flag(),
  allow_collaboration: flag(),
};

/** What a workflow that opens a merge request passes on. */
export const newMergeRequestParams = {
  draft: draftParam,
  ...assignment,
  reviewers: usersFor('reviewer_ids'),
  reviewer_ids: list(integer()),
};

async function defaultTarget(call: Call, source_branch: string, own: string, upstream?: string): Promise<string> {
  const { default_branch } = await call.gitlab.get<Project>(path`/projects/${upstream ?? own}`);
  if (!default_branch) throw new ActionError('input', 'The project shows no default branch. Give target_branch.');
  if (upstream !== undefined || default_branch !== source_branch) return default_branch;
  throw new ActionError('input', `${quote(source_branch)} is the default branch. Give target_branch.`);
}

async function storedTitle(call: Call, own: ApiPath): Promise<string> {
  const { title } = await call.gitlab.get<MergeRequest>(own);
  if (title) return title;
  throw new ActionError('failed', "GitLab's reply has no title to mark. Give title with draft.");
}

export const createMergeRequest = rest({
  id: 'merge_request.create',
  tool: 'gitlab_mr_create',
  everyday: true,
  kind: 'write',
  description: 'Open a merge request from one branch into another.',
  keywords: 'new pull request propose submit raise draft',
  usesWith: { remove_source_branch: 'branch.delete' },
  route: 'POST /projects/:project_id/merge_requests',
  params: {
    ...inProject,
    source_branch: text().required(),
    target_branch: text('Default: the default branch').repliedAs(null),
    title: text().required(),
    description: markdown(),
    labels: commaList('Unknown labels are created'),
    ...newMergeRequestParams,
    assignee_id: integer(),
    remove_source_branch: flag(),
    squash: flag(),
    allow_collaboration: flag(),
    target_project_id: idOrPath('project', 'From a fork, the upstream project'),
  },
  atMostOne: [rivalAssignees],
  confirms: true,
  async prepare({ project_id, target_project_id, source_branch, target_branch, title, draft }, call) {
    target_branch ??= await defaultTarget(call, source_branch, project_id, target_project_id);
    const id = await numericId(call, 'projects', target_project_id);
    if (target_project_id)
      await confirmWiderAudience(
        call,
        "the branch's commits",
        'repository_access_level',
        project_id,
        target_project_id,
      );
    return { target_project_id: id, target_branch, title: titleAs(title, draft) };
  },
  show: mergeRequestView,
});

export default [
  createMergeRequest,

  rest({
    id: 'merge_request.get',
    tool: 'gitlab_mr_get',
    everyday: true,
    kind: 'read',
    description: 'Get a merge request by its number, with description, state, merge status and latest pipeline.',
    keywords: 'read show details conflicts mergeable pull request status blocked why cannot be merged',
    route: `GET ${mergeRequest.path}`,
    params: { ...inMergeRequest, include_diverged_commits_count: flag(), include_rebase_in_progress: flag() },
    show: [
      ...mergeRequestView,
      ...fields(`
        head_pipeline.id head_pipeline.status has_conflicts blocking_discussions_resolved changes_count user_notes_count
        merge_when_pipeline_succeeds merge_error merged_at merge_user.username merge_commit_sha squash_commit_sha
        closed_at diverged_commits_count rebase_in_progress`),
    ],
    async reshape(request: MergeRequest | undefined, { project_id }, call) {
      if (request && (await hasOutdatedPipeline(call.gitlab, project_id, request))) call.note(OUTDATED_PIPELINE);
      return request;
    },
  }),
  rest({
    id: 'merge_request.update',
    tool: 'gitlab_mr_update',
    everyday: true,
    kind: 'write',
    description:
      'Edit a merge request: close or reopen it, assign it, request reviewers, or change its title, description, labels or target branch.',
    keywords:
      'rename mark ready draft retarget add remove label milestone pull request reviewer review convert decline abandon assignee ask wip undraft',
    aliases: stateAliases('merge_request'),
    usesWith: { remove_source_branch: 'branch.delete' },
    route: `PUT ${mergeRequest.path}`,
    params: { ...inMergeRequest, ...changes },
    atLeastOne: [Object.keys(changes)],
    atMostOne: [['description', 'edits'], rivalAssignees],
    confirms: true,
    async prepare({ description, edits, draft, title, ...input }, call) {
      const own = fillPath(mergeRequest.path, input);
      if (draft !== undefined) title = titleAs(title ?? (await storedTitle(call, own)), draft);
      const people = await changedPeople(call, own, input);
      if (edits) return { title, ...people, description: await editedDescription(call, own, edits, input) };
      if (description === undefined) return { title, ...people };
      const stored = await storedAt<MergeRequest>(call, own);
      await confirmAny(call, [await lossOf('the description', stored?.description ?? '', description)]);
      return { title, ...people };
    },
    show: [...mergeRequestView.filter((field) => field !== 'description'), 'discussion_locked'],
  }),
  rest({
    id: 'merge_request.delete',
    tool: 'gitlab_mr_delete',
    kind: 'destructive',
    description: 'Delete a merge request for good.',
    keywords: 'remove permanently pull request',
    route: `DELETE ${mergeRequest.path}`,
    params: inMergeRequest,
  }),
];
