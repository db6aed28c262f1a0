// What GitLab holds of a review. It is always read, never remembered, so a second run finds the work of the first.
import { type Call, fillPath, type JsonObject, listed, unlessMissing } from '../../core/action/index.js';
import { mergeRequest } from '../../actions/families/parents.js';
import type { DraftNote, Note } from '../../actions/entities/note.js';
import type { User } from '../../actions/entities/user.js';
import type { DiffVersion } from '../../actions/entities/merge-request.js';
import { readThreads } from '../../actions/mr_review/read-threads.js';
import { type Item, keyOf } from './items.js';

/** The note that starts a thread. */
export interface FirstNote extends Note {
  readonly discussion_id: string;
}

export interface ReviewState {
  /** Of the threads that the user started. */
  readonly notes: FirstNote[];
  readonly drafts: DraftNote[];
}

export async function readReviewState(call: Call, input: JsonObject, user: Promise<User>): Promise<ReviewState> {
  const [notes, drafts] = await Promise.all([readOwnNotes(call, input, user), readDrafts(call, input)]);
  return { notes, drafts };
}

export async function readOwnNotes(call: Call, input: JsonObject, user: Promise<User>): Promise<FirstNote[]> {
  const [{ id }, threads] = await Promise.all([user, readThreads(call, input)]);
  const notes = threads.flatMap(({ id, notes }) => (notes?.[0] ? { ...notes[0], discussion_id: id } : []));
  return notes.filter((note) => note.author?.id === id && note.system !== true);
}

export async function readDrafts(call: Call, input: JsonObject): Promise<DraftNote[]> {
  return call.gitlab.page<DraftNote>(fillPath(`${mergeRequest.path}/draft_notes`, input));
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
    const summary = items.find((item) => !item.draft.file);
    const pushedAt = notes.some((note) => keyOfNote(note) === summary?.key) ? await lastPush(call, input) : NaN;
    const isEarlier = (note: Note): boolean => {
      const sha = note.position?.head_sha;
      return sha ? sha !== head : Date.parse(note.created_at ?? '') < pushedAt;
    };
    return new Matcher(head, new Set(notes.filter(isEarlier).map((note) => note.id)));
  }

  /** The notes of this head, by the key of the item that each would be. */
  published({ notes }: Pick<ReviewState, 'notes'>): Map<string, FirstNote> {
    return new Map(notes.filter((note) => !this.earlier.has(note.id)).map((note) => [keyOfNote(note), note]));
  }

  /** The ids of this head's drafts, by the same key. A review writes no replies, so those are left out. */
  drafted(drafts: DraftNote[]): Map<string, number> {
    const own = drafts.filter((draft) => !draft.discussion_id && (draft.position?.head_sha ?? this.head) === this.head);
    return new Map(own.map((draft) => [keyOf(draft.note ?? '', draft.position), draft.id]));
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

function keyOfNote(note: Note): string {
  return keyOf(note.body ?? '', note.position);
}

/** When the head was pushed. `NaN` if GitLab does not say, so that no note counts as earlier. */
async function lastPush(call: Call, input: JsonObject): Promise<number> {
  const path = fillPath(`${mergeRequest.path}/versions`, input);
  const versions = await unlessMissing(call.gitlab.page<DiffVersion>(path, { per_page: 1 }));
  return Date.parse(versions?.[0]?.created_at ?? '');
}
