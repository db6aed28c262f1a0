/** What the stand-in remembers, and what it holds at the start. Routes dress these records as GitLab's objects. */
import type { Json } from './json.js';
import type { JobRecord, PipelineRecord, PlannedJob, RunRecord } from './ci-records.js';
import type { RepositoryRecord } from './git.js';
import type { FileTree, IssuableRecord, IssueTies, MergeRequestRecord, Review } from './records.js';
import * as failedPipeline from './failed-pipeline.js';
import * as seededReview from './seeded-review.js';
import * as seededShop from './seeded-shop.js';

export const tokens = {
  api: 'glpat-stand-in-demo-api-0001',
  /** The user `reviewer`, with scope `api`. */
  otherUser: 'glpat-stand-in-reviewer-0002',
  /** The user `demo`, with scope `read_api`. */
  readOnly: 'glpat-stand-in-demo-read-0003',
};

export const SEEDED_AT = '2026-03-02T09:15:00.000Z';

export type UserRecord = { id: number; username: string; name: string; profile?: Json; status?: Json };
/** `application` is the uid of the OAuth application that it was given to. A personal token has none. */
export type Grant = { user_id: number; scopes: string[]; application?: string };
/** Time does not pass for a token: it has expired once `expires_in` is set to 0. */
export type Token = Grant & { id: number; token: string; refresh_token?: string; expires_in?: number };
/** One with a secret is confidential. */
export type Application = { uid: string; secret?: string; redirect_uri: string; scopes: string[] };
export type Namespace = { id: number; path: string; kind: 'user' | 'group'; parent_id: number | null; settings?: Json };
export type LinkRecord = { id: number; name: string; url: string; link_type: string; direct_asset_path?: string };
export type ReleaseRecord = {
  tag_name: string;
  name: string;
  description: string | null;
  created_at: string;
  released_at?: string;
  milestones?: { title: string }[];
  links: LinkRecord[];
};
export type UploadRecord = { id: number; filename: string; size: number; sha256: string };
/** `file` is where its bytes are on disk; an empty file has none. */
export type PackageFileRecord = UploadRecord & { file?: string; created_at: string };
export type PackageRecord = { id: number; name: string; version: string; status: string; files: PackageFileRecord[] };

export interface ProjectRecord extends RepositoryRecord {
  id: number;
  name: string;
  path: string;
  namespace_id: number;
  description: string | null;
  visibility: string;
  /** Its other attributes, under GitLab's names. */
  settings: Json;
  releases: ReleaseRecord[];
  uploads: UploadRecord[];
  packages: PackageRecord[];
  issues: IssuableRecord[];
  mergeRequests: MergeRequestRecord[];
  /** By the merge request's iid. */
  reviews: Record<number, Review>;
  /** By the issue's iid. */
  issueTies: Record<number, IssueTies>;
  /** The jobs that a commit's files lead to. Without it, a push starts no pipeline. */
  ci?: (files: FileTree, ref: string) => PlannedJob[];
  pipelines: PipelineRecord[];
  jobs: JobRecord[];
}

export interface State {
  users: UserRecord[];
  tokens: Token[];
  oauth: {
    applications: Application[];
    codes: Map<string, Grant & { challenge: string; redirect_uri: string }>;
    /** By device code. The answer is the id of the user who approved. */
    devices: Map<string, { application: string; scopes: string[]; user_code: string; answer?: number | 'denied' }>;
    /** Who is signed in in the browser. */
    user_id: number;
  };
  namespaces: Namespace[];
  projects: ProjectRecord[];
  todos: Json[];
  /** Newest first. */
  events: Json[];
  settings: {
    /** What `/version` reports. */
    edition: { version: string; enterprise: boolean };
    /** A `queued` transfer lands, and a `failed` one leaves its to-do, at the `transferReads`-th read of the object. */
    transfer: 'immediate' | 'queued' | 'failed';
    transferReads: number;
    maxAttachmentBytes: number;
    maxPackageFileBytes: number;
    duplicatePackageFiles: boolean;
  };
  transfers: Map<ProjectRecord | Namespace, { readsLeft: number; settle: () => void }>;
  /** By the record that they belong to, and then by name: labels, members and so on. See `rowsOf`. */
  lists: Map<object, Record<string, unknown[]>>;
  running: Set<RunRecord>;
  /** A test sets it to stop the clock of timed pipelines. */
  heldTime: number | undefined;
  lastId: number;
}

