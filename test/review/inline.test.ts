import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { useGitLab, useServer, writes } from '../support/server.js';
import { MR, mergeRequestIn, mr, notesIn, refs, reviewIn } from './setup.js';

const gitlab = useGitLab();
const server = useServer(gitlab);

const comment = (place: any) => server.call('mr_review.discussion_create', { ...mr, body: 'Why?', ...place });
const sent = () => (writes(gitlab).at(-1)?.body as any).position;
const LIMITS = 'src/limits.ts';

test.each([
  ['an added line', { file: LIMITS, line: 10 }, { new_line: 10 }],
  ['a number as the diff shows it', { file: `./${LIMITS}`, line: '+11' }, { new_line: 11 }],
  ['a removed line', { file: LIMITS, line: 30, side: 'old' }, { old_line: 30 }],
  ['a removed line by its sign', { file: LIMITS, line: '-30' }, { old_line: 30 }],
  ['an unchanged line', { file: LIMITS, line: 13 }, { old_line: 11, new_line: 13 }],
  ['an unchanged line by its old number', { file: LIMITS, line: -11 }, { old_line: 11, new_line: 13 }],
  ['a line before the hunks', { file: LIMITS, line: 1 }, { old_line: 1, new_line: 1 }],
  ['a line between the hunks', { file: LIMITS, line: 22 }, { old_line: 20, new_line: 22 }],
  ['the last line, after the hunks', { file: LIMITS, line: 41 }, { old_line: 40, new_line: 41 }],
  [
    'a position without its old line or SHAs',
    { position: { new_path: LIMITS, new_line: 13 } },
    { old_line: 11, new_line: 13 },
  ],
  ['a whole file', { file: LIMITS }, { position_type: 'file' }],
  [
    'a deleted file',
    { file: 'src/once.ts', line: 1 },
    { old_path: 'src/once.ts', new_path: 'src/once.ts', old_line: 1 },
  ],
  [
    'a renamed file by its old name',
    { file: 'src/http.ts', line: 2 },
    { old_path: 'src/http.ts', new_path: 'src/transport.ts', new_line: 2 },
  ],
])('places a comment on %s', async (_name, place, expected) => {
  expect((await comment(place)).isError).toBe(false);
  expect(sent()).toEqual({ ...refs, position_type: 'text', old_path: LIMITS, new_path: LIMITS, ...expected });
});

test('a range hangs on its last line and has the line codes of the new path', async () => {
  await comment({ file: 'src/transport.ts', line: -2, end_line: 2 });
  const code = createHash('sha1').update('src/transport.ts').digest('hex');
  expect(notesIn(gitlab)[0].position).toMatchObject({
    new_line: 2,
    line_range: {
      start: { line_code: `${code}_2_2`, type: 'old', old_line: 2 },
      end: { line_code: `${code}_3_2`, type: 'new', new_line: 2 },
    },
  });
});

