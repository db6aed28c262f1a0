import { getEncoding } from 'js-tiktoken';
import { readFileSync } from 'node:fs';
import { useGitLab, useServer } from '../support/server.js';
import { head_sha, MR, mergeRequestIn, mr, push, refs, reviewIn } from './setup.js';

const gitlab = useGitLab();
const server = useServer(gitlab);
const context = (params: any = {}, options = {}) =>
  server.call('merge_request.review_context', { ...mr, ...params }, options);

test('gives the description, the blocker, the open threads and a numbered diff', async () => {
  mergeRequestIn(gitlab).head_pipeline = { id: 5, status: 'failed', sha: head_sha };
  reviewIn(gitlab).discussions.push({
    id: 'done',
    notes: [{ id: 1, body: 'Fixed', resolvable: true, resolved: true }],
  });
  const { data, text } = await context();
  expect(data).toMatchObject({
    head_sha,
    description: expect.stringContaining('tried again'),
    blocked_by: 'it has unresolved threads',
    head_pipeline: { id: 5, status: 'failed' },
    set_aside: ['package-lock.json (lock file)', 'src/api-types.ts (generated)'],
    threads: [{ file: 'src/limits.ts', line: 10, notes: [{ author: 'reviewer', body: 'Is three enough?' }] }],
  });
  expect(data.next_cursor).toBeUndefined();
  expect(data.files).toHaveLength(10);
  expect(data.files[8]).toEqual({
    file: 'src/transport.ts',
    change: 'renamed from src/http.ts',
    diff: '@@\n1|export function send(path: string) {\n-2|  return fetch(path);\n+2|  return fetch(path, { signal: AbortSignal.timeout(5000) });\n3|}',
  });
  expect(text).toContain(data.files[8].diff);
  expect(text).toContain('pipeline.diagnose');
});

test.each(['diffs', 'discussions', 'approvals'])(
  'reads side by side, with the same frames when %s come last',
  async (part) => {
    const slow = gitlab.hold('GET', `${MR}/${part}`);
    const { frames } = await context({}, { onFrame: ({ progress }: any) => progress === 4 && slow.release() });
    expect(frames).toEqual([
      { progress: 1, message: 'Reading merge request !1' },
      ...[1, 2, 3, 4].map((done) => ({ progress: 1 + done, total: 5, message: `Read ${done} of 4 parts` })),
    ]);
  },
);

test('a cancel stops the reads', async () => {
  const [held, cancel] = [gitlab.hold('GET', `${MR}/diffs`), new AbortController()];
  const call = context({}, { signal: cancel.signal });
  await held.arrived;
  cancel.abort();
  await expect(call).rejects.toThrow();
  await held.aborted;
});

const cl100k = getEncoding('cl100k_base');
const samples = {
  code: readFileSync('src/core/call/runner.ts', 'utf8').split('\n'),
  prose: ['Requests that fail are tried again, unless the server says that they never will succeed.'],
  japanese: ['失敗したリクエストは、サーバーが拒否しない限り再試行されます。🎉'],
  hashes: readFileSync('package-lock.json', 'utf8').match(/sha512-.*/g)!,
};

