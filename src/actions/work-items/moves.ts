// Giving a work item another place or another type.
import { ActionError, type Call, fields, graphql, graphqlGet, inNamespace, listed } from '../../core/action/index.js';
import { changedItemView, flatItem, type WorkItem } from '../entities/work-item.js';
import { confirmWiderAudience } from '../params/audience.js';
import { isWider } from '../params/exposure.js';
import { ifReadable } from '../params/lookups.js';
import { typeParams } from './items.js';
import { inItem, itemValues, named, storedItem, WORK_ITEM } from './kinds.js';
import { type ItemType, rootOf, typeNamed } from './names.js';

/** The fields that GitLab erases when the new type lacks their widget. */
const FIELDS_OF: Readonly<Record<string, readonly (keyof WorkItem)[]>> = {
  ASSIGNEES: ['assignees'],
  COLOR: ['color'],
  DESCRIPTION: ['description'],
  HEALTH_STATUS: ['health_status'],
  ITERATION: ['iteration'],
  LABELS: ['labels'],
  MILESTONE: ['milestone'],
  START_AND_DUE_DATE: ['start_date', 'due_date'],
  STATUS: ['status'],
  WEIGHT: ['weight'],
};

/** The same for widgets whose values are not read. */
const UNREAD = ['CRM_CONTACTS', 'CUSTOM_FIELDS', 'PROGRESS', 'TIME_TRACKING'];

function lostIn(item: WorkItem, from: ItemType, to: ItemType): string[] {
  const widgetsOf = (type: ItemType): string[] => type.widget_definitions?.map((each) => each.type ?? '') ?? [];
  const isSet = (field: keyof WorkItem): boolean => [item[field] ?? []].flat().some((value) => value !== '');
  return widgetsOf(from)
    .filter((widget) => !widgetsOf(to).includes(widget))
    .flatMap((widget) =>
      UNREAD.includes(widget) ? `${widget.toLowerCase()} (if any)` : (FIELDS_OF[widget]?.filter(isSet) ?? []),
    );
}

async function confirmAudience(call: Call, from: string, to: string): Promise<void> {
  const what = 'the work item and its comments';
  if ((await rootOf(call, WORK_ITEM, from)) === 'project' && (await rootOf(call, WORK_ITEM, to)) === 'project')
    return confirmWiderAudience(call, what, 'issues_access_level', from, to);
  const view = fields<{ visibility?: string | null }>('visibility');
  const visibilityOf = async (path: string): Promise<string | null | undefined> =>
    (await graphqlGet(call, 'namespace(fullPath: $path)', { path }, view)).visibility;
  const [before, after] = [(await visibilityOf(from)) ?? 'private', (await visibilityOf(to)) ?? 'public'];
  if (isWider(after, before)) await call.confirm(`take ${what} from where it is ${before} to the ${after} ${to}`);
}

export const moveActions = [
  graphql({
    ...named(WORK_ITEM, 'move', 'transfer epic', 'move'),
    needs: { version: '18.2', instead: 'issue.move moves an issue.' },
    kind: 'write',
    description:
      'Move a work item to another project, or an epic to another group. It gets a new number, and the original is closed.',
    mutation: 'workItemBulkMove',
    params: { ...inItem(WORK_ITEM), to_full_path: inNamespace.full_path.sentAs('target_full_path') },
    confirms: true,
    async prepare(input, call) {
      const { gid, reference, moved_to_work_item_url: movedTo } = await storedItem(call, WORK_ITEM, input);
      if (movedTo) throw new ActionError('input', `${reference} has been moved already, to ${movedTo}.`);
      await confirmAudience(call, input.full_path, input.to_full_path);
      return { ids: [gid], source_full_path: input.full_path };
    },
    show: fields<{ moved_work_item_count?: number | null }>('moved_work_item_count'),
    async reshape({ moved_work_item_count }, input, call) {
      // GitLab skips what it cannot move, and reports no error.
      if (!moved_work_item_count)
        throw new ActionError(
          'failed',
          'GitLab did not move it, and gave no reason. It moves only between two projects or two groups, needs the Planner role in both, and moves a task only with its issue.',
        );
      const values = await itemValues(call, WORK_ITEM, input);
      const view = fields<{ web_url?: string | null }>('web_url:moved_to_work_item_url');
      const moved = await ifReadable(call, () => graphqlGet(call, WORK_ITEM.field, values, view));
      return { status: 'success', message: `Moved to ${input.to_full_path}.`, ...moved };
    },
  }),
  graphql({
    ...named(WORK_ITEM, 'convert', 'change type turn into promote', 'update'),
    kind: 'write',
    description: 'Convert a work item to another type, such as a task to an issue.',
    mutation: 'workItemConvert.workItem',
    params: { ...inItem(WORK_ITEM), ...typeParams },
    exactlyOne: [Object.keys(typeParams)],
    confirms: true,
    async prepare(input, call) {
      const item = await storedItem(call, WORK_ITEM, input);
      const to = await typeNamed(call, WORK_ITEM, input.full_path, input.type ?? input.work_item_type_id!);
      const lost = lostIn(item, await typeNamed(call, WORK_ITEM, input.full_path, item.type), to);
      if (lost.length > 0) await call.confirm(`erase its ${listed(lost, 15)}, which the type ${to.name} does not have`);
      return { id: item.gid, work_item_type_id: String(to.id) };
    },
    show: changedItemView,
    reshape: flatItem,
  }),
];
