// A write of a whole file, page or description asks first where it would lose much of what is there.
import { useEmbedded } from '../support/embedded.js';
import { fakeIssue, fakeMergeRequest, fakeWikiPage } from '../support/handlers/issuables.js';
import { fakeRepository, HEAD, pointerTo } from '../support/handlers/repository.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const lines = (count: number, from = 1) =>
  Array.from({ length: count }, (_, index) => `    const value${from + index} = compute(${from + index});\n`).join('');
const commit = { project_id: 42, branch: 'main', commit_message: 'Edit' };

/** What the call wants confirmed, or `undefined` if it writes without asking. */
async function questionOf(id: string, params: object) {
  const before = writes(gitlab).length;
  const { isError, text } = await server.call(id, params);
  if (isError) expect(text).toContain('confirm=true');
  expect(writes(gitlab).length - before).toBe(isError ? 0 : 1);
  return isError ? text : undefined;
}

function updateFile(stored: string, content: string, more = {}) {
  fakeRepository(gitlab, { 'a.ts': stored });
  return questionOf('repository.file_update', { ...commit, file_path: 'a.ts', content, ...more });
}

const read = (more = {}) => server.call('repository.file_get', { project_id: 42, file_path: 'a.ts', ...more });

describe('a file that one read does not hold', () => {
  test.each([1500, 800])('of %i lines: the part that was read is not written back unasked', async (count) => {
    const { files } = fakeRepository(gitlab, { 'a.ts': lines(count) });
    const { data, text } = await read();
    expect(text).toContain(`only a part of the file (lines 1 to ${data.end_line} of ${count})`);
    const update = { ...commit, file_path: 'a.ts', content: `// New\n${data.content}` };
    expect(await questionOf('repository.file_update', update)).toMatch(
      new RegExp(
        `drop all of "a.ts" after line ${data.end_line}, .* from ${count} lines \\(\\d+ KB\\) to ${data.end_line + 1} lines`,
      ),
    );
    await server.call('repository.file_update', update, { confirm: true });
    expect(files['a.ts']).toBe(update.content);
  });

  test('nor are two parts of three, with as much added as is lost', async () => {
    fakeRepository(gitlab, { 'a.ts': lines(1600) });
    const first = (await read()).data;
    const second = (await read({ start_line: first.end_line + 1 })).data;
    const content = first.content + second.content + lines(300, 5000);
    expect(await questionOf('repository.file_update', { ...commit, file_path: 'a.ts', content })).toContain(
      `after line ${second.end_line}`,
    );
  });
});

describe('repository.file_update', () => {
  const compact = (text: string) => text.replaceAll(' ', '').replaceAll('\n', '');

  test.each([
    ['one changed line', lines(1500), lines(1500).replace('value9 ', 'nine ')],
    ['a tenth deleted', lines(1500), lines(600) + lines(750, 751)],
    ['the last function deleted', lines(1500), lines(1460)],
    ['minified', lines(1500).replaceAll('    ', ' '.repeat(40)), compact(lines(1500))],
    ['other line ends', lines(1500).replaceAll('\n', '\r\n'), lines(1500)],
    ['a rewrite of like size', lines(1500), lines(1300, 5000)],
    ['a rewrite that keeps a line at the cut', lines(1500), lines(1400, 5000) + lines(1, 783)],
    ['a small file emptied', lines(20), ''],
    [
      'a placeholder that is stored',
      `${lines(9)}// ... existing code ...\n`,
      `${lines(5)}  // ... existing code ...\n`,
    ],
    ['dots in an example', lines(9), `${lines(9)}// ...\n`],
    ...[
      '  ...rest,',
      'const { a, ...rest } = b; // same',
      '// Loading...',
      '- Existing tests unchanged',
      'f(...remaining)',
      "log('The rest is unchanged...')",
    ].map((line) => [line, lines(20), `${lines(12)}${line}\n`]),
  ])('does not ask for %s', async (_name, stored, content) => {
    expect(await updateFile(stored, content)).toBeUndefined();
  });

  test.each([
    '// ... rest of file unchanged ...',
    '# ... existing code ...',
    '  /* rest of the file remains the same */',
    '<!-- … remaining content omitted … -->',
    '{/* ...existing code... */}',
    '-- (remainder unchanged)',
    '; ... unchanged ...',
    "' ... rest of module ...",
    '[... rest of the page unchanged ...]',
    '*(Rest of the document stays the same)*',
    '... (truncated)',
    '...rest of file unchanged...',
    'function b() { /* ... unchanged ... */ }',
  ])('asks for %s, wherever it stands', async (line) => {
    expect(await updateFile(lines(9), `${lines(4)}${line}\n${lines(5, 5)}`)).toContain(JSON.stringify(line.trim()));
  });

  test.each(['// ...', '# other methods unchanged', '...', '// rest of the code here'])(
    'asks for %s where text has gone',
    async (line) => expect(await updateFile(lines(20), `${lines(12)}${line}`)).toContain('placeholder'),
  );

  test.each([
    ['some chosen lines', lines(300), lines(200), {}, /from 300 lines \(10 KB\) to 200 lines \(7 KB\), losing 100 of/],
    ['base64', lines(300), btoa(lines(20)), { encoding: 'base64' }, /to 20 lines/],
    ['a new branch', lines(300), '', { branch: 'new', start_branch: 'main' }, /to 0 lines/],
    ['a file too large to read', 'x'.repeat(3e6), 'x', {}, /from at least 3000 KB to 1 bytes/],
  ])('asks for %s', async (_name, stored, content, more, question) => {
    expect(await updateFile(stored, content, more)).toMatch(question);
  });

  test('writes nothing if the file cannot be read, and leaves a missing one to GitLab', async () => {
    gitlab.on('GET', '*/raw', { status: 403, json: {} }, { times: 1 });
    fakeRepository(gitlab, {});
    const update = () => server.call('repository.file_update', { ...commit, file_path: 'a.ts', content: 'a' });
    expect([(await update()).text, writes(gitlab)]).toEqual([expect.stringContaining('403'), []]);
    expect((await update()).text).toContain("doesn't exist");
  });
});

