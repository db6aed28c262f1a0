// GraphQL takes labels, milestones, types, statuses and other items by id alone. Callers give names and references.
import {
  ActionError,
  type Call,
  collect,
  fields,
  fullPathOf,
  graphqlAll,
  graphqlGet,
  list,
  listed,
  type NameContext,
  type Param,
  quote,
  text,
  under,
  webAddressIn,
} from '../../core/action/index.js';
import type { WorkItem } from '../entities/work-item.js';
import { EPIC, type ItemKind, supportedKind, storedItem, WORK_ITEM } from './kinds.js';

interface NamedThing {
  id: number;
  name: string;
}

export interface ItemType extends NamedThing {
  widget_definitions?: { type?: string; allowed_statuses?: { gid: string; name: string }[] | null }[] | null;
}

export const STATUSES = 'widget_definitions.WorkItemWidgetDefinitionStatus@Premium@17.11.allowed_statuses';
const typeView = [...fields('id name widget_definitions.type@17.2'), ...under(STATUSES, 'gid:id name')];

/** `IN_PROGRESS` is "In progress", and `key_result` is "Key Result". */
const lettersOf = (name: string): string => name.toLowerCase().replace(/[\s_'’-]/g, '');

function pick<Thing extends { name: string }>(things: readonly Thing[], name: string, noun: string): Thing {
  const found =
    things.find((thing) => thing.name === name) ?? things.find((thing) => lettersOf(thing.name) === lettersOf(name));
  if (found) return found;
  const names = things.map((thing) => thing.name);
  const others = names.length > 0 ? ` It may be: ${listed(names, 15)}.` : '';
  throw new ActionError('input', `There is no ${noun} ${quote(name)} here.${others}`);
}

async function typesIn(call: Call, kind: ItemKind, full_path: string): Promise<ItemType[]> {
  const { root } = await supportedKind(call, kind);
  return call.once(`types ${root} ${full_path}`, () =>
    collect(graphqlAll<ItemType>(call, `${root}(fullPath: $full_path).workItemTypes`, { full_path }, typeView)),
  );
}

export async function typeNamed(call: Call, kind: ItemKind, fullPath: string, name: string): Promise<ItemType> {
  const types = await typesIn(call, kind, fullPath);
  return types.find(({ id }) => String(id) === name) ?? pick(types, name, 'work item type');
}

/** The global id: GitLab's own statuses and custom ones are of different models. */
export function statusIdOf({ name: type, widget_definitions }: ItemType, name: string): string {
  const statuses = widget_definitions?.flatMap((definition) => definition.allowed_statuses ?? []) ?? [];
  if (statuses.length > 0) return pick(statuses, name, `${type} status`).gid;
  throw new ActionError(
    'input',
    `The type ${type} has no statuses here. They need GitLab Premium, and not all types have them.`,
  );
}

export const isSameName = (one: string, other: string): boolean => lettersOf(one) === lettersOf(other);

/** Labels and milestones are fields of a project or a group, not of a namespace. */
export function rootOf(call: Call, kind: ItemKind, full_path: string): Promise<'project' | 'group'> {
  return call.once(`root ${kind.root} ${full_path}`, async () => {
    const { root } = await supportedKind(call, kind);
    if (root !== 'namespace') return root;
    const { gid } = await graphqlGet(
      call,
      'namespace(fullPath: $full_path)',
      { full_path },
      fields<{ gid: string }>('gid:id'),
    );
    return gid.includes('ProjectNamespace') ? 'project' : 'group';
  });
}

async function idOfTitle(
  kind: ItemKind,
  field: 'label' | 'milestone',
  title: string,
  context: NameContext,
): Promise<string> {
  const { call, input } = context;
  const full_path = await fullPathOf(call, kind.root, input.full_path as string);
  const query = `${await rootOf(call, kind, full_path)}(fullPath: $full_path).${field}s`;
  const search =
    field === 'label'
      ? { search_term: title, include_ancestor_groups: true }
      : { search_title: title, include_ancestors: true };
  const found = await call.once(`${field} ${full_path} ${title}`, () =>
    collect(graphqlAll(call, query, { full_path, ...search }, fields<NamedThing>('id name:title'))),
  );
  // A hyphen may be all that tells two labels apart.
  const exact =
    found.find(({ name }) => name === title) ?? found.find(({ name }) => name.toLowerCase() === title.toLowerCase());
  if (exact) return String(exact.id);
  const near =
    found.length > 0
      ? ` Did you mean ${listed(
          found.map(({ name }) => quote(name)),
          5,
        )}?`
      : '';
  throw new ActionError('input', `${full_path} has no ${field} ${quote(title)}.${near}`);
}

export function labelsFor(kind: ItemKind, idsParam: string): Param<string[], false> {
  const label = text().resolving((title, context) => idOfTitle(kind, 'label', title.trim(), context));
  return list(label, 'Names of labels that exist').standingFor(idsParam);
}

export function milestoneFor(kind: ItemKind, idParam: string): Param<string, false> {
  return text('Its title')
    .resolving((title, context) => idOfTitle(kind, 'milestone', title.trim(), context))
    .standingFor(idParam);
}

/** `12` and `#12` are in the project or group of the call. */
async function itemAt(kind: ItemKind, reference: string, { call, input }: NameContext): Promise<WorkItem> {
  const address = webAddressIn(reference, call.settings.gitlabUrl);
  const ofLink =
    address && /^(issues|work_items|epics)$/.test(address.rest[0] ?? '') && `${address.path}#${address.rest.at(-1)}`;
  const [, path, sigil, iid] = /^(?:([\w./-]*)([#&]))?(\d+)$/.exec(ofLink || reference.trim()) ?? [];
  if (iid === undefined)
    throw new ActionError(
      'input',
      `${quote(reference)} names no work item. Write group/project#12 or group&5, or give its URL.`,
    );
  const full_path = path || (await fullPathOf(call, kind.root, input.full_path as string));
  if (sigil === '&' && !path && (await rootOf(call, kind, full_path)) === 'project')
    throw new ActionError('input', `${reference} does not say which group's epic it is. Write it as group&${iid}.`);
  const found = sigil === '&' ? EPIC : WORK_ITEM;
  // An older epic has an id of its own, which would name some other work item.
  if (found === EPIC && (await supportedKind(call, EPIC)) !== EPIC)
    throw new ActionError(
      'input',
      `Before GitLab ${EPIC.needs.version}, the epic ${reference} is no work item. group.epic_issue_assign puts an issue in it.`,
    );
  return storedItem(call, found, { full_path, [found.iid]: iid });
}

/** Another work item. The action gets its id. */
export function itemReference(kind: ItemKind): Param<string, false> {
  return text('Number, group/project#12, group&5 or URL')
    .takingId()
    .resolving(async (reference, context) => String((await itemAt(kind, reference, context)).id));
}
