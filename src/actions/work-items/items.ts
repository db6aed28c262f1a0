// Reading, creating, changing and deleting one work item or epic.
import {
  type Action,
  type Call,
  choice,
  confirmAny,
  fields,
  globalId,
  graphql,
  type InputOf,
  type JsonObject,
  list,
  object,
  objectId,
  objectsIn,
  text,
} from '../../core/action/index.js';
import { editedMarkdown, editsParam } from '../edit/text-edits.js';
import { changedItemView, flatItem, itemView, type RawWorkItem, widget, type WorkItem } from '../entities/work-item.js';
import { lossOf } from '../overwrite/loss.js';
import { attributesOf, cleared, clearParam, itemId, labelIds, linkType, warnOfDropped } from './attributes.js';
import { pickParams } from './fallbacks.js';
import { EPIC, inItem, type ItemKind, named, PROJECT_ITEM, storedItem } from './kinds.js';
import { labelsFor, statusIdOf, typeNamed } from './names.js';

const writtenView: typeof itemView = [...changedItemView, ...widget('Labels', 'labels.nodes.id')];

function written(raw: RawWorkItem, input: object, call: Call): WorkItem {
  const item = flatItem(raw);
  const ids = raw.widgets?.flatMap(({ labels }) => objectsIn(labels)).map(({ id }) => String(id));
  if (!(input as JsonObject).quick_actions) warnOfDropped(input, item, ids ?? [], call);
  return item;
}

/** The tools of these have the verb first. */
function about(kind: ItemKind, verb: string, keywords: string): ReturnType<typeof named> {
  return { ...named(kind, verb, keywords, verb), ...(kind !== EPIC && { tool: `gitlab_${verb}_work_item` }) };
}

export const typeParams = {
  type: text('Such as Issue, Task, Epic, Incident or Objective').notSent(),
  work_item_type_id: objectId('WorkItems::Type'),
};

const IN_OLDER_CREATE = fields(
  'full_path title type work_item_type_id confidential milestone_id parent_id iteration_id',
);
const NOT_IN_OLDER_UPDATE = ['color', 'crm_contact_ids'];

function create(kind: ItemKind): Action {
  const isEpic = kind === EPIC;
  const params = {
    full_path: kind.place.sentAs('namespace_path'),
    title: text().required(),
    ...((isEpic ? {} : typeParams) as typeof typeParams),
    ...attributesOf(kind),
    label_ids: labelIds.sentAs('labels_widget.label_ids'),
    labels: labelsFor(kind, 'label_ids'),
    linked_items: object({ work_item_ids: list(itemId).required().sentAs('work_items_ids'), link_type: linkType })
      .needing({ version: '17.4' })
      .sentAs('linked_items_widget'),
  };
  const olderParams = {
    ...pickParams(params, (name) => IN_OLDER_CREATE.includes(name)),
    description: params.description.sentAs('description'),
  };
  return graphql({
    ...about(kind, 'create', `new add open ${isEpic ? 'sub-epic' : 'subtask'}`),
    kind: 'write',
    description: isEpic
      ? 'Create an epic in a group, on its own or under a parent epic.'
      : 'Create a work item of any type, such as a task under an issue, an objective or a key result.',
    usesWith: { linked_items: 'issue.work_item_link_create' },
    mutation: 'workItemCreate.workItem',
    params: kind === PROJECT_ITEM ? olderParams : params,
    atMostOne: isEpic ? [] : [Object.keys(typeParams)],
    async prepare({ full_path, type: name, work_item_type_id, status, parent_id }, call) {
      const type = await typeNamed(call, kind, full_path, name ?? work_item_type_id ?? (isEpic ? 'Epic' : 'Issue'));
      return {
        work_item_type_id: isEpic ? globalId('WorkItems::Type', type.id) : String(type.id),
        'status_widget.status': status && statusIdOf(type, status),
        parent_id: parent_id === '0' ? undefined : parent_id,
      };
    },
    show: writtenView,
    reshape: written,
  });
}

