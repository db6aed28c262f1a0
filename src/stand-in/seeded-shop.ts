/** The project platform/shop: a team's last weeks, to try an inbox, a dashboard, release notes and insights on. */
import type { Json } from './json.js';
import type { JobRecord, PipelineRecord } from './ci-records.js';
import { dayAt, daysAgo } from './days.js';
import { shaOf as sha } from './git.js';
import type { CommitRecord, IssuableRecord, IssueTies, MergeRequestRecord, NoteRecord, UserRef } from './records.js';

export const ID = 30;
const PATH = 'platform/shop';

const demo = { id: 1, username: 'demo' };
const reviewer = { id: 2, username: 'reviewer' };

function issuable(id: number, iid: number, title: string, idleDays: number): IssuableRecord {
  const times = { created_at: daysAgo(idleDays + 2), updated_at: daysAgo(idleDays) };
  const people = { author: reviewer, assignees: [] };
  return { id, iid, project_id: ID, title, description: '', state: 'opened', labels: [], ...people, ...times };
}

function mergeRequest(
  iid: number,
  title: string,
  source_branch: string,
  idleDays: number,
  more: Json,
): MergeRequestRecord {
  const branches = { source_project_id: ID, source_branch, target_branch: 'main', sha: sha(source_branch) };
  const people = { author: demo, reviewers: [reviewer] };
  return { ...issuable(3000 + iid, iid, title, idleDays), ...branches, ...people, draft: false, ...more };
}

const merged = (label: string, commit: string): Json => ({
  state: 'merged',
  detailed_merge_status: 'not_open',
  labels: [label],
  merge_commit_sha: sha(commit),
});

const open = (detailed_merge_status: string, id?: number, status = 'success'): Json => ({
  detailed_merge_status,
  has_conflicts: detailed_merge_status === 'conflict',
  head_pipeline: id ? { id, project_id: ID, status, updated_at: daysAgo(1) } : null,
});

const mergeRequests = (): MergeRequestRecord[] => [
  mergeRequest(1, 'Add gift cards', 'gift-cards', 12, merged('feature', 'merge-1')),
  mergeRequest(2, 'Round tax per line, not per order', 'tax-rounding', 8, merged('bug', 'main')),
  mergeRequest(3, 'Keep the cart after sign-in', 'keep-cart', 1, open('ci_must_pass', 52007, 'failed')),
  mergeRequest(4, 'Show delivery dates at checkout', 'delivery-dates', 3, {
    ...open('not_approved', 52008),
    author: reviewer,
    reviewers: [demo],
  }),
  mergeRequest(5, 'Move prices to integer cents', 'cents', 16, open('conflict')),
];

const issue = (iid: number, title: string, more: Json): IssuableRecord => ({
  ...issuable(3100 + iid, iid, title, 1),
  issue_type: 'issue',
  confidential: false,
  due_date: null,
  ...more,
});

const issues = (): IssuableRecord[] => [
  issue(1, 'The cart is empty after signing in', {
    description:
      'Add an item as a guest, then sign in: the cart is empty.\n\n![cart](/uploads/5f2b8c1d9e7a4036b1c2d3e4f5a6b7c8/cart.png)',
    labels: ['bug'],
    assignees: [demo],
    due_date: dayAt(-2),
  }),
  issue(2, 'Launch guest checkout', { labels: ['feature'], assignees: [demo], due_date: dayAt(3) }),
];

const QUESTION = '@demo can this go out before the launch?';

const note = (id: number, author: UserRef, body: string, days: number, system = false): NoteRecord => ({
  ...{ id, author, body, system },
  created_at: daysAgo(days),
});