test.each([
  ['code', 1000],
  ['code', 12_000],
  ['prose', 12_000],
  ['japanese', 3000],
  ['hashes', 3000],
] as const)('pages of %s keep to %i tokens, and together hold each line and thread once', async (kind, max_tokens) => {
  const lines = Array.from({ length: max_tokens / 20 }, (_, index) => samples[kind][index % samples[kind].length]);
  const review = reviewIn(gitlab);
  review.files = ['a', 'b', 'c'].map((new_path) => ({ new_path, lines: lines.map((line) => `+${line}`) }));
  review.discussions = Array.from({ length: 25 }, (_, id) => ({
    id: `t${id}`,
    notes: [{ id, body: lines.slice(0, 3).join('\n'), resolvable: true }],
  }));
  mergeRequestIn(gitlab).description = lines.join('\n').repeat(3);

  const pages = [];
  do pages.push(await context({ max_tokens, cursor: pages.at(-1)?.data.next_cursor }));
  while (pages.at(-1)!.data.next_cursor);

  for (const { text, data } of pages) {
    expect(Math.max(cl100k.encode(text).length, cl100k.encode(JSON.stringify(data)).length)).toBeLessThanOrEqual(
      max_tokens,
    );
    expect(text).not.toContain('Too large');
  }
  expect(pages[0].text).toContain('The description is cut');
  expect(pages[0].data.files_left_out).toContain('c');
  const rows = ['@@', ...lines.map((line, index) => `+${index + 1}|${line}`)];
  expect(pages.flatMap(({ data }) => data.files ?? []).flatMap(({ diff }) => diff.split('\n'))).toEqual([
    ...rows,
    ...rows,
    ...rows,
  ]);
  expect(pages.flatMap(({ data }) => data.threads ?? []).map((thread) => thread.discussion_id)).toEqual(
    review.discussions.map(({ id }) => id),
  );
});

test('a line larger than the budget is cut, and the cursor still advances', async () => {
  reviewIn(gitlab).files = [{ new_path: 'a', lines: [`+${'x1'.repeat(50_000)}`, '+end'] }];
  const diffs = [];
  for (let cursor, calls = 0; calls === 0 || cursor; calls++) {
    const { data }: any = await context({ max_tokens: 1000, cursor });
    diffs.push(data.files?.[0].diff);
    cursor = calls < 5 && data.next_cursor;
  }
  expect(diffs.join('\n')).toMatch(/\(98000 more characters\)\n\+2\|end$/);
});

test('refuses a cursor of an earlier head', async () => {
  const { data } = await context({ max_tokens: 1000 });
  push(gitlab);
  expect(await context({ cursor: data.next_cursor })).toMatchObject({
    isError: true,
    text: expect.stringContaining('head has moved'),
  });
});

test('shows a file that was set aside when asked, and names what GitLab withholds', async () => {
  reviewIn(gitlab).files.push({ new_path: 'huge', lines: [' a', '+b'], too_large: true });
  reviewIn(gitlab).files[1].collapsed = true;
  expect((await context({ files: 'package-lock.json,huge' })).data.files).toEqual([
    { file: 'package-lock.json', diff: expect.stringContaining('+2|  "version": "1.1.0"') },
    { file: 'huge', change: 'GitLab withheld the diff' },
  ]);
});

test('returns the rest when approvals cannot be read or the diff is not ready', async () => {
  gitlab.on('GET', `${MR}/approvals`, { status: 404, json: {} });
  mergeRequestIn(gitlab).diff_refs = null;
  const { data } = await context();
  expect(data.threads).toHaveLength(1);
  expect(data.warnings).toEqual([expect.stringContaining('no diff'), expect.stringContaining('approvals')]);
});

test.each([
  ['-a\n+a\r\n', 'CRLF line ends added'],
  ['-a\r\n+a\n\\ No newline at end of file\n', 'CRLF line ends removed, final newline removed'],
  ['-a\n\\ No newline at end of file\n+a\n', 'final newline added'],
  ['-a\r\n+b\r\n c\n\\ No newline at end of file\n', undefined],
])('names a change that the rows cannot show: %j', async (rows, change) => {
  gitlab.on('GET', `${MR}/diffs`, { json: [{ old_path: 'a', new_path: 'a', diff: `@@ -1 +1 @@\n${rows}` }] });
  expect((await context()).data.files[0].change).toBe(change);
});

