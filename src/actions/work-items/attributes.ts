// What can be set on a work item. GitLab takes each attribute in a widget, and drops in silence what it does not allow.
import {
  ActionError,
  type Call,
  choice,
  date,
  flag,
  globalId,
  integer,
  type JsonObject,
  list,
  markdown,
  objectId,
  type Param,
  text,
} from '../../core/action/index.js';
import type { WorkItem } from '../entities/work-item.js';
import { usersFor } from '../params/lookups.js';
import { PREMIUM } from '../params/needs.js';
import type { ItemKind } from './kinds.js';
import { isSameName, itemReference, milestoneFor } from './names.js';

export const HEALTH = ['onTrack', 'needsAttention', 'atRisk'] as const;

export const itemId = objectId('WorkItem', 'An id, not a number (#)');
export const labelIds = list(objectId('Label')).repliedAs(null);

export const linkType = choice(['RELATED', 'BLOCKS', 'BLOCKED_BY'], 'Default RELATED').needing(PREMIUM, [
  'BLOCKS',
  'BLOCKED_BY',
]);

/** 0 clears it, as in REST. */
const clearable = (type: string): Param<string, false> =>
  objectId(type).encoded((id) => (id === '0' ? null : globalId(type, id)));

export const day = date('YYYY-MM-DD; "" clears').encoded((value) => value || null);

/** `on_track` is how REST and people spell it. */
const health = text(HEALTH.join(', ')).reading((value, _context, name) => {
  const found = HEALTH.find((each) => isSameName(each, value));
  if (found) return found;
  throw new ActionError('input', `${name} must be one of ${HEALTH.join(', ')}.`);
});

const shared = {
  description: markdown().keepingEmpty().sentAs('description_widget.description'),
  confidential: flag(),
  assignee_ids: list(objectId('User')).sentAs('assignees_widget.assignee_ids'),
  assignees: usersFor('assignee_ids', 'Usernames or me; replaces all'),
  milestone_id: clearable('Milestone').sentAs('milestone_widget.milestone_id'),
  parent_id: clearable('WorkItem').described('An id, not a number (#)').sentAs('hierarchy_widget.parent_id'),
  start_date: day.sentAs('start_and_due_date_widget.start_date'),
  due_date: day.sentAs('start_and_due_date_widget.due_date'),
  weight: integer(undefined, { minimum: 0 }).needing(PREMIUM).sentAs('weight_widget.weight'),
  health_status: health.needing({ tier: 'Ultimate' }).sentAs('health_status_widget.health_status'),
  color: text('Of an epic, such as #1068bf').needing(PREMIUM).sentAs('color_widget.color'),
  iteration_id: clearable('Iteration').needing(PREMIUM).sentAs('iteration_widget.iteration_id'),
  status: text('Such as To do, In progress or Done')
    .needing({ ...PREMIUM, version: '17.11' })
    .notSent(),
};

export function attributesOf(kind: ItemKind): typeof shared & Record<'milestone' | 'parent', Param<string, false>> {
  return {
    ...shared,
    milestone: milestoneFor(kind, 'milestone_id'),
    parent: itemReference(kind).standingFor('parent_id'),
  };
}

const CLEARS = {
  assignees: 'assignee_ids',
  milestone: 'milestone_id',
  parent: 'parent_id',
  iteration: 'iteration_id',
  weight: 'weight',
  health_status: 'health_status',
} as const;

export const clearParam = list(choice(Object.keys(CLEARS) as (keyof typeof CLEARS)[]), 'Attributes to unset').notSent();

/** One that the item lacks is left out: GitLab refuses a widget that its type or edition does not have. */
export function cleared(names: readonly (keyof typeof CLEARS)[], input: JsonObject, stored: WorkItem): JsonObject {
  const changes: JsonObject = {};
  for (const name of names) {
    if (input[CLEARS[name]] !== undefined) throw new ActionError('input', `${name} cannot be both set and cleared.`);
    if (stored[name] !== undefined) changes[CLEARS[name]] = name === 'assignees' ? [] : null;
  }
  return changes;
}

interface Asked {
  status?: string;
  label_ids?: string[];
  add_label_ids?: string[];
  remove_label_ids?: string[];
}

/** The other attributes are compared by GitLab's conventions, as for any write. */
export function warnOfDropped(asked: Asked, item: WorkItem, labelIds: readonly string[], call: Call): void {
  const { status, label_ids = [], add_label_ids = [], remove_label_ids = [] } = asked;
  const missing = [...label_ids, ...add_label_ids].filter(
    (id) => !labelIds.includes(id) && !remove_label_ids.includes(id),
  );
  const kept = remove_label_ids.filter((id) => labelIds.includes(id));
  const dropped = [
    missing.length > 0 && `the labels with the ids ${missing.join(', ')} were not added`,
    kept.length > 0 && `the labels with the ids ${kept.join(', ')} were not removed`,
    status !== undefined && !isSameName(status, item.status ?? '') && `the status is ${item.status ?? 'not set'}`,
  ].filter(Boolean);
  if (dropped.length > 0)
    call.note(
      `GitLab accepted the request, but did not apply all of it: ${dropped.join('; ')}. That needs the Planner role.`,
    );
}
