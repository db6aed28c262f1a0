/** The fields of `Mutation`, which make the same changes as the REST routes. */
import { change, changeState, open } from '../issuable-changes.js';
import type { Json } from '../json.js';
import { inherited, projectOf, within } from '../lookup.js';
import type { IssuableRecord, NoteRecord, ThreadRecord } from '../records.js';
import { now, Refusal, type RouteCall } from '../route.js';
import type { State } from '../state.js';
import { addNote, addReply, cleanBody, removeNote, threadsOf } from '../threads.js';
import { idIn, NOT_AVAILABLE } from './conventions.js';
import { ITEM_TYPES, itemObject, noteObject } from './objects.js';
import { issueWithId, projectAt } from './queries.js';

interface ItemInput {
  title?: string;
  confidential?: boolean;
  stateEvent?: string;
  descriptionWidget?: { description: string };
  assigneesWidget?: { assigneeIds: string[] };
  milestoneWidget?: { milestoneId?: string | null };
  labelsWidget?: { labelIds?: string[]; addLabelIds?: string[]; removeLabelIds?: string[] };
  startAndDueDateWidget?: { startDate?: string | null; dueDate?: string | null };
  weightWidget?: { weight?: number | null };
}

type NoteInput = { noteableId: string; body: string; internal?: boolean; discussionId?: string };
type FoundNote = { call: RouteCall; issue: IssuableRecord; thread: ThreadRecord; note: NoteRecord };

const PLAIN = 'confidential start_date due_date weight';

export function available<Thing>(thing: Thing | undefined): Thing {
  if (thing === undefined) throw new Error(NOT_AVAILABLE);
  return thing;
}

/** What REST refuses with a 400 is in the payload's `errors`. */
export const mutation =
  <Input>(perform: (input: Input, call: RouteCall) => Json) =>
  ({ input }: { input: Input }, call: RouteCall): Json => {
    if (!call.token.scopes.includes('api')) throw new Error(NOT_AVAILABLE);
    try {
      return { errors: [], ...perform(input, call) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { message } = error.reply.json as Json;
      return { errors: [typeof message === 'string' ? message : JSON.stringify(message)] };
    }
  };

/** The call as REST would have it. A label that is not this project's is dropped without a word. */
function asRest(outer: RouteCall, projectId: number, input: ItemInput): RouteCall {
  const call = within(outer, projectId);
  const known = inherited(call.state, projectOf(call), 'labels');
  const names = (ids?: string[]): unknown[] | undefined =>
    ids?.flatMap((id) => known.find((label) => String(label.id) === idIn('Label', id))?.name ?? []);
  const { labelsWidget: labels, startAndDueDateWidget: dates } = input;
  const milestoneId = input.milestoneWidget?.milestoneId;
  const params = {
    title: input.title,
    confidential: input.confidential,
    state_event: input.stateEvent?.toLowerCase(),
    description: input.descriptionWidget?.description,
    assignee_ids: input.assigneesWidget?.assigneeIds.map((id) => idIn('User', id)),
    milestone_id: milestoneId && idIn('Milestone', milestoneId),
    add_labels: names(labels?.labelIds ?? labels?.addLabelIds),
    remove_labels: names(labels?.removeLabelIds),
    start_date: dates?.startDate,
    due_date: dates?.dueDate,
    weight: input.weightWidget?.weight,
  };
  return { ...call, params: Object.fromEntries(Object.entries(params).filter(([, value]) => value !== undefined)) };
}

/** GitLab takes an issue's id for its work item's. */
const itemWithId = (state: State, globalId: string): IssuableRecord =>
  available(issueWithId(state, idIn('WorkItem', globalId.replace('/Issue/', '/WorkItem/'))));

export function noteableWithId(state: State, globalId: string): IssuableRecord {
  if (!globalId.includes('/MergeRequest/')) return itemWithId(state, globalId);
  const all = state.projects.flatMap(({ mergeRequests }) => mergeRequests);
  return available(all.find(({ id }) => String(id) === idIn('MergeRequest', globalId)));
}

function noteWithId(outer: RouteCall, globalId: string): FoundNote {
  const id = Number(idIn('Note', globalId));
  for (const project of outer.state.projects) {
    for (const issue of project.issues) {
      for (const thread of threadsOf(project, issue)) {
        const note = thread.notes.find((each) => each.id === id && !each.system);
        if (note) return { call: within(outer, project.id), issue, thread, note };
      }
    }
  }
  throw new Error(NOT_AVAILABLE);
}

export const mutations = {
  workItemCreate: mutation((input: ItemInput & { namespacePath?: string; workItemTypeId: string }, outer) => {
    const project = available(projectAt(outer.state, input.namespacePath ?? ''));
    const typeId = Number(idIn('WorkItems::Type', input.workItemTypeId));
    const { issue_type } = available(ITEM_TYPES.find(({ id }) => id === typeId));
    const call = asRest(outer, project.id, input);
    const issue = open(call, project.issues, { confidential: false, due_date: null, issue_type }, PLAIN);
    return { workItem: itemObject(call, issue) };
  }),

  workItemUpdate: mutation((input: ItemInput & { id: string }, call) => {
    const issue = itemWithId(call.state, input.id);
    change(asRest(call, issue.project_id, input), issue, PLAIN);
    return { workItem: itemObject(call, issue) };
  }),

  workItemBulkUpdate: mutation((input: ItemInput & { ids: string[] }, call) => {
    const issues = input.ids.map((id) => itemWithId(call.state, id));
    for (const issue of issues) change(asRest(call, issue.project_id, input), issue, PLAIN);
    return { updatedWorkItemCount: issues.length };
  }),

  createNote: mutation(({ noteableId, body: typed, internal = false, discussionId }: NoteInput, outer) => {
    const issue = noteableWithId(outer.state, noteableId);
    const call = within(outer, issue.project_id);
    // The one quick action that it runs, and only on the last line.
    const body = typed.replace(/\n\/close$/, '');
    if (body !== typed) changeState(call, issue, 'closed');
    const thread = discussionId
      ? available(threadsOf(projectOf(call), issue).find(({ id }) => id === idIn('Discussion', discussionId)))
      : addNote(call, issue, body, { resolvable: false, internal });
    const note = discussionId ? addReply(call, issue, thread, body) : thread.notes[0]!;
    return { note: noteObject(call, issue, thread, note) };
  }),

  updateNote: mutation(({ id, body }: { id: string; body?: string }, outer) => {
    const { call, issue, thread, note } = noteWithId(outer, id);
    Object.assign(note, { body: cleanBody(body ?? note.body), updated_at: now() });
    return { note: noteObject(call, issue, thread, note) };
  }),

  destroyNote: mutation(({ id }: { id: string }, outer) => {
    const { call, issue, note } = noteWithId(outer, id);
    removeNote(projectOf(call), issue, note);
    return {};
  }),
};
