// A workflow acts once: beside itself, on two replicas, and after a cancel that GitLab is still working on.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Store } from 'nestjs-gitlab-mcp';
import { SystemClock } from '../../src/adapters/clock/system-clock.js';
import { MemoryStore } from '../../src/adapters/cluster/memory-store.js';
import { Locks } from '../../src/core/call/locks.js';
import { head_sha, MR, mr, notesIn, reviewIn } from '../review/setup.js';
import { useEdition } from '../support/editions.js';
import { useEmbedded } from '../support/embedded.js';
import { startInProcess } from '../support/in-process.js';
import { useGitLab, writes } from '../support/server.js';
import { useTempFolder } from '../support/temp-folder.js';

const gitlab = useGitLab();
const storing = (store: object) => ({ providers: [{ provide: Store, useValue: store }] });
const shared = storing(new MemoryStore(new SystemClock()));
const [a, b] = [useEmbedded(gitlab, shared), useEmbedded(gitlab, shared)];

const folder = useTempFolder('acts-once');
for (const name of ['a', 'b', 'c', 'd']) writeFileSync(join(folder, name), name);

const comments = [1, 2, 3, 4, 5].map((line) => ({ file: 'src/retry.ts', line, body: `Line ${line}?` }));
const review = { ...mr, head_sha, comments, summary: 'LGTM', approve: true };
const app = { project_id: 'demo/app' };
const version = { ...app, package_name: 'once', package_version: '2.0.0' };
const links = ['x', 'y'].map((name) => ({ name, url: `https://example.com/${name}` }));
const UPLOAD = ['PUT', '/projects/:id/packages/generic/*'];
const uploads = () => writes(gitlab).filter(({ method }) => method === 'PUT').length;
const linksAdded = async () => {
  const { data } = await a.call('release.link_list', { ...app, tag_name: 'v1.0.0' });
  return data.links.filter(({ name }: any) => ['x', 'y'].includes(name)).length;
};

/** Like GitLab, it carries out the write even if the client has left. */
function slowly([method, path]: string[]) {
  let arrive!: () => void, finish!: () => void;
  const arrived = new Promise<void>((resolve) => (arrive = resolve));
  const finished = new Promise<void>((resolve) => (finish = resolve));
  gitlab.on(method, path, () => (arrive(), finished), { times: 1 });
  return { arrived, finish };
}
const whenWaiting = (then: () => void) => ({ onFrame: ({ message }: any) => /^Waiting for/.test(message) && then() });

describe.each([
  ['mr_review.submit', review, ['POST', `${MR}/draft_notes/bulk_publish`], () => notesIn(gitlab).length, 6],
  ['release.publish', { ...app, tag_name: 'v2.0.0', ref: 'main', directory_path: folder }, UPLOAD, uploads, 5],
  ['package.publish_directory', { ...version, directory_path: folder }, UPLOAD, uploads, 4],
  [
    'package.publish_and_link',
    { ...version, file_name: 'x', file_path: join(folder, 'a'), tag_name: 'v1.0.0' },
    UPLOAD,
    async () => uploads() + (await linksAdded()),
    2,
  ],
  ['release.link_create_batch', { ...app, tag_name: 'v1.0.0', links }, ['POST', '*/assets/links'], linksAdded, 2],
] as [string, any, string[], () => unknown, number][])('%s', (id, params, write, count, expected) => {
  test('acts once when two replicas run it at the same time', async () => {
    const results = await Promise.all([a.call(id, params), b.call(id, params)]);
    expect(results.flatMap(({ isError, text }) => (isError ? text : []))).toEqual([]);
    expect(await count()).toBe(expected);
  });

  test('acts once when it is cancelled and called again while GitLab is at work', async () => {
    const [slow, cancel] = [slowly(write), new AbortController()];
    const first = a.call(id, params, { signal: cancel.signal });
    await slow.arrived;
    cancel.abort();
    await expect(first).rejects.toThrow();
    const { isError, frames } = await b.call(id, params, whenWaiting(slow.finish));
    expect([isError, frames.some(({ message }) => /^Waiting for/.test(message))]).toEqual([false, true]);
    expect(await count()).toBe(expected);
  });
});

test('a project named by number and by path is the same, and the call that waited closes its series', async () => {
  const [slow, params] = [slowly(UPLOAD), { ...version, directory_path: folder }];
  const first = a.call('package.publish_directory', params);
  await slow.arrived;
  const { frames } = await b.call('package.publish_directory', { ...params, project_id: 1 }, whenWaiting(slow.finish));
  await first;
  expect([uploads(), frames.at(-1)]).toEqual([4, { progress: 1, total: 1, message: 'Published 4 of 4 files' }]);
});

