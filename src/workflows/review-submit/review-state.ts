// What GitLab holds of a review. It is always read, never remembered, so a second run finds the work of the first.
import {
  type Call,
  fillPath,
  hasStatus,
  type JsonObject,
  listed,
  objectsIn,
  rowsIn,
  textAt,
  valueAt,
} from '../../core/action/index.js';
import { readThreads } from '../../actions/families/discussions.js';
import { mergeRequest } from '../../actions/families/parents.js';
import { type Item, keyOf } from './items.js';

export interface ReviewState {
  /** The first note of each thread that the user started, with its thread's id as `discussion_id`. */
  readonly notes: JsonObject[];
  readonly drafts: JsonObject[];
}

export async function readReviewState(call: Call, input: JsonObject, user: Promise<JsonObject>): Promise<ReviewState> {
  const [{ id }, threads, drafts] = await Promise.all([user, readThreads(call, input), readDrafts(call, input)]);
  const notes = threads.map((thread): JsonObject => ({ ...objectsIn(thread.notes)[0], discussion_id: thread.id }));
  return { notes: notes.filter((note) => valueAt(note, 'author.id') === id && note.system !== true), drafts };
}

export async function readDrafts(call: Call, input: JsonObject): Promise<JsonObject[]> {
  return objectsIn(
    rowsIn(await call.gitlab.request({ method: 'GET', path: fillPath(`${mergeRequest.path}/draft_notes`, input) })),
  );
}

/** Tells the notes and drafts of this review from the user's others. */
export class Matcher {
  private constructor(
    private readonly head: string,
    /** The user's notes about an earlier head. The same words may well be said again. */
    private readonly earlier: ReadonlySet<unknown>,
  ) {}

  static async of(
    call: Call,
    input: JsonObject,
    head: string,
    items: Item[],
    { notes }: ReviewState,
  ): Promise<Matcher> {
    const summary = items.find((item) => !item.position);
    const pushedAt = notes.some((note) => keyOfNote(note) === summary?.key) ? await lastPush(call, input) : NaN;
    const isEarlier = (note: JsonObject): boolean => {
      const sha = textAt(note, 'position.head_sha');
      return sha ? sha !== head : Date.parse(textAt(note, 'created_at') ?? '') < pushedAt;
    };
    return new Matcher(head, new Set(notes.filter(isEarlier).map((note) => note.id)));
  }

  /** The notes of this head, by the key of the item that each would be. */
  published({ notes }: ReviewState): Map<string, JsonObject> {
    return new Map(notes.filter((note) => !this.earlier.has(note.id)).map((note) => [keyOfNote(note), note]));
  }

  /** The ids of the drafts, likewise. A reply is never one of ours. */
  drafted(drafts: JsonObject[]): Map<string, number> {
    const own = drafts.filter(
      (draft) => !draft.discussion_id && (textAt(draft, 'position.head_sha') ?? this.head) === this.head,
    );
    return new Map(own.map((draft) => [keyOf(textAt(draft, 'note') ?? '', draft.position), Number(draft.id)]));
  }

  describe(items: Item[], state: ReviewState): string[] {
    const [published, drafted] = [this.published(state), this.drafted(state.drafts)];
    const open = items.filter(({ key }) => !published.has(key));
    const groups = {
      Published: items.filter(({ key }) => published.has(key)).map(({ label }) => label),
      'Drafts, which only you see': open.flatMap(({ key, label }) =>
        drafted.has(key) ? `${label} (draft ${drafted.get(key)})` : [],
      ),
      'Not written': open.filter(({ key }) => !drafted.has(key)).map(({ label }) => label),
    };
    return Object.entries(groups).map(([name, labels]) => `${name}: ${listed(labels, items.length) || 'none'}.`);
  }
}

function keyOfNote(note: JsonObject): string {
  return keyOf(textAt(note, 'body') ?? '', note.position);
}

/** `NaN` where GitLab does not say; no note is earlier than that. */
async function lastPush(call: Call, input: JsonObject): Promise<number> {
  try {
    const path = fillPath(`${mergeRequest.path}/versions`, input);
    const { body } = await call.gitlab.request({ method: 'GET', path, query: { per_page: 1 } });
    return Date.parse(textAt(body, '0.created_at') ?? '');
  } catch (error) {
    if (hasStatus(error, 404)) return NaN;
    throw error;
  }
}
