// Rows as a busy team has them.
import type { StandIn } from '../../src/stand-in/index.js';

const VERBS = ['Fix', 'Add', 'Remove', 'Speed up', 'Document'];
const TOPICS = [
  'retry logic in the uploader',
  'OAuth token refresh for mobile clients',
  'the flaky checkout test',
  'CSV export for invoices and credit notes',
];
const PEOPLE = ['mgarcia', 'tnguyen', 'renovate-bot', 'akowalski'];

export const me = { id: 1, username: 'demo' };
export const person = (n: number) => ({ id: 900 + (n % 4), username: PEOPLE[n % 4] });
export const title = (n: number) => `${VERBS[n % 5]} ${TOPICS[n % 4]}`;
export const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
export const times = <Row>(count: number, row: (n: number) => Row) => Array.from({ length: count }, (_, n) => row(n));
export const FORBIDDEN = { status: 403, json: { message: '403 Forbidden' } };

export const shop = (gitlab: StandIn) => gitlab.state.projects.find(({ path }) => path === 'shop') as any;

export const mergeRequest = (n: number, more: object = {}) => ({
  ...{ id: 88_000 + n, iid: 1400 + n, project_id: 30, source_project_id: 30, title: title(n), state: 'opened' },
  ...{ author: person(n), reviewers: [person(n + 1)], assignees: [], labels: [], source_branch: `topic-${n}` },
  ...{ created_at: daysAgo(n + 2), updated_at: daysAgo(n), detailed_merge_status: 'mergeable' },
  head_pipeline: { id: 7_100_000 + n, status: 'success', updated_at: daysAgo(n) },
  ...more,
});

/** Frames of a call that had `count` things to read. */
export const framesOf = (opening: string, count: number, noun: string) => [
  { progress: 1, message: opening },
  ...times(count + 1, (n) => ({ progress: 2 + n, total: 2 + count, message: `Read ${n} of ${count} ${noun}` })),
];