test('a cancel ends an upload that is in transit', async () => {
  const large = mkdtempSync(join(tmpdir(), 'in-transit-'));
  writeFileSync(join(large, 'large'), Buffer.alloc(32 * 2 ** 20));
  const [held, cancel] = [gitlab.hold(UPLOAD[0], UPLOAD[1], { afterBytes: 1000 }), new AbortController()];
  const params = { ...version, directory_path: large };
  const call = a.call('package.publish_directory', params, { signal: cancel.signal });
  await held.arrived;
  cancel.abort();
  await expect(call).rejects.toThrow();
  await a.client.ping();
  held.release();
  await held.aborted;
  rmSync(large, { recursive: true });
});

test('a write that GitLab turned away is not tried again after a cancel', async () => {
  const [held, cancel] = [gitlab.hold('POST', `${MR}/notes`), new AbortController()];
  gitlab.on('POST', `${MR}/notes`, { status: 429, headers: { 'retry-after': '0' } }, { times: 1 });
  const call = a.call('mr_review.submit', { ...mr, head_sha, summary: 'Never mind' }, { signal: cancel.signal });
  await held.arrived;
  cancel.abort();
  await expect(call).rejects.toThrow();
  await a.client.ping();
  held.release();
  await a.call('mr_review.submit', { ...mr, head_sha, approve: true });
  expect(notesIn(gitlab)).toEqual([]);
});

describe('with the store down', () => {
  const down = () => Promise.reject(new Error('down'));
  const store = Object.assign(new MemoryStore(new SystemClock()), { tryLock: down });
  const alone = useEmbedded(gitlab, { ...storing(store), waitTimeout: '1s' });

  test('calls on one replica still take turns, and the wait has an end', async () => {
    const slow = slowly(['POST', `${MR}/notes`]);
    const first = alone.call('mr_review.submit', review);
    await slow.arrived;
    expect((await alone.call('mr_review.submit', review)).text).toContain('Another call is still at work on your');
    slow.finish();
    expect([(await first).isError, notesIn(gitlab).length]).toEqual([false, 6]);
  });
});

test("a living holder keeps its lock, and a crashed one's runs out", async () => {
  let now = 0;
  let renew!: () => void;
  const clock = { now: () => now, after: (_ms: number, callback: () => void) => ((renew = callback), () => {}) };
  const store = new MemoryStore(clock);
  const [holder, other] = [new Locks(store, clock), new Locks(store, clock)];
  await holder.tryLock('key');
  for (; now < 100_000; now += 5000) renew();
  expect(await other.tryLock('key')).toBeUndefined();
  now += 30_000;
  expect(await other.tryLock('key')).toBeDefined();
});

test('the summary of a review is no open thread, and is posted once', async () => {
  const lgtm = { ...mr, head_sha, summary: 'LGTM', approve: true };
  for (const server of [a, b]) await server.call('mr_review.submit', lgtm);
  expect([notesIn(gitlab), reviewIn(gitlab).approvers]).toMatchObject([[{ body: 'LGTM', resolvable: false }], [1]]);
});

describe('on GitLab 16.2, whose drafts have no place', () => {
  const old = useEdition(gitlab, '16.2.0');

  test('a review puts its comments on their lines, once', async () => {
    const withCode = { ...review, comments: [...comments, { file: 'src/retry.ts', line: 6, suggestion: 'x' }] };
    for (let run = 0; run < 2; run++) expect((await old.call('mr_review.submit', withCode)).isError).toBe(false);
    expect(notesIn(gitlab).map(({ position }) => position?.new_line)).toEqual([1, 2, 3, 4, 5, 6, undefined]);
    expect(writes(gitlab).filter(({ path }) => path.includes('draft'))).toEqual([]);
  });

  test.each([
    ['mr_review.draft_note_create', { note: 'x', line: 1 }, '16.3'],
    ['mr_review.discussion_create', { body: 'x' }, '16.4'],
  ])('%s with %j says that it needs %s', async (id, params, needed) => {
    expect((await old.call(id, { ...mr, file: 'src/retry.ts', ...params })).text).toContain(needed);
    expect(writes(gitlab)).toEqual([]);
  });
});

test("a retry waits out the minute in which GitLab may still work after a proxy's 504", async () => {
  const timed = await startInProcess(gitlab);
  const times = [];
  const publish = ['POST', `${MR}/draft_notes/bulk_publish`] as const;
  gitlab.on(...publish, () =>
    times.push(timed.clock.now()) === 1 ? { status: 504, text: 'Gateway Timeout' } : undefined,
  );
  expect((await timed.call('mr_review.submit', review)).isError).toBe(true);
  while (times.length < 2) await timed.fastForward(timed.call('mr_review.submit', review));
  await timed.close();
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(60_000);
});
