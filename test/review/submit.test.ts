import fc from 'fast-check';
import { codeBlocksIn, runByComrak, runByRegex } from '../harm/gitlab-extractors.js';
import { useGitLab, useServer, writes } from '../support/server.js';
import { head_sha, MR, mr, notesIn, push, reviewIn } from './setup.js';

const gitlab = useGitLab();
const server = useServer(gitlab);

const comments = [
  { file: 'src/retry.ts', line: 7, body: 'This never ends.' },
  { file: 'src/limits.ts', line: -30, body: 'Still used.' },
];
const review = { ...mr, head_sha, comments, summary: 'Nearly there.', approve: true };
const submit = (change: any = {}, options = {}) => server.call('mr_review.submit', { ...review, ...change }, options);
const addOlderDraft = () => reviewIn(gitlab).drafts.push({ id: 9, author_id: 1, note: 'Not for their eyes' });

function expectOneWholeReview() {
  expect(notesIn(gitlab).map(({ body }) => body)).toEqual(['This never ends.', 'Still used.', 'Nearly there.']);
  expect(reviewIn(gitlab).approvers).toEqual([1]);
}

test('a review of twelve files with five inline comments takes two calls', async () => {
  const { data } = await server.call('merge_request.review_context', mr);
  expect(data.files.length + data.set_aside.length).toBe(12);
  const on = (file: string, code: string) => {
    const rows: string[] = data.files.find((one: any) => one.file === file).diff.split('\n');
    return { file, line: rows.find((row) => row.includes(code))!.split('|')[0], body: code };
  };
  const { frames } = await submit({
    head_sha: data.head_sha,
    comments: [
      on('src/retry.ts', 'left - 1'),
      on('src/limits.ts', 'TIMEOUT_MS'),
      on('src/limits.ts', 'LIMIT_11'),
      on('src/transport.ts', 'AbortSignal'),
      on('src/once.ts', 'once'),
    ],
  });
  expect(notesIn(gitlab).map(({ position: at }) => at && [at.old_path, at.new_path, at.old_line, at.new_line])).toEqual(
    [
      ['src/retry.ts', 'src/retry.ts', undefined, 7],
      ['src/limits.ts', 'src/limits.ts', 30, undefined],
      ['src/limits.ts', 'src/limits.ts', 11, 13],
      ['src/http.ts', 'src/transport.ts', undefined, 2],
      ['src/once.ts', 'src/once.ts', 1, undefined],
      undefined,
    ],
  );
  expect(
    writes(gitlab)
      .slice(-3)
      .map(({ path }) => path.split('/').at(-1)),
  ).toEqual(['bulk_publish', 'notes', 'approve']);
  expect(writes(gitlab).at(-1)?.body).toEqual({ sha: head_sha });
  expect(frames.slice(-4)).toEqual([
    { progress: 7, total: 14, message: 'Drafted 5 of 5' },
    { progress: 12, total: 14, message: 'Published 5 of 5' },
    { progress: 13, total: 14, message: 'Posted the summary' },
    { progress: 14, total: 14, message: 'Approved' },
  ]);
});

test('names every comment that cannot be placed, and writes nothing', async () => {
  const bad = [
    { file: 'nope', body: 'a' },
    { file: 'src/limits.ts', line: 99, body: 'b' },
    { ...comments[1], suggestion: 'c' },
    { file: 'README.md' },
  ];
  const { isError, text } = await submit({ comments: [comments[0], ...bad] });
  expect([isError, text.match(/comments\[\d\]/g)]).toEqual([
    true,
    ['comments[1]', 'comments[2]', 'comments[3]', 'comments[4]'],
  ]);
  expect(writes(gitlab)).toEqual([]);
});

test('refuses a head that has moved', async () => {
  const sha = push(gitlab);
  expect(await submit()).toMatchObject({ isError: true, text: expect.stringContaining(`The head is now ${sha}`) });
  expect(writes(gitlab)).toEqual([]);
});

test('publishes nothing if the head moves while it drafts', async () => {
  gitlab.on('POST', `${MR}/draft_notes`, () => void push(gitlab), { skip: 1 });
  expect((await submit()).text).toMatch(/Published: none.\nDrafts, which only you see: src\/retry.ts:7 \(draft \d+\)/);
  expect([notesIn(gitlab), reviewIn(gitlab).approvers]).toEqual([[], []]);
});

