import {
  type Action,
  choice,
  EnumValue,
  fields,
  flag,
  graphql,
  integer,
  type JsonObject,
  list,
  object,
  objectId,
  text,
} from '../../core/action/index.js';
import { flatItem, itemDetails, itemRowView } from '../entities/work-item.js';
import { usernameFilter } from '../params/lookups.js';
import { PREMIUM } from '../params/needs.js';
import { pastTime, time } from '../params/time.js';
import { HEALTH, itemId } from './attributes.js';
import { pickParams } from './fallbacks.js';
import { EPIC, type ItemKind, named, PROJECT_ITEM, WORK_ITEM } from './kinds.js';
import { itemReference, type ItemType, STATUSES } from './names.js';

const directions = (keys: string): string[] => keys.split(' ').flatMap((key) => [`${key}_ASC`, `${key}_DESC`]);
const PAID_SORTS = directions('WEIGHT HEALTH_STATUS BLOCKING_ISSUES');

const NEWER_SORTS = [
  ...directions('CLOSED_AT START_DATE DUE_DATE MILESTONE_DUE PRIORITY POPULARITY'),
  'RELATIVE_POSITION_ASC',
  ...PAID_SORTS,
];

export const itemSort = choice([...directions('CREATED UPDATED TITLE'), ...NEWER_SORTS])
  .needing(PREMIUM, PAID_SORTS)
  .needing({ version: '18.1' }, NEWER_SORTS);

const PAID_TYPES = ['EPIC', 'OBJECTIVE', 'KEY_RESULT', 'REQUIREMENT', 'TEST_CASE'];
const itemType = choice(['ISSUE', 'TASK', 'INCIDENT', 'TICKET', ...PAID_TYPES])
  .needing(PREMIUM, PAID_TYPES)
  .needing({ version: '17.2' }, ['TICKET', 'EPIC']);

const ANY_OR_NONE = ['NONE', 'ANY'];
const OF_ITERATIONS = { ...PREMIUM, version: '18.3' } as const;
const timeFilter = pastTime('ISO 8601');

/** GitLab matches nothing to a global id here. */
const bareId = (type: string): ReturnType<typeof objectId> => objectId(type).encoded((id) => id);

const filters = {
  state: choice(['opened', 'closed', 'all'], 'Default all'),
  search: text(),
  in: list(choice(['TITLE', 'DESCRIPTION']), 'Where to search'),
  author_username: usernameFilter,
  assignee_usernames: list(usernameFilter),
  assignee_wildcard_id: choice(ANY_OR_NONE),
  label_name: list(text(), 'Has all of these'),
  milestone_title: list(text()),
  milestone_wildcard_id: choice([...ANY_OR_NONE, 'STARTED', 'UPCOMING']),
  confidential: flag(),
  iids: list(integer()),
  ids: list(itemId),
  parent_ids: list(itemId),
  my_reaction_emoji: text(),
  subscribed: choice(['EXPLICITLY_SUBSCRIBED', 'EXPLICITLY_UNSUBSCRIBED']),
  health_status_filter: choice([...ANY_OR_NONE, ...HEALTH]).needing({ tier: 'Ultimate' }),
  created_after: timeFilter,
  created_before: timeFilter,
  updated_after: timeFilter,
  updated_before: timeFilter,
  closed_after: timeFilter,
  closed_before: timeFilter,
  due_after: time('ISO 8601'),
  due_before: time('ISO 8601'),
  not: object({ label_name: list(text()), assignee_usernames: list(usernameFilter), milestone_title: list(text()) }),
  include_ancestors: flag("Also its parent groups' items"),
  include_descendants: flag("Also its subgroups' and projects' items"),
  sort: itemSort,
  returned_fields: list(text(), 'Same as fields').standingFor('fields'),
};