type TextChanges = InputOf<typeof editsParam> & { full_path: string; description?: string; confidential?: boolean };

/** The description to send, once the user has agreed to what the update would lose or show. */
export async function checkedDescription(
  call: Call,
  stored: WorkItem,
  input: TextChanges,
): Promise<string | undefined> {
  const { full_path, description, edits, confidential } = input;
  const edited = edits && (await editedMarkdown(call, stored.description ?? '', edits, input));
  await confirmAny(call, [
    confidential === false &&
      stored.confidential !== false &&
      `show the confidential ${stored.reference} and its comments to all who can see ${full_path}`,
    description !== undefined && (await lossOf('the description', stored.description ?? '', description)),
  ]);
  return edited ?? description;
}

function update(kind: ItemKind): Action {
  const changes = {
    title: text(),
    state_event: choice(['CLOSE', 'REOPEN']),
    ...attributesOf(kind),
    ...editsParam,
    add_label_ids: labelIds.sentAs('labels_widget.add_label_ids'),
    add_labels: labelsFor(kind, 'add_label_ids'),
    remove_label_ids: labelIds.sentAs('labels_widget.remove_label_ids'),
    remove_labels: labelsFor(kind, 'remove_label_ids'),
    crm_contact_ids: list(objectId('CustomerRelations::Contact'), 'Replaces all').sentAs(
      'crm_contacts_widget.contact_ids',
    ),
    clear: clearParam,
  };
  return graphql({
    ...about(kind, 'update', 'edit close reopen rename assign label status progress done parent weight health'),
    kind: 'write',
    description: `Edit ${kind.noun}: close or reopen it, or change its title, description, status, labels, assignees, dates or parent.`,
    mutation: 'workItemUpdate.workItem',
    params: {
      ...inItem(kind),
      ...pickParams(changes, (name) => kind !== PROJECT_ITEM || !NOT_IN_OLDER_UPDATE.includes(name)),
    },
    atLeastOne: [Object.keys(changes)],
    atMostOne: [['description', 'edits']],
    confirms: true,
    replaces: (input, call) => storedItem(call, kind, input),
    async prepare(input, call) {
      const { full_path, status, start_date, due_date, clear = [] } = input;
      const stored = await storedItem(call, kind, input);
      const changed = {
        id: stored.gid,
        ...cleared(clear, input, stored),
        ...(status && {
          'status_widget.status': statusIdOf(await typeNamed(call, kind, full_path, stored.type), status),
        }),
        // Setting either date fixes both, and GitLab would erase the other if it was rolled up from the children.
        ...((start_date ?? due_date) !== undefined && {
          start_date: start_date ?? stored.start_date,
          due_date: due_date ?? stored.due_date,
        }),
      };
      return { ...changed, description: await checkedDescription(call, stored, input) };
    },
    show: writtenView,
    reshape: written,
  });
}

export function itemActions(kind: ItemKind): Action[] {
  return [
    graphql({
      ...about(kind, 'get', 'read show details status parent'),
      kind: 'read',
      description: `Get ${kind.noun} by its number, with description, status, labels, assignees, dates and parent.`,
      query: kind.field,
      params: inItem(kind),
      show: itemView,
      more: [
        ...widget('AwardEmoji', 'upvotes downvotes'),
        ...widget('Notes@17.2', 'discussion_locked'),
        ...widget('Weight@Premium@17.3', 'rolled_up_weight rolled_up_completed_weight'),
        ...widget('LinkedItems@Premium@17.2', 'blocked blocked_by_count blocking_count'),
      ],
      reshape: flatItem,
    }),
    create(kind),
    update(kind),
    graphql({
      ...about(kind, 'delete', 'remove permanently erase'),
      kind: 'destructive',
      description: `Delete ${kind.noun} for good. Its children stay.`,
      mutation: 'workItemDelete',
      params: inItem(kind),
      prepare: async (input, call) => ({ id: (await storedItem(call, kind, input)).gid }),
    }),
  ];
}
