// Which items of a batch must wait for which.
import type { CheckedCall } from '../../core/action/index.js';

/** Parameters that name the object that a call acts on. The first that a call has counts. */
const OBJECTS =
  'child_iid child_id work_item_iid epic_iid issue_iid merge_request_iid branch branch_name tag_name pipeline_id job_id slug key milestone_iid label_id'.split(
    ' ',
  );

const PARTS = ['discussion_id', 'note_id'];

/** Parameters that name a branch or tag that a call only starts from. */
const SOURCES = ['ref', 'start_branch', 'source_branch', 'target_branch'];

type Use = 'read' | 'write' | 'read a thread' | 'write a thread';

/** The uses of one object that need no order among them. A thread is also an object of its own. */
const GOES_BESIDE: Record<Use, Use[]> = {
  read: ['read', 'read a thread'],
  write: [],
  'read a thread': ['read', 'read a thread', 'write a thread'],
  'write a thread': ['read a thread', 'write a thread'],
};

/** For each item, the indexes of the earlier ones that must end first. */
export function prerequisitesOf(items: readonly CheckedCall[]): number[][] {
  const places = items.map(({ input }) =>
    String(
      input.project_id ?? input.project_path ?? input.group_id ?? input.child_project_path ?? input.full_path,
    ).toLowerCase(),
  );
  // An id and a path may be the same project.
  const canTellPlaces = new Set(places.map((place) => /^\d+$/.test(place))).size === 1;
  // For each object: its last write, if any, and the uses since.
  const histories = new Map<string, { index: number; use: Use }[]>();

  return items.map((item, index) =>
    [...usesOf(item)].flatMap(([object, use]) => {
      const key = `${canTellPlaces ? places[index] : ''} ${object}`;
      const history = histories.get(key) ?? [];
      histories.set(key, [...(use === 'write' ? [] : history), { index, use }]);
      return history.filter((earlier) => !GOES_BESIDE[use].includes(earlier.use)).map((earlier) => earlier.index);
    }),
  );
}

function usesOf(item: CheckedCall): Map<string, Use> {
  const { action, input } = item;
  const sources = SOURCES.flatMap((name) => (typeof input[name] === 'string' ? `ref=${input[name]}` : []));
  const uses = new Map<string, Use>(sources.map((source) => [source, 'read']));
  const object = objectOf(item);
  if (object === undefined) return uses;
  const use = action.kind === 'read' ? 'read' : 'write';
  if (typeof input.discussion_id !== 'string') return uses.set(object, use);
  return uses.set(object, `${use} a thread`).set(`${object} ${input.discussion_id}`, use);
}

/** Of two items on different threads or comments of one object, neither fails with the other. */
export function areOnDifferentParts(one: CheckedCall, other: CheckedCall): boolean {
  const part = PARTS.find((name) => one.input[name] !== undefined && other.input[name] !== undefined);
  return part !== undefined && one.input[part] !== other.input[part];
}

/** A create makes an object of its own, which no other item can name. */
function objectOf({ action, input }: CheckedCall): string | undefined {
  const inRoute = action.rest?.route.match(/(?<=:)\w+/g)?.filter((name) => !/^(project|group)_id$/.test(name)) ?? [];
  const name = [...OBJECTS, ...inRoute].find((each) => input[each] !== undefined);
  if (name) return `${/branch|tag/.test(name) ? 'ref' : name}=${String(input[name])}`;
  return /create|add/.test(action.id) ? undefined : 'the place itself';
}