const issueTies = (): Record<number, IssueTies> => ({
  1: {
    notes: [
      note(3203, reviewer, QUESTION, 1),
      note(3202, demo, 'mentioned in merge request !3', 2, true),
      note(3201, demo, 'Signing in starts a new session, and the cart is kept by session id.', 2),
    ],
    links: { 2: 'blocks' },
    mentionedBy: [3],
    closedBy: [3],
  },
  2: { notes: [], links: { 1: 'is_blocked_by' }, mentionedBy: [], closedBy: [] },
});

const history = (): CommitRecord[] => [
  { name: 'main', title: "Merge branch 'tax-rounding' into 'main'", parents: ['readme', 'tax-rounding'] },
  { name: 'tax-rounding', title: 'Round tax per line', parents: ['merge-1'] },
  { name: 'readme', title: 'Correct the port in the README', parents: ['merge-1'] },
  { name: 'merge-1', title: "Merge branch 'gift-cards' into 'main'", parents: ['v2.3.0', 'gift-cards'] },
  { name: 'gift-cards', title: 'Add gift cards', parents: ['v2.3.0'] },
  { name: 'v2.3.0', title: 'Release 2.3.0', parents: [] },
];

/** The same commit of main runs each night, and one test fails now and then. */
const pipelines = (): PipelineRecord[] => [
  ...['success', 'failed', 'success', 'success', 'failed', 'success'].map((status, index) => ({
    id: 52001 + index,
    ref: 'main',
    statuses: [status],
    source: 'schedule',
  })),
  { id: 52007, ref: 'keep-cart', statuses: ['failed'] },
  { id: 52008, ref: 'delivery-dates', statuses: ['success'] },
];

function jobsOf({ id, statuses: [status = ''] }: PipelineRecord): JobRecord[] {
  const tests = [{ status, classname: 'checkout', name: 'pays by card' }];
  const log = status === 'failed' ? '$ npm run e2e\nError: checkout > pays by card: timed out after 5000 ms\n' : '';
  return [
    { id: id * 10, name: 'build', stage: 'build', pipeline_id: id, statuses: ['success'] },
    { id: id * 10 + 1, name: 'e2e', stage: 'test', pipeline_id: id, statuses: [status], tests, log },
  ];
}

interface ShopContents {
  description: string;
  branches: string[];
  tags: { name: string; message: string }[];
  history: CommitRecord[];
  issues: IssuableRecord[];
  issueTies: Record<number, IssueTies>;
  mergeRequests: MergeRequestRecord[];
  pipelines: PipelineRecord[];
  jobs: JobRecord[];
}

export const contents = (): ShopContents => ({
  description: 'The web shop',
  branches: ['cents', 'delivery-dates', 'keep-cart', 'main'],
  tags: [{ name: 'v2.3.0', message: '' }],
  history: history(),
  issues: issues(),
  issueTies: issueTies(),
  mergeRequests: mergeRequests(),
  pipelines: pipelines(),
  jobs: pipelines().flatMap(jobsOf),
});

export const todos = (): Json[] => [
  {
    id: 3301,
    action_name: 'directly_addressed',
    state: 'pending',
    project: { id: ID, path_with_namespace: PATH },
    author: reviewer,
    target_type: 'Issue',
    target: { ...issues()[0], references: { full: `${PATH}#1` } },
    body: QUESTION,
    created_at: daysAgo(1),
  },
];

export function events(): Json[] {
  const event = (days: number, action_name: string, more: Json): Json => ({
    ...{ project_id: ID, author_id: demo.id, action_name, created_at: daysAgo(days) },
    ...more,
  });
  return [
    event(1, 'pushed to', { push_data: { ref: 'keep-cart', ref_type: 'branch', commit_to: sha('keep-cart') } }),
    event(2, 'opened', { target_type: 'MergeRequest', target_iid: 3, target_title: 'Keep the cart after sign-in' }),
    event(2, 'commented on', {
      target_type: 'Note',
      target_iid: 3201,
      target_title: 'The cart is empty after signing in',
      note: { noteable_type: 'Issue', noteable_iid: 1 },
    }),
  ];
}
