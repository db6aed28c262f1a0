/** Dresses records as the schema's objects. A field that takes arguments, or leads on, is a function. */
import { showIssuable } from '../issuables.js';
import type { Json } from '../json.js';
import { inherited, projectOf, projectPath, showUser, webUrl, within } from '../lookup.js';
import type { IssuableRecord, NoteRecord, StoredRow, ThreadRecord, UserRef } from '../records.js';
import type { RouteCall } from '../route.js';
import { isUnresolved, threadsOf } from '../threads.js';
import { connectionOf, gid, type PageArgs } from './conventions.js';

export const ITEM_TYPES = [
  { id: 1, name: 'Issue', issue_type: 'issue' },
  { id: 2, name: 'Incident', issue_type: 'incident' },
  { id: 3, name: 'Test Case', issue_type: 'test_case' },
  { id: 5, name: 'Task', issue_type: 'task' },
];

const WIDGET_TYPES = {
  Assignees: 'ASSIGNEES',
  HealthStatus: 'HEALTH_STATUS',
  Hierarchy: 'HIERARCHY',
  Iteration: 'ITERATION',
  Labels: 'LABELS',
  Milestone: 'MILESTONE',
  Notes: 'NOTES',
  StartAndDueDate: 'START_AND_DUE_DATE',
  Weight: 'WEIGHT',
};

export const HEALTH: Json = { on_track: 'onTrack', needs_attention: 'needsAttention', at_risk: 'atRisk' };

export const typeObject = ({ id, name }: (typeof ITEM_TYPES)[number]): Json => ({
  id: gid('WorkItems::Type', id),
  name,
  widgetDefinitions: Object.values(WIDGET_TYPES).map((type) => ({
    __typename: 'WorkItemWidgetDefinitionGeneric',
    type,
  })),
});

export const userObject = (call: RouteCall, user: UserRef): Json => ({
  ...showUser(call, user),
  id: gid('User', user.id),
});

export const labelObject = ({ id, name }: StoredRow): Json => ({ id: gid('Label', id), title: name });

export const milestoneObject = ({ id, title }: StoredRow): Json => ({ id: gid('Milestone', id), title });

export const noteObject = (call: RouteCall, issue: IssuableRecord, thread: ThreadRecord, note: NoteRecord): Json => ({
  id: gid('Note', note.id),
  body: note.body,
  author: note.author && userObject(call, note.author),
  createdAt: note.created_at,
  system: note.system === true,
  internal: note.internal === true,
  url: webUrl(call, `work_items/${issue.iid}#note_${note.id}`),
  position: note.position && { filePath: (note.position as Json).new_path, newLine: (note.position as Json).new_line },
  discussion: () => threadObject(call, issue, thread),
});

export const threadObject = (call: RouteCall, issue: IssuableRecord, thread: ThreadRecord): Json => ({
  id: gid('Discussion', thread.id),
  resolvable: thread.notes.some(({ resolvable }) => resolvable),
  resolved: thread.notes.some(({ resolvable }) => resolvable) && !isUnresolved(thread),
  notes: connectionOf(thread.notes, (note) => noteObject(call, issue, thread, note)),
});

export function labelsOf(call: RouteCall, { labels }: IssuableRecord): Json {
  const known = inherited(call.state, projectOf(call), 'labels');
  // The small seed has labels on its issues that are in no list.
  return connectionOf(labels, (name) => labelObject(known.find((label) => label.name === name) ?? { id: 0, name }));
}

function widgetsOf(call: RouteCall, issue: IssuableRecord): Json[] {
  const project = projectOf(call);
  const { milestone, iteration } = showIssuable(call, issue) as Record<string, StoredRow | undefined>;
  const widgets: Record<keyof typeof WIDGET_TYPES, Json> = {
    Assignees: { assignees: connectionOf(issue.assignees ?? [], (user) => userObject(call, user)) },
    HealthStatus: { healthStatus: HEALTH[String(issue.health_status)] },
    Hierarchy: { hasChildren: false },
    Iteration: {
      iteration: iteration && {
        ...{ id: gid('Iteration', iteration.id), title: iteration.title },
        ...{ startDate: iteration.start_date, dueDate: iteration.due_date },
      },
    },
    Labels: { labels: labelsOf(call, issue) },
    Milestone: { milestone: milestone && milestoneObject(milestone) },
    Notes: {
      discussions({ filter = 'ALL_NOTES', ...page }: PageArgs & { filter?: string }) {
        const threads = threadsOf(project, issue).filter(
          ({ notes }) => filter === 'ALL_NOTES' || (notes[0]?.system === true) === (filter === 'ONLY_ACTIVITY'),
        );
        return connectionOf(threads, (thread) => threadObject(call, issue, thread), page);
      },
    },
    StartAndDueDate: { startDate: issue.start_date, dueDate: issue.due_date },
    Weight: { weight: issue.weight },
  };
  return Object.entries(WIDGET_TYPES).map(([name, type]) => ({
    __typename: `WorkItemWidget${name}`,
    type,
    ...widgets[name as keyof typeof widgets],
  }));
}

export function itemObject(outer: RouteCall, issue: IssuableRecord): Json {
  const call = within(outer, issue.project_id);
  return {
    id: gid('WorkItem', issue.id),
    iid: String(issue.iid),
    reference: ({ full }: { full?: boolean }) => `${full ? projectPath(call.state, projectOf(call)) : ''}#${issue.iid}`,
    workItemType: ITEM_TYPES.filter(({ issue_type }) => issue_type === (issue.issue_type ?? 'issue')).map(
      typeObject,
    )[0],
    title: issue.title,
    description: issue.description,
    state: issue.state === 'opened' ? 'OPEN' : 'CLOSED',
    confidential: issue.confidential === true,
    author: userObject(call, issue.author),
    createdAt: issue.created_at,
    updatedAt: issue.updated_at ?? issue.created_at,
    closedAt: issue.closed_at,
    webUrl: webUrl(call, `work_items/${issue.iid}`),
    widgets: () => widgetsOf(call, issue),
  };
}
