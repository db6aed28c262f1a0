// The hierarchy: an epic's issues, an issue's tasks, an objective's key results. Each write is an update of the child.
import {
  type Action,
  ActionError,
  type Call,
  choice,
  globalId,
  graphql,
  idOrPath,
  integer,
  type JsonObject,
  type Params,
} from '../../core/action/index.js';
import {
  flatItem,
  ITEM_SUMMARY,
  itemDetails,
  itemRowView,
  REFERENCE,
  widget,
  type WorkItem,
} from '../entities/work-item.js';
import { itemId } from './attributes.js';
import { EPIC, inItem, type ItemKind, named, PROJECT_ITEM, storedItem, storedItemWithId, WORK_ITEM } from './kinds.js';
import { itemReference } from './names.js';

const childView: typeof itemRowView = [
  ...ITEM_SUMMARY.split(' '),
  ...widget('Hierarchy', `parent.id parent.${REFERENCE} parent.title`),
];

export const issueByNumber = {
  child_project_path: idOrPath('project', "The issue's project").required().notSent(),
  child_iid: integer("The issue's number", { minimum: 1 }).required().notSent(),
};

function childOf(input: JsonObject, call: Call): Promise<WorkItem> {
  if (typeof input.child_id === 'string') return storedItemWithId(call, globalId('WorkItem', input.child_id));
  return storedItem(call, WORK_ITEM, { full_path: input.child_project_path, work_item_iid: input.child_iid });
}

/** GitLab is told only of the child, and would act under whatever parent that has. */
async function presentChild(kind: ItemKind, input: JsonObject, call: Call): Promise<WorkItem> {
  const parent = await storedItem(call, kind, input);
  const child = await childOf(input, call);
  if (child.parent?.id === parent.id) return child;
  const actual = child.parent ? ` Its parent is ${child.parent.reference}.` : '';
  throw new ActionError('input', `${child.reference} is not a child of ${parent.reference}.${actual}`);
}

export function childActions(kind: ItemKind): Action[] {
  const isEpic = kind === EPIC;
  const [list, add, remove, reorder] = isEpic
    ? (['issue_list', 'issue_assign', 'issue_remove', 'issue_update'] as const)
    : (['child_list', 'child_add', 'child_remove', 'child_reorder'] as const);
  const child = isEpic ? 'an issue' : 'a child';
  const byReference = { child: itemReference(kind).standingFor('child_id'), child_id: itemId.notSent() };
  const ofChild = {
    mutation: 'workItemUpdate.workItem',
    params: { ...inItem(kind), ...(isEpic ? issueByNumber : byReference) } as Params,
    exactlyOne: isEpic ? [] : [['child_id', 'child']],
    ...(isEpic && { uses: ['issue.update'] }),
    show: childView,
    reshape: flatItem,
  };
  return [
    graphql({
      ...named(kind, list, 'children subtasks under contains breakdown', 'list'),
      ...(isEpic && { uses: ['issue.list'] }),
      kind: 'read',
      description: isEpic
        ? 'List the issues and child epics of an epic, in their order.'
        : "List the children of a work item in their order, such as an issue's tasks.",
      query: `${kind.field}.widgets.WorkItemWidgetHierarchy.children`,
      params: inItem(kind),
      list: isEpic ? 'issues' : 'children',
      counted: kind !== PROJECT_ITEM,
      show: itemRowView,
      more: [...itemDetails, 'description'],
      reshape: flatItem,
    }),
    graphql({
      ...named(kind, add, 'attach put under parent subtask', 'update'),
      ...ofChild,
      kind: 'write',
      description: `Add ${isEpic ? 'an issue' : 'an existing item as a child'} to ${kind.noun}. It leaves the parent that it had.`,
      async prepare(input, call) {
        const parent = await storedItem(call, kind, input);
        const { gid, reference, parent: before } = await childOf(input, call);
        if (before && before.id !== parent.id) call.note(`${reference} was under ${before.reference} before.`);
        return { id: gid, 'hierarchy_widget.parent_id': parent.gid };
      },
    }),
    graphql({
      ...named(kind, remove, 'detach unassign take out', 'update'),
      ...ofChild,
      kind: 'destructive',
      description: `Take ${child} out of ${kind.noun}. It is not deleted, and loses its place in the order.`,
      prepare: async (input, call) => ({
        id: (await presentChild(kind, input, call)).gid,
        'hierarchy_widget.parent_id': null,
      }),
    }),
    graphql({
      ...named(kind, reorder, 'reorder rank position sort', 'update'),
      ...ofChild,
      kind: 'write',
      description: `Move ${child} of ${kind.noun} before or after another.`,
      params: {
        ...inItem(kind),
        ...byReference,
        adjacent: itemReference(kind).standingFor('adjacent_id'),
        adjacent_id: itemId.sentAs('hierarchy_widget.adjacent_work_item_id'),
        relative_position: choice(['BEFORE', 'AFTER']).required().sentAs('hierarchy_widget.relative_position'),
      },
      exactlyOne: [
        ['child_id', 'child'],
        ['adjacent_id', 'adjacent'],
      ],
      prepare: async (input, call) => ({ id: (await presentChild(kind, input, call)).gid }),
    }),
  ];
}
