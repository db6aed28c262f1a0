// Reading a diff: large, odd or partly unavailable.
import { head_sha, MR, mr, notesIn, reviewIn } from '../review/setup.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);
const context = (params: any = {}) => server.call('merge_request.review_context', { ...mr, ...params });
const submit = (params: any) => server.call('mr_review.submit', { ...mr, head_sha, ...params });
const many = (length: number, make: (index: number) => any) => Array.from({ length }, (_, index) => make(index));

test('no thread is skipped when another is deleted between two pages', async () => {
  const threads = many(25, (id) => ({ id: `t${id}`, notes: [{ id, body: 'Why? '.repeat(40), resolvable: true }] }));
  reviewIn(gitlab).discussions = threads;
  const idsIn = ({ data }) => data.threads.map(({ discussion_id }) => discussion_id);
  const first = await context({ max_tokens: 2000 });
  reviewIn(gitlab).discussions = threads.slice(1);
  const second = await context({ cursor: first.data.next_cursor });
  expect(idsIn(second)).toContain(`t${idsIn(first).length}`);
  expect(second.text).toContain('start again');
});

describe('on 1,000 changed files', () => {
  const folder = 'packages/storefront/src/components/checkout/'.repeat(4);
  beforeEach(() => {
    reviewIn(gitlab).files = many(1000, (index) => ({ new_path: `${folder}part-${index}.ts`, lines: ['+x'] }));
  });

  /** Processor time, which other work on the machine does not add to. */
  async function timed(work: () => Promise<any>) {
    const before = process.cpuUsage();
    const result = await work();
    return { ...result, ms: process.cpuUsage(before).user / 1000 };
  }

  test('20,000 wrong names in files cost little more than one', async () => {
    const wrong = (count: number) =>
      timed(() => context({ files: many(count, (index) => `${folder.slice(0, 80)}gone-${index}.ts`) }));
    const one = await wrong(1);
    const all = await wrong(20_000);
    expect(all.text).toContain('is not among the 1000 changed files');
    expect(all.ms - one.ms).toBeLessThan(1500);
  });

  test('100 comments on wrong names get a few hints, not one each', async () => {
    reviewIn(gitlab).files.push({ new_path: 'src/retry.ts', lines: ['+x'] });
    const { text } = await submit({ comments: many(100, (index) => ({ file: `src/retry${index}.ts`, body: 'x' })) });
    expect(text.match(/Did you mean "src\/retry.ts"/g)).toHaveLength(5);
    expect(text).toContain('and 80 more');
  });
});

describe('a symlink that becomes a file, so that the diff lists its path twice', () => {
  beforeEach(() => {
    reviewIn(gitlab).files = [
      { new_path: 'config', lines: ['-../common/config'] },
      { new_path: 'config', lines: ['+a = 1', '+b = 2'] },
    ];
  });

  test.each([
    [{ line: 1 }, { new_line: 1 }],
    [{ line: 2 }, { new_line: 2 }],
    [{ line: -1 }, { old_line: 1 }],
    [{ line: 1, side: 'old' }, { old_line: 1 }],
  ])('takes a comment at %j on %j', async (place, expected) => {
    await server.call('mr_review.discussion_create', { ...mr, file: 'config', body: 'Why?', ...place });
    const { old_line, new_line } = (writes(gitlab)[0].body as any).position;
    expect({ old_line, new_line }).toEqual(expected);
    expect(notesIn(gitlab)).toHaveLength(1);
  });

  test('is shown whole when asked for by name, also where GitLab collapsed it', async () => {
    reviewIn(gitlab).files[1].collapsed = true;
    const { data } = await context({ files: ['config'] });
    expect(data.files.map(({ diff }: any) => diff)).toEqual(['@@\n-1|../common/config', '@@\n+1|a = 1\n+2|b = 2']);
  });
});

test.each([
  ['is 40 MB', () => ({ json: { changes: [{ diff: 'x'.repeat(40e6) }] } })],
  ['fails', () => ({ status: 500 })],
  ['is refused', () => ({ status: 422 })],
])('where /changes %s, a collapsed file is withheld and the rest is given', async (_, reply) => {
  reviewIn(gitlab).files = [
    { new_path: 'big.ts', lines: ['-a', '+b'], collapsed: true },
    { new_path: 'small.ts', lines: ['+c'] },
  ];
  gitlab.on('GET', `${MR}/changes`, reply);
  expect((await context()).data?.files).toEqual([
    { file: 'big.ts', change: 'GitLab withheld the diff' },
    { file: 'small.ts', change: 'added', diff: '@@\n+1|c' },
  ]);
  expect(gitlab.requests.filter(({ path }) => path.endsWith('/changes'))).toHaveLength(1);
});

test('raw_diffs gives the diff where GitLab lacks the route', async () => {
  gitlab.on('GET', `${MR}/raw_diffs`, { status: 404, json: { error: '404 Not Found' } });
  reviewIn(gitlab).files = [
    { new_path: 'b.ts', old_path: 'a.ts', lines: ['-a', '+b'], collapsed: true },
    { new_path: 'c.ts', lines: ['+c'] },
  ];
  expect((await server.call('mr_review.raw_diffs', mr)).data?.raw_diff).toBe(
    'diff --git a/a.ts b/b.ts\nrename from a.ts\nrename to b.ts\n--- a/a.ts\n+++ b/b.ts\n@@ -1,1 +1,1 @@\n-a\n+b\n' +
      'diff --git a/c.ts b/c.ts\nnew file mode 100644\n--- /dev/null\n+++ b/c.ts\n@@ -0,0 +1,1 @@\n+c\n',
  );
});

test.each([
  [1, 0, 100, 2],
  [2, 100, 25, 0],
])('changes_get gives page %i of 100 where GitLab fails above 30', async (page, first, count, next_page) => {
  reviewIn(gitlab).files = many(125, (index) => ({ new_path: `f${index}`, lines: ['+x'] }));
  const failure = { status: 500, headers: { 'retry-after': '0' } };
  gitlab.on('GET', `${MR}/diffs`, ({ query }) => (Number(query.per_page) > 30 ? failure : undefined));
  const { data } = await server.call('mr_review.changes_get', { ...mr, page, per_page: 100 });
  expect(data?.changes.map(({ new_path }: any) => new_path)).toEqual(many(count, (index) => `f${first + index}`));
  expect(data.pagination).toMatchObject({ page, per_page: 100, next_page, total_items: 125 });
});
