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

/** For each item, the indexes of the earlier ones that must end first. */
export function prerequisitesOf(items: readonly CheckedCall[]): number[][] {
  const places = items.map(({ input }) =>
    String(
      input.project_id ?? input.project_path ?? input.group_id ?? input.child_project_path ?? input.full_path,
    ).toLowerCase(),
  );
  // An id and a path may be the same project.
  const canTellPlaces = new Set(places.map((place) => /^\d+$/.test(place))).size === 1;
  const lastWrite = new Map<string, number>();
  const readsSince = new Map<string, number[]>();

  return items.map((item, index) => {
    const keyOf = (object: string): string => `${canTellPlaces ? places[index] : ''} ${object}`;
    const own = objectOf(item);
    const written = item.action.kind === 'read' || own === undefined ? undefined : keyOf(own);
    const sources = SOURCES.flatMap((name) => (typeof item.input[name] === 'string' ? `ref=${item.input[name]}` : []));
    const used = [...(own === undefined ? [] : [own]), ...sources].map(keyOf);
    const earlier = [
      ...used.flatMap((key) => lastWrite.get(key) ?? []),
      ...((written && readsSince.get(written)) || []),
    ];

    for (const key of used) readsSince.set(key, key === written ? [] : [...(readsSince.get(key) ?? []), index]);
    if (written) lastWrite.set(written, index);
    return earlier;
  });
}

/** Two items on different threads or comments of one object keep their order, but neither depends on the other. */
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