test('any range of any file is one that GitLab accepts, and ends on the line that was asked for', async () => {
  const runs = fc.array(fc.tuple(fc.constantFrom(' ', '+', '-'), fc.integer({ min: 1, max: 9 })), { maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(runs, runs, fc.constantFrom('+', '-'), fc.nat(), fc.nat(), async (head, tail, change, a, b) => {
      const signs = [...head, [change, 1] as const, ...tail].flatMap(([sign, length]) =>
        Array<string>(length).fill(sign),
      );
      reviewIn(gitlab).files = [{ new_path: 'a b/ü.ts', lines: signs.map((sign, index) => `${sign}${index}`) }];
      const countTo = (index: number, absent: string) =>
        signs.slice(0, index + 1).filter((sign) => sign !== absent).length;
      const [line, end_line] = [a % signs.length, b % signs.length]
        .sort((x, y) => x - y)
        .map((index) => (signs[index] === '-' ? -countTo(index, '+') : countTo(index, '-')));
      expect(await comment({ file: 'a b/ü.ts', line, end_line })).toMatchObject({ isError: false });
      expect(sent().new_line ?? -sent().old_line).toBe(end_line);
    }),
    { seed: 6, numRuns: 40 },
  );
});

test.each([
  [{ file: LIMITS, line: 42 }, 'has no line 42'],
  [{ file: LIMITS, line: 0 }, 'has no line 0'],
  [{ file: 'src/retry.ts', line: -1 }, 'The old version of src/retry.ts has no line 1'],
  [{ file: 'limits.ts', line: 1 }, 'Did you mean "src/limits.ts"?'],
  [{ file: LIMITS, line: 12, end_line: 10 }, 'comes before'],
  [{ file: 'test/transport.test.ts', line: 1 }, 'Leave out line'],
  [{ line: 3 }, 'Give file too'],
])('refuses %j before writing', async (place, message) => {
  expect(await comment(place)).toMatchObject({ isError: true, text: expect.stringContaining(message) });
  expect(writes(gitlab)).toEqual([]);
});

test.each(['with', 'without'])('finds a file on a later page, %s page totals', async (totals) => {
  reviewIn(gitlab).files = Array.from({ length: 100 }, (_, index) => ({ new_path: `f${index}`, lines: ['+x'] }));
  gitlab.on('GET', `${MR}/diffs`, async (_request, usual) => {
    const reply = await usual();
    if (totals === 'without') delete reply.headers?.['x-total-pages'];
    return reply;
  });
  expect((await comment({ file: 'f99', line: 1 })).isError).toBe(false);
});

test('fetches a collapsed diff, and says when GitLab withholds one for good', async () => {
  reviewIn(gitlab).files = [
    { new_path: 'long', lines: [' a', '+b'], collapsed: true },
    { new_path: 'huge', lines: [' a', '+b'], too_large: true },
  ];
  expect((await comment({ file: 'long', line: 2 })).isError).toBe(false);
  expect((await comment({ file: 'huge', line: 2 })).text).toContain('GitLab withholds its diff');
  expect((await server.call('mr_review.changes_get', mr)).text).toContain('GitLab withheld the diff of long, huge');
});

test('says so when the diff is not ready', async () => {
  mergeRequestIn(gitlab).diff_refs = null;
  expect((await comment({ file: LIMITS, line: 10 })).text).toContain('no diff for this merge request yet');
});

test('editing a draft keeps the part that was not given', async () => {
  const { data } = await server.call('mr_review.draft_note_create', { ...mr, note: 'One', file: LIMITS, line: 10 });
  await server.call('mr_review.draft_note_update', { ...mr, note_id: data.id, note: 'Two' });
  expect(reviewIn(gitlab).drafts).toMatchObject([{ note: 'Two', position: { new_line: 10 } }]);
  await server.call('mr_review.draft_note_update', { ...mr, note_id: data.id, file: LIMITS, line: 11 });
  expect(reviewIn(gitlab).drafts).toMatchObject([{ note: 'Two', position: { new_line: 11 } }]);
});

test('a comment on a commit is placed against its first parent', async () => {
  const at = '/projects/1/repository/commits';
  gitlab.on('GET', `${at}/abc`, { json: { id: 'abcdef', parent_ids: ['123', '456'] } });
  gitlab.on('GET', `${at}/abcdef/diff`, { json: [{ old_path: 'a', new_path: 'a', diff: '@@ -1 +1,2 @@\n+x\n y\n' }] });
  gitlab.on('POST', `${at}/abc/discussions`, { status: 201, json: { id: 'd' } });
  await server.call('repository.commit_discussion_create', {
    project_id: 1,
    commit_sha: 'abc',
    body: 'Hm',
    file: 'a',
    line: 2,
  });
  expect(sent()).toMatchObject({ base_sha: '123', start_sha: '123', head_sha: 'abcdef', old_line: 1, new_line: 2 });
});
