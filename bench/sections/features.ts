// The work that `scaling` times, and what each result must be.
import assert from 'node:assert/strict';
import type { Json } from '../../conformance/wire/messages.js';
import { valueAt } from '../../src/core/common/json.js';
import { mergeRequest } from '../../src/stand-in/seeded-review.js';
import type { Client, Result } from '../client.js';
import { type Sizes, TEAM, times } from '../inputs.js';
import { action } from '../servers.js';

export interface Bench {
  readonly client: Client;
  /** Holds the files of a release. */
  readonly folder: string;
  /** Counts the runs of this feature on this GitLab, from 1. */
  readonly round: number;
}

/** `{n}` in its name stands for its size. Its work gives how many things came back, which must be that size. */
export type Feature = [name: string, size: keyof Sizes, work: (n: number, bench: Bench) => Promise<unknown>];

const PROJECT = { project_id: '1' };
const REVIEWED = { merge_request_iid: TEAM.reviewed };
const NIGHTLY = { ref: 'nightly' };
const MAX_COMPLETIONS = 20;
const VIEWS = { extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } } };

const countIn = (value: unknown, pattern: RegExp): number => new Set(JSON.stringify(value).match(pattern)).size;

/**
 * Runs an action on the project, and asks for the further parts of its result until it has all that it came for.
 * `count` is a function of a part, or the path to a number or a list.
 */
function run(
  id: string,
  params: (n: number, bench: Bench) => Json,
  count: string | ((data: Json) => unknown),
  place: Json = PROJECT,
): Feature[2] {
  return async (n, bench) => {
    let total = 0;
    for (let part: Json | undefined = {}; part && total < n;) {
      const result = await bench.client.call(action(id, { ...place, ...params(n, bench), ...part }), {
        progress: true,
      });
      const counted = typeof count === 'string' ? valueAt(result.data, count) : count(result.data ?? {});
      total += Array.isArray(counted) ? counted.length : Number(counted);
      part = partAfter(result);
    }
    return total;
  };
}

function partAfter({ text, data }: Result): Json | undefined {
  const continue_at = /continue_at: "(.+?)"/.exec(text)?.[1];
  if (data?.next_cursor) return { cursor: data.next_cursor };
  return continue_at ? { continue_at } : undefined;
}

export async function find(words: number, { client }: Pick<Bench, 'client'>): Promise<number> {
  const query = times(words / 4, () => 'create a new branch').join(' ');
  assert.match((await client.call({ name: 'gitlab_find_action', arguments: { query } })).text, /branch\.create/);
  return words;
}

export async function oneByOne(calls: number, { client }: Bench): Promise<number> {
  let mine = 0;
  for (let made = 0; made < calls; made++)
    if ((await client.call(action('user.current', {}))).data?.username === 'demo') mine++;
  return mine;
}