export function emptyProject(id: number, path: string, namespace_id: number): ProjectRecord {
  const about = { id, name: path, path, namespace_id, description: null, visibility: 'private' };
  const repository = {
    default_branch: 'main',
    branches: [],
    heads: new Map<string, string>(),
    tags: [],
    history: [],
    releases: [],
  };
  return {
    ...about,
    ...repository,
    settings: {},
    uploads: [],
    packages: [],
    issues: [],
    mergeRequests: [],
    reviews: {},
    issueTies: {},
    pipelines: [],
    jobs: [],
  };
}

const features = Array.from({ length: 41 }, (_, i) => `feature/task-${String(i + 1).padStart(2, '0')}`);

const demoApp = (): ProjectRecord => ({
  ...emptyProject(1, 'app', 10),
  description: 'A project to try things on',
  branches: ['develop', 'feature/login', ...features, 'main', 'release/1.0'],
  // v1.0.0 has a release; v1.1.0 is free for one.
  tags: ['v1.0.0', 'v1.1.0'].map((name) => ({ name, message: '' })),
  releases: [{ tag_name: 'v1.0.0', name: 'Version 1.0', description: null, created_at: SEEDED_AT, links: [] }],
  pipelines: [
    { id: 41557, ref: 'main', statuses: ['pending', 'running', 'success'] },
    { id: 41558, ref: 'develop', statuses: ['running'] },
    { id: 41559, ref: 'feature/login', statuses: ['failed'] },
    ...failedPipeline.pipelines(),
  ],
  jobs: [
    { id: 9001, name: 'build', stage: 'build', pipeline_id: 41557, statuses: ['pending', 'running', 'success'] },
    { id: 9002, name: 'soak', stage: 'test', pipeline_id: 41558, statuses: ['running'] },
    { id: 9003, name: 'unit', stage: 'test', pipeline_id: 41559, statuses: ['failed'], log: failedPipeline.unitLog },
    { id: 9004, name: 'deploy', stage: 'deploy', pipeline_id: 41557, statuses: ['manual'] },
    ...failedPipeline.jobs(),
  ],
});

const cli = (): ProjectRecord => ({
  ...emptyProject(2, 'cli', 21),
  branches: ['main', 'retry'],
  mergeRequests: [seededReview.mergeRequest()],
  reviews: { 1: seededReview.review() },
});

export const seed = (): State => ({
  users: [
    { id: 1, username: 'demo', name: 'Demo User' },
    { id: 2, username: 'reviewer', name: 'Demo Reviewer' },
  ],
  tokens: [
    { id: 1, token: tokens.api, user_id: 1, scopes: ['api'] },
    { id: 2, token: tokens.otherUser, user_id: 2, scopes: ['api'] },
    { id: 3, token: tokens.readOnly, user_id: 1, scopes: ['read_api'] },
  ],
  oauth: {
    applications: [
      { uid: 'stand-in-app', redirect_uri: 'http://127.0.0.1/callback', scopes: ['api', 'read_api'] },
      {
        uid: 'stand-in-server',
        secret: 'gloas-stand-in-secret',
        redirect_uri: 'http://127.0.0.1/oauth/callback',
        scopes: ['api', 'read_api'],
      },
    ],
    codes: new Map(),
    devices: new Map(),
    user_id: 1,
  },
  namespaces: [
    { id: 10, path: 'demo', kind: 'user', parent_id: null },
    { id: 11, path: 'reviewer', kind: 'user', parent_id: null },
    { id: 20, path: 'platform', kind: 'group', parent_id: null },
    { id: 21, path: 'tools', kind: 'group', parent_id: 20 },
    { id: 22, path: 'archive', kind: 'group', parent_id: null },
  ],
  projects: [demoApp(), cli(), { ...emptyProject(seededShop.ID, 'shop', 20), ...seededShop.contents() }],
  todos: seededShop.todos(),
  events: seededShop.events(),
  settings: {
    edition: { version: '19.4.0', enterprise: true },
    transfer: 'immediate',
    transferReads: 2,
    maxAttachmentBytes: 100 * 2 ** 20,
    maxPackageFileBytes: 5 * 2 ** 30,
    duplicatePackageFiles: true,
  },
  transfers: new Map(),
  lists: new Map(),
  running: new Set(),
  heldTime: undefined,
  lastId: 100,
});