describe('a file in LFS', () => {
  beforeEach(() => void fakeRepository(gitlab, { 'a.ts': lines(300) }, ['a.ts']));
  const update = (content: string) => questionOf('repository.file_update', { ...commit, file_path: 'a.ts', content });

  test('is read as its content, and a pointer is called one', async () => {
    expect((await read()).data.content).toBe(lines(300));
    expect((await read({ lfs: false })).text).toContain('This is a Git LFS pointer');
  });

  test('is measured by its content, not its pointer', async () => {
    expect(await update(lines(10))).toContain('from 300 lines');
    expect(await update(pointerTo('other'))).toContain('with the text of a pointer');
    expect(await update(lines(301))).toBeUndefined();
  });

  test('is not taken out of LFS unasked', async () => {
    const actions = [{ action: 'update', file_path: 'a.ts', content: lines(301) }];
    expect(await questionOf('repository.commit_create', { ...commit, actions })).toContain('out of Git LFS');
  });
});

describe('repository.commit_create', () => {
  beforeEach(() => void fakeRepository(gitlab, { 'a.ts': lines(300), 'b.ts': lines(300) }));
  const ask = (actions: object[], more = {}) => questionOf('repository.commit_create', { ...commit, actions, ...more });
  const update = (file_path: string, count: number) => ({ action: 'update', file_path, content: lines(count) });
  const move = { action: 'move', previous_path: 'a.ts', file_path: 'c.ts' };

  test('names all that would go, in one question', async () => {
    expect(await ask([update('a.ts', 9), { action: 'delete', file_path: 'b.ts' }])).toMatch(
      /delete "b.ts", and shrink "a.ts"/,
    );
  });

  test('follows a move, and starts where the commit starts', async () => {
    expect(await ask([{ ...move, content: 'c' }])).toContain('shrink "a.ts"');
    expect(await ask([move, update('c.ts', 9)])).toContain('shrink "a.ts"');
    expect(await ask([update('a.ts', 9)], { branch: 'new', start_sha: HEAD })).toContain('shrink "a.ts"');
  });

  test('does not ask for edits, moves and new files, and reads only what it replaces', async () => {
    expect(
      await ask([move, update('b.ts', 290), { action: 'create', file_path: 'a.ts', content: '' }]),
    ).toBeUndefined();
    expect(gitlab.requests.filter(({ path }) => path.endsWith('/raw'))).toHaveLength(1);
  });
});

test.each([
  ['wiki.update', (text) => fakeWikiPage(gitlab, 'home', text), 'content', { slug: 'home' }],
  ['issue.update', (description) => fakeIssue(gitlab, { description }), 'description', { issue_iid: 7 }],
  [
    'merge_request.update',
    (description) => fakeMergeRequest(gitlab, { description }),
    'description',
    { merge_request_iid: 7 },
  ],
])('%s has the same guard', async (id, store, name, which) => {
  store(lines(100));
  const ask = (text: string) => questionOf(id, { project_id: 42, ...which, [name]: text });
  expect(await ask('')).toContain('from 100 lines');
  expect(await ask(`${lines(95)}<!-- rest unchanged -->`)).toContain('placeholder');
  expect(await ask(lines(95))).toBeUndefined();
});
