import { fields, type View } from '../../core/action/index.js';
import type { User } from './user.js';

/** Where on a diff a note is. A draft that is on no line has one too, with every field null. */
export interface NotePosition {
  head_sha?: string | null;
  new_path?: string | null;
  old_line?: number | null;
  new_line?: number | null;
}

/** A change that a note on a diff proposes. */
export interface Suggestion {
  id: number;
  from_line?: number;
  appliable?: boolean;
  applied?: boolean;
}

export interface Note {
  id: number;
  body?: string;
  author?: User;
  created_at?: string;
  system?: boolean;
  resolvable?: boolean;
  resolved?: boolean;
  position?: NotePosition | null;
  suggestions?: Suggestion[];
}

/** @route GET /projects/:id/merge_requests/:iid/discussions */
export interface Thread {
  id: string;
  notes?: Note[];
}

/** @route GET /projects/:id/merge_requests/:iid/draft_notes */
export interface DraftNote {
  id: number;
  note?: string;
  discussion_id?: string | null;
  position?: NotePosition | null;
}

const placeView = fields('position.new_path position.old_line position.new_line');

export const noteView = [...fields('id author.username created_at system resolved body'), ...placeView];

/** What a write shows: not the text that the caller has just sent. */
export const writtenNoteView = [...fields('id author.username created_at internal resolved'), ...placeView];

export const writtenDraftView: View<DraftNote> = ['id', 'discussion_id', 'resolve_discussion', ...placeView];