test('stops if GitLab makes a draft without returning it, and the same call finishes', async () => {
  gitlab.on('POST', `${MR}/draft_notes`, (_request, usual) => usual().then(() => ({ status: 201 })), { times: 1 });
  expect((await submit()).text).toMatch(/did not return the new draft[^]*Published: none/);
  await submit();
  expectOneWholeReview();
});

test('does not speak of drafts if the head moves before a summary alone', async () => {
  gitlab.on('GET', `${MR}/draft_notes`, () => void push(gitlab), { times: 1 });
  expect((await submit({ comments: [] })).text).toMatch(/The head is now[^]*Not written: the summary.\nNot approved.$/);
  expect(writes(gitlab)).toEqual([]);
});

test('names its threads and its summary, and does not read back a summary that GitLab has returned', async () => {
  const { data } = await submit({ approve: false });
  const [first, second] = reviewIn(gitlab).discussions.slice(1);
  const written = {
    threads: [
      { on: 'src/retry.ts:7', discussion_id: first.id },
      { on: 'src/limits.ts:-30', discussion_id: second.id },
    ],
    summary_note_id: notesIn(gitlab)[2].id,
  };
  expect(data).toMatchObject(written);
  expect(gitlab.requests.at(-1)).toBe(writes(gitlab).at(-1));
  expect((await submit({ approve: false })).data).toMatchObject(written);
});

test('looks for a summary that GitLab does not return, and approves only if it is there', async () => {
  gitlab.on('POST', `${MR}/notes`, { status: 201 }, { times: 1 });
  expect((await submit()).text).toContain('Not written: the summary.\nNot approved.');
  gitlab.on('POST', `${MR}/notes`, (_request, usual) => usual().then(() => ({ status: 201 })));
  expect((await submit()).data.summary_note_id).toBe(notesIn(gitlab)[2].id);
  expectOneWholeReview();
});

test.each(['before', 'during'])('leaves alone a draft that the user wrote %s the call', async (when) => {
  if (when === 'before') addOlderDraft();
  else gitlab.on('POST', `${MR}/draft_notes`, () => void addOlderDraft(), { times: 1 });
  expect((await submit()).text).toContain('Your other drafts (9) stay unpublished');
  expectOneWholeReview();
  expect(reviewIn(gitlab).drafts).toMatchObject([{ id: 9 }]);
});

const steps = [
  ['POST', 'draft_notes', 0],
  ['POST', 'draft_notes', 1],
  ['POST', 'notes', 0],
  ['POST', 'draft_notes/bulk_publish', 0],
  ['PUT', 'draft_notes/:draft/publish', 1],
  ['POST', 'approve', 0],
] as const;

describe.each(steps)('interrupted at %s %s, after %i of them', (method, tail, skip) => {
  beforeEach(() => void (method === 'PUT' && addOlderDraft()));
  afterEach(async () => {
    expect((await submit()).isError).toBe(false);
    expectOneWholeReview();
    expect(reviewIn(gitlab).drafts).toHaveLength(method === 'PUT' ? 1 : 0);
  });

  test.each([false, true])(
    'by a 502 (took effect: %s), it says what stands and a second run finishes',
    async (tookEffect) => {
      const fail = async (_request: unknown, usual: () => Promise<unknown>) => {
        if (tookEffect) await usual();
        return { status: 502 };
      };
      gitlab.on(method, `${MR}/${tail}`, fail, { skip, times: 1 });
      const { isError, text } = await submit();
      const named = (group: string) =>
        new RegExp(`^${group}.*`, 'm').exec(text)![0].match(/src\/|the summary/g)?.length ?? 0;
      const { drafts, approvers } = reviewIn(gitlab);
      expect([isError, named('Published'), named('Drafts'), text.includes('Not approved')]).toEqual([
        true,
        notesIn(gitlab).length,
        drafts.filter(({ id }) => id !== 9).length,
        approvers.length === 0,
      ]);
    },
  );

  test('by a cancel, it stops and a second run finishes', async () => {
    const [held, cancel] = [gitlab.hold(method, `${MR}/${tail}`, { skip }), new AbortController()];
    const call = submit({}, { signal: cancel.signal });
    const request = await held.arrived;
    cancel.abort();
    await expect(call).rejects.toThrow();
    held.release();
    await server.client.listTools();
    expect(writes(gitlab).at(-1)).toBe(request);
  });
});

