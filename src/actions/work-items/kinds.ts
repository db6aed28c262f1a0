// An epic is a group's work item, so its actions are those of any work item under other names.
import {
  type ActionInfo,
  type Call,
  fields,
  fullPathOf,
  graphqlGet,
  inGroup,
  inNamespace,
  integer,
  type JsonObject,
  type Param,
} from '../../core/action/index.js';
import { flatLegacyEpic, legacyEpicView } from '../entities/legacy-epic.js';
import { flatItem, itemView, type WorkItem } from '../entities/work-item.js';

export interface ItemKind {
  /** Starts the id of each action. */
  readonly prefix: 'issue.work_item' | 'group.epic';
  /** With its article. */
  readonly noun: string;
  /** The root field. `group` finds no project, so an epic's action cannot reach an issue of the same number. */
  readonly root: 'namespace' | 'project' | 'group';
  /** The way to one item in a query. */
  readonly field: string;
  readonly iid: 'work_item_iid' | 'epic_iid';
  readonly place: Param<string, true>;
  readonly needs: NonNullable<ActionInfo['needs']>;
  readonly keywords: string;
  /** What it is on a GitLab that is older than `needs`. */
  readonly older?: ItemKind;
}

/** 16.3 is the oldest schema that the documents are checked against. */
export const PROJECT_ITEM: ItemKind = {
  prefix: 'issue.work_item',
  noun: 'a work item',
  root: 'project',
  field: 'project(fullPath: $full_path).workItems(iid: $work_item_iid).nodes',
  iid: 'work_item_iid',
  place: inNamespace.full_path,
  needs: { version: '16.3', instead: 'The other issue actions work on issues, tasks and incidents.' },
  keywords: 'task objective key result okr',
};

export const WORK_ITEM: ItemKind = {
  ...PROJECT_ITEM,
  root: 'namespace',
  field: 'namespace(fullPath: $full_path).workItem(iid: $work_item_iid)',
  needs: { ...PROJECT_ITEM.needs, version: '17.2' },
  older: PROJECT_ITEM,
};

export const LEGACY_EPIC: ItemKind = {
  prefix: 'group.epic',
  noun: 'an epic',
  root: 'group',
  field: 'group(fullPath: $full_path).epic(iid: $epic_iid)',
  iid: 'epic_iid',
  place: inGroup.group_id,
  needs: { tier: 'Premium' },
  keywords: 'initiative',
};

export const EPIC: ItemKind = {
  ...LEGACY_EPIC,
  field: 'group(fullPath: $full_path).workItem(iid: $epic_iid)',
  needs: { tier: 'Premium', version: '17.7' },
  older: LEGACY_EPIC,
};

/** The kind as this GitLab has it. */
export async function supportedKind(call: Call, kind: ItemKind): Promise<ItemKind> {
  return kind.older && !(await call.gitlabHas({ version: kind.needs.version })) ? kind.older : kind;
}

/** What names one item. Its number is under the kind's own name. */
export function inItem({ place, iid }: ItemKind): { full_path: Param<string, true> } {
  return { full_path: place.notSent(), [iid]: integer('Its number', { minimum: 1 }).required().notSent() };
}

/** By a work item's action, the epic's action that has the same effect on an epic. */
const ON_AN_EPIC: Readonly<Record<string, string>> = {
  ...Object.fromEntries(
    fields(
      'list get create update delete discussion_list discussion_add_note note_list note_get note_create note_update note_delete',
    ).map((name) => [name, name]),
  ),
  move: 'update',
  convert: 'update',
  child_list: 'issue_list',
  child_add: 'issue_assign',
  child_remove: 'issue_remove',
  child_reorder: 'issue_update',
};

/** `does` names the issue action with the same effect. A work item may be an issue or an epic, so it uses both. */
export function named(
  kind: ItemKind,
  name: string,
  keywords: string,
  does?: string,
): Pick<ActionInfo, 'id' | 'tool' | 'needs' | 'keywords' | 'topic' | 'uses' | 'usesWith'> {
  const twins = [does && `issue.${does}`, ON_AN_EPIC[name] && `${EPIC.prefix}_${ON_AN_EPIC[name]}`];
  return {
    id: `${kind.prefix}_${name}`,
    tool: `gitlab_${kind.prefix.replace(/^\w+\./, '')}_${name}`,
    needs: kind.needs,
    keywords: `${keywords} ${kind.keywords}`,
    topic: '',
    ...(kind === WORK_ITEM && { uses: twins.filter((id) => id !== undefined) }),
    // A command in the text may change the epic that it is on.
    ...(/^(note_(create|update)|discussion_(create|(add|update)_note))$/.test(name) && {
      usesWith: { quick_actions: `${EPIC.prefix}_update` },
    }),
  };
}

/** The values that the kind's `field` takes. */
export async function itemValues(call: Call, kind: ItemKind, input: JsonObject): Promise<JsonObject> {
  return { full_path: await fullPathOf(call, kind.root, input.full_path as string), [kind.iid]: input[kind.iid] };
}

/** The item as it is before a write, read once in a call. */
export async function storedItem(call: Call, kind: ItemKind, input: JsonObject): Promise<WorkItem> {
  return readOnce(call, (await supportedKind(call, kind)).field, await itemValues(call, kind, input));
}

export function storedItemWithId(call: Call, gid: string): Promise<WorkItem> {
  return readOnce(call, 'workItem(id: $gid)', { gid });
}

function readOnce(call: Call, field: string, values: JsonObject): Promise<WorkItem> {
  return call.once(`${field} ${JSON.stringify(values)}`, async () =>
    field === LEGACY_EPIC.field
      ? flatLegacyEpic(await graphqlGet(call, field, values, [...legacyEpicView, 'gid:id']))
      : flatItem(await graphqlGet(call, field, values, [...itemView, 'gid:id'])),
  );
}
