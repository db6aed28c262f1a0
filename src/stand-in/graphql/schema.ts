/** The part of GitLab's GraphQL API that the stand-in has. Here are issues as work items, with their comments. */
import { connection, PAGE } from './conventions.js';
import { PROJECT_SCHEMA } from './project-schema.js';

const SCALARS = `Date Time GlobalID DiscussionID LabelID MilestoneID NoteID NoteableID UserID WorkItemID WorkItemsTypeID`;

const widget = (name: string, fields: string): string =>
  `type WorkItemWidget${name} implements WorkItemWidget { type: WorkItemWidgetType, ${fields} }`;

const ATTRIBUTES = `
  confidential: Boolean
  descriptionWidget: WorkItemWidgetDescriptionInput
  assigneesWidget: WorkItemWidgetAssigneesInput
  milestoneWidget: WorkItemWidgetMilestoneInput
  startAndDueDateWidget: WorkItemWidgetStartAndDueDateUpdateInput
  weightWidget: WorkItemWidgetWeightInput`;

export const SCHEMA = `
  ${SCALARS.replace(/\w+/g, 'scalar $&')}

  type Query {
    currentUser: CurrentUser
    namespace(fullPath: ID!): Namespace
    project(fullPath: ID!): Project
    workItem(id: WorkItemID!): WorkItem
  }

  type Mutation {
    workItemCreate(input: WorkItemCreateInput!): WorkItemCreatePayload
    workItemUpdate(input: WorkItemUpdateInput!): WorkItemUpdatePayload
    createNote(input: CreateNoteInput!): CreateNotePayload
    updateNote(input: UpdateNoteInput!): UpdateNotePayload
    destroyNote(input: DestroyNoteInput!): DestroyNotePayload
  }

  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  ${['Discussion', 'Label', 'Milestone', 'Note', 'UserCore', 'WorkItemType'].map((type) => connection(type)).join('\n')}
  ${connection('WorkItem', 'count: Int!')}

  type CurrentUser { id: UserID!, username: String!, name: String! }
  type UserCore { id: UserID!, username: String!, name: String! }
  type Label { id: LabelID!, title: String! }
  type Milestone { id: ID!, title: String! }
  type Iteration { id: ID!, title: String, startDate: Time, dueDate: Time }

  type Project {
    id: ID!
    name: String!
    fullPath: ID!
    webUrl: String
    openIssuesCount: Int
    labels(searchTerm: String, includeAncestorGroups: Boolean, ${PAGE}): LabelConnection
    milestones(searchTitle: String, includeAncestors: Boolean, ${PAGE}): MilestoneConnection
  }

  type Namespace {
    id: ID!
    fullPath: ID!
    workItem(iid: String!): WorkItem
    workItemTypes(${PAGE}): WorkItemTypeConnection
    workItems(
      state: IssuableState, types: [IssueType!], iids: [String!], search: String, confidential: Boolean
      authorUsername: String, assigneeUsernames: [String!], assigneeWildcardId: AssigneeWildcardId, labelName: [String!]
      milestoneTitle: [String!], milestoneWildcardId: MilestoneWildcardId
      createdAfter: Time, createdBefore: Time, updatedAfter: Time, updatedBefore: Time
      includeDescendants: Boolean, sort: WorkItemSort, ${PAGE}
    ): WorkItemConnection
  }

  enum IssuableState { opened closed all }
  enum IssueType { ISSUE INCIDENT TEST_CASE TASK }
  enum AssigneeWildcardId { NONE ANY }
  enum MilestoneWildcardId { NONE ANY STARTED UPCOMING }
  enum WorkItemSort { ${'CREATED UPDATED TITLE DUE_DATE WEIGHT'.replace(/\w+/g, '$&_ASC $&_DESC')} }
  enum WorkItemState { OPEN CLOSED }
  enum WorkItemStateEvent { CLOSE REOPEN }
  enum HealthStatus { onTrack needsAttention atRisk }
  enum NotesFilterType { ALL_NOTES ONLY_COMMENTS ONLY_ACTIVITY }
  enum WorkItemWidgetType { ASSIGNEES HEALTH_STATUS HIERARCHY ITERATION LABELS MILESTONE NOTES START_AND_DUE_DATE WEIGHT }

  type WorkItem {
    id: WorkItemID!
    iid: String!
    reference(full: Boolean): String!
    workItemType: WorkItemType!
    title: String!
    description: String
    state: WorkItemState!
    confidential: Boolean!
    author: UserCore
    createdAt: Time!
    updatedAt: Time!
    closedAt: Time
    webUrl: String
    movedToWorkItemUrl: String
    widgets: [WorkItemWidget!]
  }

  type WorkItemType { id: WorkItemsTypeID!, name: String!, widgetDefinitions: [WorkItemWidgetDefinition!] }
  interface WorkItemWidgetDefinition { type: WorkItemWidgetType! }
  type WorkItemWidgetDefinitionGeneric implements WorkItemWidgetDefinition { type: WorkItemWidgetType! }

  interface WorkItemWidget { type: WorkItemWidgetType }
  ${widget('Assignees', 'assignees: UserCoreConnection')}
  ${widget('HealthStatus', 'healthStatus: HealthStatus')}
  ${widget('Hierarchy', 'parent: WorkItem, hasChildren: Boolean!')}
  ${widget('Iteration', 'iteration: Iteration')}
  ${widget('Labels', 'labels: LabelConnection')}
  ${widget('Milestone', 'milestone: Milestone')}
  ${widget('Notes', `discussions(filter: NotesFilterType, ${PAGE}): DiscussionConnection`)}
  ${widget('StartAndDueDate', 'startDate: Date, dueDate: Date')}
  ${widget('Weight', 'weight: Int')}

  # No item here has a colour or a status, but a query may ask.
  ${widget('Color', 'color: String')}
  ${widget('Status', 'status: WorkItemStatus')}
  type WorkItemStatus { id: GlobalID, name: String }
  type WorkItemWidgetDefinitionStatus implements WorkItemWidgetDefinition {
    type: WorkItemWidgetType!
    allowedStatuses: [WorkItemStatus!]
  }

  type Discussion { id: DiscussionID!, resolved: Boolean!, notes: NoteConnection! }
  type Note {
    id: NoteID!
    body: String!
    author: UserCore
    createdAt: Time!
    system: Boolean!
    internal: Boolean
    url: String
    discussion: Discussion
  }

  input WorkItemCreateInput {
    namespacePath: ID
    workItemTypeId: WorkItemsTypeID!
    title: String!
    labelsWidget: WorkItemWidgetLabelsCreateInput
    ${ATTRIBUTES}
  }
  input WorkItemUpdateInput {
    id: WorkItemID!
    title: String
    stateEvent: WorkItemStateEvent
    labelsWidget: WorkItemWidgetLabelsUpdateInput
    ${ATTRIBUTES}
  }
  input WorkItemWidgetDescriptionInput { description: String! }
  input WorkItemWidgetAssigneesInput { assigneeIds: [UserID!]! }
  input WorkItemWidgetMilestoneInput { milestoneId: MilestoneID }
  input WorkItemWidgetStartAndDueDateUpdateInput { startDate: Date, dueDate: Date }
  input WorkItemWidgetWeightInput { weight: Int }
  input WorkItemWidgetLabelsCreateInput { labelIds: [LabelID!]! }
  input WorkItemWidgetLabelsUpdateInput { addLabelIds: [LabelID!], removeLabelIds: [LabelID!] }
  type WorkItemCreatePayload { errors: [String!]!, workItem: WorkItem }
  type WorkItemUpdatePayload { errors: [String!]!, workItem: WorkItem }

  input CreateNoteInput { noteableId: NoteableID!, body: String!, internal: Boolean, discussionId: DiscussionID }
  input UpdateNoteInput { id: NoteID!, body: String }
  input DestroyNoteInput { id: NoteID! }
  type QuickActionsStatus { messages: [String!], errorMessages: [String!] }
  type CreateNotePayload { errors: [String!]!, note: Note, quickActionsStatus: QuickActionsStatus }
  type UpdateNotePayload { errors: [String!]!, note: Note, quickActionsStatus: QuickActionsStatus }
  type DestroyNotePayload { errors: [String!]! }
  ${PROJECT_SCHEMA}
`;