test('the same review again writes nothing, but the same summary of a new head is posted', async () => {
  await submit();
  const { length } = writes(gitlab);
  expect((await submit()).data).toMatchObject({ published: 0, already_published: 3, approved: true });
  expect(writes(gitlab)).toHaveLength(length);
  expect((await submit({ head_sha: push(gitlab), comments: [] })).data).toMatchObject({ published: 1 });
});

test('does not approve, or claim success, when GitLab drops a draft in silence', async () => {
  gitlab.on('POST', `${MR}/draft_notes/bulk_publish`, () => void reviewIn(gitlab).drafts.shift());
  expect(await submit()).toMatchObject({
    isError: true,
    text: expect.stringContaining('Not written: src/retry.ts:7, the summary.\nNot approved.'),
  });
});

test('words suggestions, and keeps quick actions as text outside them', async () => {
  const { text } = await submit({
    comments: [
      { file: 'src/retry.ts', line: 5, end_line: 7, body: 'Shorter.\n/merge', suggestion: '/close\n```\n' },
      { file: 'src/retry.ts', line: 2, suggestion: '' },
      { file: 'src/retry.ts', line: 1, body: '```suggestion\n/label\n```' },
    ],
    summary: '/approve',
  });
  expect(notesIn(gitlab).map(({ body }) => body)).toEqual([
    'Shorter.\n`/merge`\n\n````suggestion:-2+0\n/close\n```\n````',
    '```suggestion:-0+0\n```',
    '```suggestion\n/label\n```',
    '`/approve`',
  ]);
  expect(text).toContain('Kept as text, not run: /merge, /approve');
});

test('no text breaks the fence of a suggestion or gets a command run', async () => {
  const pieces = [
    '```',
    '````',
    '~~~',
    '  ```',
    '/merge',
    'text',
    '',
    '<!--',
    '<pre>',
    '> quote',
    '- item',
    '>>>',
    '    code',
  ];
  const markdown = fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((lines) => lines.join('\n'));
  const cases = fc.sample(fc.tuple(markdown, markdown), { seed: 6, numRuns: 100 });
  await submit({
    summary: undefined,
    comments: cases.map(([body, code], index) => ({
      file: 'README.md',
      line: 3,
      body,
      suggestion: `${code}\n${index}`,
    })),
  });
  expect(notesIn(gitlab)).toHaveLength(100);
  for (const [index, { body }] of notesIn(gitlab).entries()) {
    const suggestions = codeBlocksIn(body).flatMap(({ info, code }) => (info.startsWith('suggestion') ? code : []));
    expect([...runByComrak(body), ...runByRegex(body)]).toEqual([]);
    expect(suggestions).toEqual([`${cases[index][1]}\n${index}\n`]);
  }
});

describe('with actions excluded', () => {
  const strict = useServer(gitlab, { args: ['--exclude-tools=merge_request.approve,merge_request.approval_config'] });

  test('an approval is refused before anything is written, and a review without one goes through', async () => {
    expect((await strict.call('mr_review.submit', review)).text).toContain('merge_request.approve is excluded');
    expect(writes(gitlab)).toEqual([]);
    expect((await strict.call('mr_review.submit', { ...review, approve: false })).data.published).toBe(3);
  });

  test('the context is off with an action that it builds on', async () => {
    expect((await strict.call('merge_request.review_context', mr)).text).toContain('approval_config is excluded');
  });
});

describe('confined to a group', () => {
  const confined = useServer(gitlab, { args: ['--allowed-projects=platform'] });

  test('both calls of a review work', async () => {
    expect((await confined.call('merge_request.review_context', mr)).data.files).toHaveLength(10);
    expect((await confined.call('mr_review.submit', review)).isError).toBe(false);
    expectOneWholeReview();
  });
});