/** No epic has these. */
const issueFilters = {
  types: list(itemType),
  status: text('By name')
    .needing(PREMIUM)
    .encoded((name) => ({ name })),
  weight: integer().needing(PREMIUM).encoded(String),
  weight_wildcard_id: choice(ANY_OR_NONE).needing(PREMIUM),
  iteration_id: list(objectId('Iteration')).needing(OF_ITERATIONS),
  iteration_wildcard_id: choice([...ANY_OR_NONE, 'CURRENT']).needing(OF_ITERATIONS),
  iteration_cadence_id: list(objectId('Iterations::Cadence')).needing(OF_ITERATIONS),
  release_tag: list(text()),
  release_tag_wildcard_id: choice(ANY_OR_NONE),
  crm_contact_id: bareId('CustomerRelations::Contact'),
  crm_organization_id: bareId('CustomerRelations::Organization'),
};

const OLDER_FILTERS = fields('state search in author_username iids sort');
const OF_LEGACY_EPICS = fields(
  'label_name confidential my_reaction_emoji created_after created_before updated_after updated_before',
);

export const legacyEpicFilters = {
  ...pickParams(filters, (name) => OLDER_FILTERS.includes(name) || OF_LEGACY_EPICS.includes(name)),
  include_ancestors: filters.include_ancestors.sentAs('include_ancestor_groups'),
  include_descendants: filters.include_descendants.sentAs('include_descendant_groups'),
};

const ALTERNATIVES = [
  ['assignee_usernames', 'assignee_wildcard_id'],
  ['milestone_title', 'milestone_wildcard_id'],
  ['weight', 'weight_wildcard_id'],
  ['iteration_id', 'iteration_wildcard_id'],
  ['release_tag', 'release_tag_wildcard_id'],
];

const rows = { show: itemRowView, more: [...itemDetails, 'description'], reshape: flatItem };

function listOf(
  kind: ItemKind,
  own: { tool?: string; description: string; list: string; fixed?: JsonObject; ifEmpty?: string },
): Action {
  const params = {
    full_path: kind.place,
    ...filters,
    parents: list(itemReference(kind)).standingFor('parent_ids'),
    ...(kind === WORK_ITEM && issueFilters),
  };
  return graphql({
    ...named(kind, 'list', 'find search filter open roadmap', 'list'),
    ...own,
    needs: { ...kind.needs, version: '18.1' },
    kind: 'read',
    query: `${kind.root}(fullPath: $full_path).workItems`,
    params,
    atMostOne: ALTERNATIVES.filter(([name = '']) => name in params),
    counted: true,
    ...rows,
  });
}

export const listWorkItems = listOf(WORK_ITEM, {
  tool: 'gitlab_list_work_items',
  description:
    'List or search the work items of a project or group, of any type: tasks, objectives, key results and more.',
  list: 'work_items',
});

export const listProjectItems = graphql({
  ...named(PROJECT_ITEM, 'list', ''),
  kind: 'read',
  description: "List a project's work items.",
  query: 'project(fullPath: $full_path).workItems',
  params: {
    full_path: PROJECT_ITEM.place,
    ...pickParams(filters, (name) => OLDER_FILTERS.includes(name)),
    types: issueFilters.types,
  },
  list: 'work_items',
  ...rows,
});

export const listEpics = listOf(EPIC, {
  description: "List or search a group's epics.",
  list: 'epics',
  fixed: { types: [new EnumValue('EPIC')] },
  ifEmpty: 'A group without GitLab Premium also answers with no epics.',
});

export const listTypes = (kind: ItemKind): Action =>
  graphql({
    ...named(kind, 'type_list', 'kinds statuses workflow lifecycle custom'),
    tool: 'gitlab_list_work_item_types',
    kind: 'read',
    description: 'List the types of work item in a project or group, with the statuses that each can have.',
    query: `${kind.root}(fullPath: $full_path).workItemTypes`,
    params: {
      full_path: kind.place,
      ...(kind === WORK_ITEM && { name: itemType }),
      only_available: flag('Only those that you can use here').needing({ version: '18.6' }),
    },
    list: 'types',
    show: fields<ItemType>(`id name ${STATUSES}.name`),
    reshape: ({ widget_definitions, ...type }) => ({
      ...type,
      statuses: widget_definitions?.flatMap((definition) => definition.allowed_statuses ?? []).map(({ name }) => name),
    }),
  });