/** Reads go first, since writes add to what they would count. */
export const FEATURES: Feature[] = [
  ['Find, {n} words', 'words', find],
  ['{n} calls, one by one', 'calls', oneByOne],
  ['max_rows, {n} issues', 'issues', run('issue.list', (n) => ({ max_rows: n, fields: ['iid'] }), 'issues')],
  ['count_by, {n} issues', 'issues', run('issue.list', () => ({ count_by: ['labels'] }), 'counted')],
  [
    'api.get, {n} issues',
    'issues',
    run('api.get', (n) => ({ path: '/projects/1/issues', max_rows: n, fields: ['iid'] }), 'items', {}),
  ],
  [
    'api.query, {n} work items',
    'queriedItems',
    run(
      'api.query',
      (n) => ({ query: `{ namespace(fullPath: "demo/app") { workItems(first: ${n}) { nodes { iid title } } } }` }),
      'data.namespace.workItems.nodes',
      {},
    ),
  ],
  [
    'issue.work_item_list, {n} items',
    'workItems',
    run('issue.work_item_list', (n) => ({ max_rows: n, fields: ['iid', 'title'] }), 'work_items', {
      full_path: 'demo/app',
    }),
  ],
  ['user.inbox, {n} to-dos', 'todos', run('user.inbox', () => ({}), 'mentions.count', {})],
  [
    'merge_request.dashboard, {n} open',
    'mergeRequests',
    run('merge_request.dashboard', (limit) => ({ limit }), 'merge_requests'),
  ],
  [
    'issue.context, {n} comments',
    'notes',
    run('issue.context', () => ({ issue_iid: TEAM.discussedIssue, max_tokens: 12_000 }), 'comments'),
  ],
  [
    'pipeline.insights, {n} pipelines',
    'pipelines',
    run('pipeline.insights', (last) => ({ ...NIGHTLY, last }), 'pipelines'),
  ],
  [
    'release.notes, {n} merge requests',
    'mergeRequests',
    run(
      'release.notes',
      () => ({}),
      ({ groups }) => countIn(groups, /"iid":\d+/g),
    ),
  ],
  ['merge_request.security, {n} findings', 'findings', run('merge_request.security', () => REVIEWED, 'added')],
  [
    'merge_request.conflicts, {n} files',
    'editedFiles',
    run('merge_request.conflicts', () => ({ merge_request_iid: TEAM.conflicting }), 'conflicts'),
  ],
  [
    'Unresolved threads, {n}',
    'notes',
    run('mr_review.discussion_list', () => ({ ...REVIEWED, unresolved: true, fields: ['id'] }), 'discussions'),
  ],
  [
    'merge_request.review_context, {n} files',
    'changedFiles',
    run(
      'merge_request.review_context',
      () => REVIEWED,
      (data) => countIn(data, /value39 = \d+;/g),
    ),
  ],
  [
    'pipeline.diagnose, {n} logs of 10,000 lines',
    'failedJobs',
    run(
      'pipeline.diagnose',
      () => ({ pipeline_id: TEAM.failedPipeline }),
      (data) => JSON.stringify(data).includes('unknown type name') && parseInt(String(data.summary)),
    ),
  ],
  [
    'An attachment as an image, {n} KiB',
    'imageKib',
    async (_n, { client }) => {
      const { content } = await client.request('tools/call', {
        ...action('project.upload_get', { ...PROJECT, url: TEAM.image }),
      });
      const image = (content as { type: string; data: string }[]).find(({ type }) => type === 'image');
      return Math.floor(Buffer.byteLength(image?.data ?? '', 'base64') / 1024);
    },
  ],
  [
    'gitlab_show, {n} jobs',
    'jobs',
    async (_n, { client }) => {
      const show = {
        name: 'gitlab_show',
        arguments: { view: 'pipeline', ...PROJECT, pipeline_id: TEAM.failedPipeline },
      };
      return countIn(
        await client.request('tools/call', show, { 'io.modelcontextprotocol/clientCapabilities': VIEWS }),
        /build-\d+/g,
      );
    },
  ],
  [
    'A resource, {n} jobs',
    'jobs',
    async (_n, { client }) =>
      countIn(
        await client.request('resources/read', { uri: `gitlab://project/1/pipeline/${TEAM.failedPipeline}/jobs` }),
        /build-\d+/g,
      ),
  ],
  [
    'A prompt, {n} merge requests',
    'mergeRequests',
    async (_n, { client }) =>
      countIn(
        await client.request('prompts/get', { name: 'generate_release_notes', arguments: { ...PROJECT, from: 'v1' } }),
        /part \d+/g,
      ),
  ],
  [
    'A completion, {n} branches',
    'branches',
    async (n, { client }) => {
      const ref = { type: 'ref/resource', uri: 'gitlab://project/{project_id}/branch/{branch}' };
      const asked = { ref, argument: { name: 'branch', value: 'topic' }, context: { arguments: PROJECT } };
      const { completion } = await client.request('completion/complete', asked);
      return countIn(completion, /topic-\d+/g) === Math.min(n, MAX_COMPLETIONS) && n;
    },
  ],
  [
    'Subscribing, {n} pipelines',
    'subscriptions',
    async (n, { client }) =>
      (await client.subscribeAndLeave(times(n, (at) => `gitlab://project/1/pipeline/${TEAM.firstNightly + at}`)))
        .length,
  ],

  [
    'batch.run, {n} updates',
    'batchItems',
    run(
      'batch.run',
      (n, { round }) => ({
        action: 'issue.update',
        params: { ...PROJECT, title: `Round ${round}` },
        each: times(n, (at) => ({ issue_iid: at + 1 })),
      }),
      'succeeded',
      {},
    ),
  ],
  [
    'Assignees by name, {n}',
    'people',
    run('issue.create', (n) => ({ title: 'Named', assignees: times(n, (at) => `person-${at}`) }), 'assignees'),
  ],
  [
    'Edits of a description, {n}',
    'textEdits',
    async (n, bench) => {
      const { round } = bench;
      const edits = times(n, (at) => ({
        old_text: `Task ${at}: round ${round - 1}.`,
        new_text: `Task ${at}: round ${round}.`,
      }));
      const params = { issue_iid: TEAM.editedIssue, edits, fields: ['description'] };
      return run(
        'issue.update',
        () => params,
        (data) => countIn(data, new RegExp(`Task \\d+: round ${round}\\.`, 'g')),
      )(n, bench);
    },
  ],
  [
    'repository.edit, {n} files',
    'editedFiles',
    run(
      'repository.edit',
      (n, { round }) => ({
        ...{ branch: 'base', commit_message: 'Raise the limit' },
        edits: times(n, (at) => ({
          file_path: `src/file-${at}.ts`,
          old_text: `limit = ${round - 1};`,
          new_text: `limit = ${round};`,
        })),
      }),
      (data) => countIn(data, /file-\d+/g),
    ),
  ],
  [
    'mr_review.submit, {n} comments',
    'comments',
    run(
      'mr_review.submit',
      (n, { round }) => ({
        ...REVIEWED,
        head_sha: mergeRequest().sha,
        comments: times(n, (at) => ({ file: `src/file-${at}.ts`, line: 1, body: `Remark ${round}` })),
      }),
      'published',
    ),
  ],
  [
    'release.publish, {n} files',
    'releaseFiles',
    run(
      'release.publish',
      (_n, { folder, round }) => ({ tag_name: `v9.${round}`, ref: 'main', directory_path: folder }),
      // One more is SHA256SUMS.
      (data) => Number(data.total_files) - 1,
    ),
  ],
];
