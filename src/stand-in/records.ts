/** Issues, merge requests, notes, reviews and commits, as the stand-in keeps them. */
import type { Json } from './json.js';

export type StoredRow = Json & { id: number };
export type UserRef = { id: number; username: string };

export type IssuableKind = 'issues' | 'mergeRequests';
export type IssuableRecord = StoredRow & {
  iid: number;
  project_id: number;
  title: string;
  description: string | null;
  state: string;
  labels: string[];
  author: UserRef;
  assignees?: UserRef[];
  reviewers?: UserRef[];
  milestone_id?: number | null;
  created_at: string;
  updated_at?: string;
};

export type DiffRefsRecord = { base_sha: string; start_sha: string; head_sha: string };
export type MergeRequestRecord = IssuableRecord & {
  source_branch: string;
  target_branch: string;
  sha: string;
  diff_refs?: DiffRefsRecord | null;
};

export type NoteRecord = StoredRow & { body: string; author?: UserRef; created_at?: string; discussion_id?: string };
export type ThreadRecord = { id: string; notes: NoteRecord[] };
/** Notes are newest first. The numbers are iids in the same project. */
export type IssueTies = {
  notes: NoteRecord[];
  links: Record<number, string>;
  mentionedBy: number[];
  closedBy: number[];
};

export interface DiffRecord {
  new_path: string;
  old_path?: string;
  /** The whole file, each line behind `+`, `-` or a space. */
  lines: string[];
  /** Without these, a file is new if all its lines are added, and deleted if all are removed. */
  added?: boolean;
  deleted?: boolean;
  generated_file?: boolean;
  collapsed?: boolean;
  too_large?: boolean;
}

export type Draft = {
  id: number;
  author_id: number;
  note: string;
  position?: Json;
  discussion_id?: string;
  resolve_discussion?: boolean;
};
export type VersionRecord = DiffRefsRecord & { created_at: string; files: DiffRecord[] };

export interface Review {
  files: DiffRecord[];
  pushed_at: string;
  discussions: ThreadRecord[];
  drafts: Draft[];
  approvers: number[];
  rule?: { name: string; required: number; eligible: number[] };
  /** By user id: `reviewed` or `requested_changes`. */
  verdicts?: Record<number, string>;
  /** Newest first. */
  versions?: VersionRecord[];
}

export type BlobRecord = { bytes: Buffer; executable?: boolean };
export type FileTree = ReadonlyMap<string, BlobRecord>;

/** Parents, branches and tags know a commit by its `name`, from which its SHA is made unless one is given. */
export interface CommitRecord {
  name: string;
  title: string;
  parents: string[];
  body?: string;
  sha?: string;
  author?: { name: string; email: string };
  date?: string;
  files?: FileTree;
}
