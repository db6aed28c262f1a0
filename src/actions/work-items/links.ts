import { type Call, fields, graphql, type JsonObject, list, under } from '../../core/action/index.js';
import { flatItem, ITEM_SUMMARY, type RawWorkItem } from '../entities/work-item.js';
import { itemId, linkType } from './attributes.js';
import { inItem, named, storedItem, WORK_ITEM } from './kinds.js';
import { itemReference } from './names.js';

interface ItemLink {
  link_type: string;
  work_item?: RawWorkItem | null;
}

const params = {
  ...inItem(WORK_ITEM),
  targets: list(itemReference(WORK_ITEM), 'The other items').standingFor('work_item_ids'),
  work_item_ids: list(itemId).sentAs('work_items_ids'),
};

const linking = {
  exactlyOne: [['work_item_ids', 'targets']],
  prepare: async (input: JsonObject, call: Call) => ({ id: (await storedItem(call, WORK_ITEM, input)).gid }),
  // Where only some were linked or unlinked, GitLab says so here and not in `errors`.
  show: fields('message'),
};

export const linkActions = [
  graphql({
    ...named(WORK_ITEM, 'link_list', 'related blocked blocking dependencies epic', 'link_list'),
    kind: 'read',
    description: 'List the items that a work item or epic relates to, blocks or is blocked by.',
    query: `${WORK_ITEM.field}.widgets.WorkItemWidgetLinkedItems.linkedItems`,
    params: inItem(WORK_ITEM),
    list: 'links',
    show: fields<ItemLink>(['link_type', ...under('work_item', ITEM_SUMMARY)].join(' ')),
    reshape: ({ link_type, work_item }) => (work_item ? [{ link_type, ...flatItem(work_item) }] : []),
  }),
  graphql({
    ...named(WORK_ITEM, 'link_create', 'relate block depend epic', 'link_create'),
    ...linking,
    kind: 'write',
    description: 'Link a work item or epic to others: as related, blocking or blocked by.',
    mutation: 'workItemAddLinkedItems',
    params: { ...params, link_type: linkType },
  }),
  graphql({
    ...named(WORK_ITEM, 'link_delete', 'unlink unblock remove epic', 'link_delete'),
    ...linking,
    kind: 'destructive',
    description: 'Remove the links between a work item or epic and others.',
    mutation: 'workItemRemoveLinkedItems',
    params,
  }),
];
