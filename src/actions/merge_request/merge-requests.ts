import {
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
  rest,
  storedAt,
  text,
} from '../../core/action/index.js';
import { commonChanges, stateAliases } from '../params/issuable.js';
import { numericId } from '../params/lookups.js';
import { confirmWiderAudience } from '../params/audience.js';
import { editedDescription, editsParam } from '../edit/text-edits.js';
import { lossOf } from '../overwrite/loss.js';
import { hasOutdatedPipeline, OUTDATED_PIPELINE } from '../pipeline/head-pipeline.js';
import { mergeRequest } from '../families/parents.js';
import { type MergeRequest, mergeRequestView } from '../entities/merge-request.js';

const changes = {
  title: text('"Draft:" at its start makes a draft; without, it is ready'),
  ...commonChanges,
  ...editsParam,
  reviewer_ids: list(integer(), 'Replaces all; [] clears'),
  target_branch: text(),
  remove_source_branch: flag(),
  squash: flag(),
  allow_collaboration: flag(),
};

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
    target_branch: text().required(),
    title: text('Start it with "Draft:" for a draft').required(),
    description: markdown(),
    labels: commaList('Unknown labels are created'),
    assignee_id: integer(),
    assignee_ids: list(integer()),
    reviewer_ids: list(integer()),
    milestone_id: integer(),
    remove_source_branch: flag(),
    squash: flag(),
    allow_collaboration: flag(),
    target_project_id: idOrPath('project', 'From a fork, the upstream project'),
  },
  confirms: true,
  async prepare({ project_id, target_project_id }, call) {
    const id = await numericId(call, 'projects', target_project_id);
    if (target_project_id)
      await confirmWiderAudience(
        call,
        "the branch's commits",
        'repository_access_level',
        project_id,
        target_project_id,
      );
    return { target_project_id: id };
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
    keywords: 'read show details conflicts mergeable pull request status blocked',
    route: `GET ${mergeRequest.path}`,
    params: { ...inMergeRequest, include_diverged_commits_count: flag(), include_rebase_in_progress: flag() },
    show: [
      ...mergeRequestView,
      ...fields(`
        head_pipeline.id head_pipeline.status has_conflicts changes_count user_notes_count merge_when_pipeline_succeeds
        merge_error merged_at merge_user.username merge_commit_sha diverged_commits_count rebase_in_progress`),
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
      'rename mark ready draft retarget add remove label milestone pull request reviewer review convert decline abandon assignee',
    aliases: stateAliases('merge_request'),
    usesWith: { remove_source_branch: 'branch.delete' },
    route: `PUT ${mergeRequest.path}`,
    params: { ...inMergeRequest, ...changes },
    atLeastOne: [Object.keys(changes)],
    atMostOne: [['description', 'edits']],
    confirms: true,
    async prepare({ description, edits, ...input }, call) {
      if (edits)
        return { description: await editedDescription(call, fillPath(mergeRequest.path, input), edits, input) };
      if (description === undefined) return {};
      const stored = await storedAt<MergeRequest>(call, fillPath(mergeRequest.path, input));
      await confirmAny(call, [await lossOf('the description', stored?.description ?? '', description)]);
      return {};
    },
    show: [
      ...mergeRequestView.filter((field) => field !== 'description'),
      ...fields('squash force_remove_source_branch discussion_locked'),
    ],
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
