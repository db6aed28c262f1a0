/** Issues and merge requests as the schema's objects. */
import { idOf } from '../git.js';
import { filtered, inOrder, ISSUE_FILTERS, MERGE_REQUEST_FILTERS } from '../issuable-filters.js';
import { listed } from '../issuables.js';
import type { Json } from '../json.js';
import { byId, projectOf, within } from '../lookup.js';
import { issuesOf } from '../merging.js';
import type { CommitRecord, IssuableRecord, MergeRequestRecord, StoredRow } from '../records.js';
import type { RouteCall } from '../route.js';
import { commitsOf } from '../routes/merge-requests.js';
import type { ProjectRecord } from '../state.js';
import { reviewerState, reviewFor, threadsOf, tiesOf } from '../threads.js';
import { pipelineObject } from './ci-objects.js';
import { connectionOf, gid, type PageArgs } from './conventions.js';
import { HEALTH, itemObject, labelsOf, milestoneObject, noteObject, threadObject, userObject } from './objects.js';

export type ListArgs = PageArgs & Json & { dueBefore?: string; sort?: string };

export const commitObject = (commit: CommitRecord): Json => ({
  ...{ sha: idOf(commit), shortId: idOf(commit).slice(0, 8) },
  title: commit.title,
});

/** `row` is as REST shows it. */
function shared(call: RouteCall, model: string, row: IssuableRecord): Json {
  const references = row.references as Json;
  return {
    ...{ id: gid(model, row.id), iid: String(row.iid), title: row.title, description: row.description },
    ...{ state: row.state, updatedAt: row.updated_at, author: userObject(call, row.author) },
    reference: ({ full }: { full?: boolean }) => (full ? references.full : references.short),
    assignees: () => connectionOf(row.assignees ?? [], (user) => userObject(call, user)),
    labels: () => labelsOf(call, row),
  };
}

export function issueObject(outer: RouteCall, issue: IssuableRecord): Json {
  const call = within(outer, issue.project_id);
  const project = projectOf(call);
  return {
    ...shared(call, 'Issue', issue),
    ...{ dueDate: issue.due_date, weight: issue.weight, healthStatus: HEALTH[String(issue.health_status)] },
    milestone: issue.milestone && milestoneObject(issue.milestone as StoredRow),
    notes({ filter = 'ALL_NOTES', ...page }: PageArgs & { filter?: string }) {
      const notes = threadsOf(project, issue)
        .flatMap((thread) => thread.notes.map((note) => noteObject(call, issue, thread, note)))
        .filter(({ system }) => filter === 'ALL_NOTES' || system === (filter === 'ONLY_ACTIVITY'));
      return connectionOf(notes, (note) => note, page);
    },
    linkedWorkItems: () =>
      connectionOf(Object.entries(tiesOf(project, issue).links), ([other, linkType]) => ({
        linkType,
        workItem: itemObject(
          call,
          project.issues.find(({ iid }) => String(iid) === other)!,
        ),
      })),
    relatedMergeRequests() {
      const mentions = (mr: IssuableRecord): boolean =>
        issuesOf(project, mr, 'mentionedBy').some(({ id }) => id === issue.id);
      const rows = listed(call, [project], 'mergeRequests').filter(mentions);
      return connectionOf(rows, (mr) => mergeRequestObject(call, mr));
    },
  };
}

export function mergeRequestObject(outer: RouteCall, mr: IssuableRecord): Json {
  const call = within(outer, mr.project_id);
  const project = projectOf(call);
  const review = reviewFor(project, mr);
  const pipeline = mr.head_pipeline as StoredRow | null | undefined;
  return {
    ...shared(call, 'MergeRequest', mr),
    detailedMergeStatus: (mr.detailed_merge_status as string | undefined)?.toUpperCase(),
    mergeCommitSha: mr.merge_commit_sha,
    reviewers: () =>
      connectionOf(mr.reviewers ?? [], ({ id, username }) => ({
        username,
        mergeRequestInteraction: { reviewState: reviewerState(review, id).toUpperCase() },
      })),
    headPipeline: () => pipeline && pipelineObject(call, byId(project.pipelines, pipeline.id)),
    commits: (page: PageArgs) => connectionOf(commitsOf(project, mr as MergeRequestRecord), commitObject, page),
    discussions: (page: PageArgs) => connectionOf(review.discussions, (thread) => threadObject(call, mr, thread), page),
  };
}

/** By the filters of the REST list. */
export function issuesIn(outer: RouteCall, projects: ProjectRecord[], args: ListArgs): Json {
  const params = {
    ...{ scope: 'all', state: args.state, labels: args.labelName, milestone: args.milestoneWildcardId },
    ...{ assignee_username: args.assigneeUsernames, updated_before: args.updatedBefore },
  };
  const call = { ...outer, params };
  const rows = filtered(call, listed(call, projects, 'issues'), ISSUE_FILTERS).filter(
    ({ due_date }) => !args.dueBefore || (typeof due_date === 'string' && due_date < args.dueBefore),
  );
  return connectionOf(inOrder(call, rows), (issue) => issueObject(call, issue), args);
}

export function mergeRequestsIn(
  outer: RouteCall,
  projects: ProjectRecord[],
  args: ListArgs,
  wanted: (mr: IssuableRecord) => boolean = () => true,
): Json {
  const order_by = args.sort?.toLowerCase().replace(/(_at)?_desc$/, '_at');
  const call = { ...outer, params: { scope: 'all', state: args.state, milestone: args.milestoneWildcardId, order_by } };
  const rows = filtered(call, listed(call, projects, 'mergeRequests'), MERGE_REQUEST_FILTERS).filter(wanted);
  return connectionOf(inOrder(call, rows), (mr) => mergeRequestObject(call, mr), args);
}
