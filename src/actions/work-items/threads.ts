// An item's comments, which GitLab has in the notes widget as threads of one comment or more.
import {
  type Call,
  EnumValue,
  fields,
  GitLabError,
  graphqlAll,
  type JsonObject,
  objectId,
  under,
} from '../../core/action/index.js';
import { type ItemKind, itemValues, supportedKind, LEGACY_EPIC } from './kinds.js';

export interface ItemNote {
  gid?: string;
  id: number;
  body: string;
}

interface ItemThread {
  id: string | number;
  notes: ItemNote[];
}

/** GitLab charges six times for each field of a hundred threads, so there is room for few. */
const noteFields = 'id author.username created_at system internal body';
export const threadView = fields<ItemThread>(['id resolved', ...under('notes.nodes', noteFields)].join(' '));

export const note_id = objectId('Note').notSent();

export const threadsField = (kind: ItemKind): string =>
  `${kind.field}${kind === LEGACY_EPIC ? '' : '.widgets.WorkItemWidgetNotes'}.discussions`;

/** GitLab finds a comment or thread by its id alone, whatever item it is on. So it is looked for among this item's. */
export async function findInThreads<Found>(
  call: Call,
  kind: ItemKind,
  input: JsonObject,
  what: string,
  within: (thread: ItemThread) => Found | false | undefined,
): Promise<Found> {
  const here = await supportedKind(call, kind);
  const filter = here === LEGACY_EPIC ? undefined : new EnumValue('ALL_NOTES');
  const values = { ...(await itemValues(call, kind, input)), filter };
  for await (const thread of graphqlAll<ItemThread>(call, threadsField(here), values, [
    ...threadView,
    'notes.nodes.gid:id',
  ])) {
    const found = within(thread);
    if (found) return found;
  }
  throw new GitLabError('gitlab', `GitLab found no ${what} on number ${String(input[kind.iid])}.`, { status: 404 });
}

export function storedNote(call: Call, kind: ItemKind, input: JsonObject): Promise<ItemNote & JsonObject> {
  const id = input.note_id as string;
  return call.once(`note ${JSON.stringify([input.full_path, input[kind.iid], id])}`, () =>
    findInThreads(call, kind, input, `comment ${id}`, (thread) => {
      const note = thread.notes.find((each) => String(each.id) === id);
      return note && { ...note, discussion_id: thread.id };
    }),
  );
}
