/** The stand-in's GraphQL beyond work items: issues, merge requests, CI, commits and releases. */
import { connection, PAGE } from './conventions.js';

const MERGE_REQUESTS = `
  state: MergeRequestState, milestoneWildcardId: MilestoneWildcardId, sort: MergeRequestSort, ${PAGE}`;
const ISSUES = `
  state: IssuableState, labelName: [String], assigneeUsernames: [String!], milestoneWildcardId: MilestoneWildcardId
  updatedBefore: Time, dueBefore: Time, ${PAGE}`;

const CONNECTED = `Commit Issue LinkedWorkItemType MergeRequest MergeRequestAssignee MergeRequestReviewer Pipeline
  Project Release Todo`.split(/\s+/);

const CI_STATUSES = 'CREATED PENDING RUNNING SUCCESS FAILED CANCELED SKIPPED MANUAL';

const mutation = (name: string, input: string, payload = ''): string => {
  const type = name.replace(/^./, (first) => first.toUpperCase());
  return `
    extend type Mutation { ${name}(input: ${type}Input!): ${type}Payload }
    input ${type}Input { ${input} }
    type ${type}Payload { errors: [String!]! ${payload} }`;
};

export const PROJECT_SCHEMA = `
  scalar Duration
  scalar JobID
  ${CONNECTED.map((type) => connection(type)).join('\n')}

  extend type Query {
    issues(${ISSUES}): IssueConnection
    projects(membership: Boolean, ${PAGE}): ProjectConnection
    users(usernames: [String!], ${PAGE}): UserCoreConnection
  }

  extend type CurrentUser {
    assignedMergeRequests(${MERGE_REQUESTS}): MergeRequestConnection
    authoredMergeRequests(includeAssigned: Boolean, ${MERGE_REQUESTS}): MergeRequestConnection
    reviewRequestedMergeRequests(${MERGE_REQUESTS}): MergeRequestConnection
    todos(action: [TodoActionEnum!], ${PAGE}): TodoConnection
  }

  extend type Project {
    issue(iid: String): Issue
    issues(${ISSUES}): IssueConnection
    mergeRequest(iid: String!): MergeRequest
    mergeRequests(${MERGE_REQUESTS}): MergeRequestConnection
    pipelines(ref: String, status: PipelineStatusEnum, username: String, updatedAfter: Time, ${PAGE}): PipelineConnection
    releases(${PAGE}): ReleaseConnection
    repository: Repository
  }

  extend type Discussion { resolvable: Boolean! }
  extend type Note { position: DiffPosition }
  type DiffPosition { filePath: String!, newLine: Int }

  enum TodoActionEnum { assigned review_requested mentioned approval_required directly_addressed }
  type Todo { action: TodoActionEnum!, author: UserCore!, body: String!, targetUrl: String }

  enum IssueState { opened closed }
  type Issue {
    id: ID!
    iid: String!
    reference(full: Boolean): String!
    title: String!
    description: String
    state: IssueState!
    dueDate: Time
    weight: Int
    healthStatus: HealthStatus
    milestone: Milestone
    assignees: UserCoreConnection
    labels: LabelConnection
    notes(filter: NotesFilterType, ${PAGE}): NoteConnection!
    linkedWorkItems: LinkedWorkItemTypeConnection
    relatedMergeRequests: MergeRequestConnection
  }
  type LinkedWorkItemType { linkType: String!, workItem: WorkItem }

  enum MergeRequestState { opened closed merged }
  enum MergeRequestSort { MERGED_AT_DESC UPDATED_DESC }
  enum MergeRequestReviewState { UNREVIEWED REVIEWED REQUESTED_CHANGES APPROVED }
  enum DetailedMergeStatus {
    UNCHECKED CHECKING PREPARING MERGEABLE COMMITS_STATUS CI_MUST_PASS CI_STILL_RUNNING DISCUSSIONS_NOT_RESOLVED
    DRAFT_STATUS NOT_OPEN NOT_APPROVED CONFLICT NEED_REBASE REQUESTED_CHANGES
  }
  type MergeRequest {
    id: ID!
    iid: String!
    reference(full: Boolean): String!
    title: String!
    description: String
    state: MergeRequestState!
    updatedAt: Time!
    detailedMergeStatus: DetailedMergeStatus
    mergeCommitSha: String
    author: MergeRequestAuthor
    assignees: MergeRequestAssigneeConnection
    reviewers: MergeRequestReviewerConnection
    labels: LabelConnection
    headPipeline: Pipeline
    commits(${PAGE}): CommitConnection
    discussions(${PAGE}): DiscussionConnection!
  }
  type MergeRequestAuthor { username: String! }
  type MergeRequestAssignee { username: String! }
  type MergeRequestReviewer { username: String!, mergeRequestInteraction: UserMergeRequestInteraction }
  type UserMergeRequestInteraction { reviewState: MergeRequestReviewState }

  enum PipelineStatusEnum { ${CI_STATUSES} }
  enum CiJobStatus { ${CI_STATUSES} }
  enum CiJobKind { BUILD BRIDGE }
  ${connection('CiJob', 'edges: [CiJobEdge]')}
  type CiJobEdge { node: CiJob }
  type Pipeline {
    id: ID!
    ref: String
    sha: String
    status: PipelineStatusEnum!
    createdAt: Time!
    duration: Int
    queuedDuration: Duration
    jobs(jobKind: CiJobKind, statuses: [CiJobStatus!], retried: Boolean, ${PAGE}): CiJobConnection
  }
  type CiJob {
    id: JobID
    name: String
    status: CiJobStatus
    allowFailure: Boolean!
    duration: Int
    queuedDuration: Duration
    trace: CiJobTrace
  }
  type CiJobTrace { htmlSummary(lastLines: Int = 10): String! }

  type Repository { rootRef: String, commits(ref: String!, ${PAGE}): CommitConnection }
  type Commit { sha: String!, shortId: String!, title: String }
  type Release { tagName: String, commit: Commit }

  enum CommitActionMode { CREATE DELETE UPDATE }
  input CommitAction { action: CommitActionMode!, filePath: String!, content: String }
  input DiffPathsInput { newPath: String, oldPath: String }
  input DiffPositionInput {
    baseSha: String, headSha: String!, startSha: String!, paths: DiffPathsInput!, newLine: Int, oldLine: Int
  }
  ${mutation('commitCreate', 'projectPath: ID!, branch: String!, message: String!, actions: [CommitAction!]!')}
  ${mutation('createDiffNote', 'noteableId: NoteableID!, body: String!, position: DiffPositionInput!')}
  ${mutation('discussionToggleResolve', 'id: DiscussionID!, resolve: Boolean!')}
  ${mutation(
    'mergeRequestCreate',
    'projectPath: ID!, title: String!, sourceBranch: String!, targetBranch: String!',
    'mergeRequest: MergeRequest',
  )}
  ${mutation(
    'workItemBulkUpdate',
    `fullPath: ID!, ids: [WorkItemID!]!, labelsWidget: WorkItemWidgetLabelsUpdateInput
    assigneesWidget: WorkItemWidgetAssigneesInput, milestoneWidget: WorkItemWidgetMilestoneInput`,
    'updatedWorkItemCount: Int',
  )}
`;