describe('on 1,000 changed files', () => {
  const lines = (count: number) => Array.from({ length: count }, (_, line) => `+export const value${line} = ${line};`);
  const paths = Array.from({ length: 1000 }, (_, at) => (at % 250 === 100 ? `app-${at}/yarn.lock` : `src/f${at}.ts`));
  const pagesRead = () => gitlab.requests.filter(({ path }) => path.endsWith('/diffs')).map(({ query }) => +query.page);
  beforeEach(() => void (reviewIn(gitlab).files = paths.map((new_path) => ({ new_path, lines: lines(20) }))));

  async function allPages(params = {}) {
    const pages = [];
    do pages.push((await context({ ...params, cursor: pages.at(-1)?.next_cursor })).data);
    while (pages.at(-1).next_cursor);
    return pages;
  }

  test('all pages together read the diff about twice, and show or name each file once', async () => {
    const pages = await allPages();
    const shown = pages.flatMap(({ files }) => files);
    expect(shown.flatMap(({ file, continued }) => (continued ? [] : file))).toEqual(
      paths.filter((path) => path.endsWith('.ts')),
    );
    expect(shown.flatMap(({ diff }) => diff.split('\n'))).toHaveLength(996 * 21);
    expect(pages.flatMap(({ set_aside }) => set_aside ?? [])).toEqual(
      [100, 350, 600, 850].map((at) => `app-${at}/yarn.lock (lock file)`),
    );
    const [{ files, files_left_out }] = pages;
    expect(files_left_out.at(-1)).toMatch(/^and \d+ more$/);
    expect(files.length + files_left_out.length + Number(/\d+/.exec(files_left_out.at(-1)))).toBeGreaterThan(995);
    expect(gitlab.requests.length).toBeLessThanOrEqual(100);
  });

  test('a long file that is asked for by name is looked for once', async () => {
    reviewIn(gitlab).files[400].lines = lines(2000);
    const pages = await allPages({ files: ['src/f2.ts', './src/f400.ts', 'src/f402.ts'] });
    const names = pages.flatMap(({ files }) => files.map(({ file }) => file));
    expect([...new Set(names)]).toEqual(['src/f2.ts', 'src/f400.ts', 'src/f402.ts']);
    expect(pages[1].files_left_out).toEqual(['src/f400.ts', 'src/f402.ts']);
    expect(pagesRead().slice(19)).toEqual(pages.slice(1).map(() => 14));
  });

  test('a comment reads the diff only as far as its file', async () => {
    await server.call('mr_review.discussion_create', { ...mr, file: 'src/f3.ts', line: 1, body: 'Why?' });
    expect([pagesRead(), reviewIn(gitlab).discussions.length]).toEqual([[1], 2]);
  });

  test.each([
    ['a file before it goes', () => void reviewIn(gitlab).files.shift()],
    ['the list ends before it', () => void (reviewIn(gitlab).files.length = 3)],
    ['its file changes', () => reviewIn(gitlab).files.forEach((file) => file.lines.unshift('+first'))],
    ['the base moves', () => void (mergeRequestIn(gitlab).diff_refs = { ...refs, base_sha: 'e'.repeat(40) })],
    ['other files are asked for', () => ({ files: ['src/f900.ts'] })],
  ])('refuses a cursor if, under the same head, %s', async (_, change) => {
    const { data } = await context();
    expect((await context({ ...(change() as object), cursor: data.next_cursor })).text).toContain('has changed since');
  });
});

test('skips no thread where GitLab hides some after paging, and does not read earlier pages again', async () => {
  const thread = (id) => ({ id: `t${id}`, notes: [{ id, body: 'Why?', resolvable: true }] });
  const ids = (page) => Array.from({ length: 40 }, (_, index) => page * 100 + index);
  gitlab.on('GET', `${MR}/discussions`, ({ query: { page } }) => ({
    json: ids(+page).map(thread),
    headers: { 'x-total': '300', 'x-next-page': +page < 3 ? String(+page + 1) : '' },
  }));
  const shown = [];
  for (let cursor, calls = 0; calls === 0 || cursor; calls++) {
    gitlab.requests.length = 0;
    const { data } = await context({ max_tokens: 1500, cursor });
    shown.push(...(data.threads ?? []).map(({ discussion_id }) => discussion_id));
    cursor = data.next_cursor;
  }
  expect(shown).toEqual([1, 2, 3].flatMap(ids).map((id) => `t${id}`));
  expect(gitlab.requests.filter(({ path }) => path.endsWith('/discussions'))).toHaveLength(1);
});
