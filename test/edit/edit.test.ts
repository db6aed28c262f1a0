import fc from 'fast-check';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';
import { serveRepository } from './repository.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);
const withoutMergeRequests = useEmbedded(gitlab, { excludeTools: ['merge_request.create'] });

const onMain = { project_id: 'demo/app', branch: 'main', commit_message: 'Fix it\n\nBecause.' };
const onTopic = { branch: 'topic', start_branch: 'main' };
const edit = (edits: object[], more = {}, options = {}) =>
  server.call('repository.edit', { ...onMain, edits, ...more }, options);
const swap = (old_text: string, new_text?: string, more = {}) => ({ file_path: 'a', old_text, new_text, ...more });
const writes = () => gitlab.requests.filter(({ method }) => method === 'POST');

afterEach(() => expect(server.errors).toEqual([]));

test('edits several files in one commit, in order, reading each once', async () => {
  const repository = serveRepository(gitlab, { a: 'one\ntwo\nthree\n', 'run.sh': 'x x\n' });
  const { data, frames } = await edit([
    swap('one\ntwo\nthree', 'one\n2 $& $1\nthree'),
    swap('2', 'II'),
    swap('x', 'y', { file_path: 'run.sh', replace_all: true }),
  ]);
  expect(repository.texts()).toEqual({ a: 'one\nII $& $1\nthree\n', 'run.sh': 'y y\n' });
  expect(data.diff).toContain('updated a\n@@ line 2\n-two\n+2 $& $1\n@@ line 2\n-2 $& $1\n+II $& $1\nupdated run.sh');
  expect(data.id).toBe(repository.branches.get('main')!.get('a')!.commit);
  expect(writes()).toMatchObject([{ body: { actions: [{ file_path: 'a' }, { file_path: 'run.sh' }] } }]);
  expect(repository.branches.get('main')!.get('run.sh')!.executable).toBe(true);
  expect(gitlab.requests.filter(({ path }) => path.endsWith('/raw'))).toHaveLength(2);
  expect(frames.map(({ progress, total }) => `${progress}/${total}`)).toEqual(['0/3', '1/3', '2/3', '3/3']);
});

test.each([
  ['\ufeffa\r\nb\r\nc', 'a\nb', 'x\ny\nz', '\ufeffx\r\ny\r\nz\r\nc'],
  ['a\r\nb\r\n', '\nb', '', 'a\r\n'],
  ['a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['a\r\nb\nc\r\n', 'b', 'x\ny', 'a\r\nx\ny\nc\r\n'],
  ['a\r\nb\r\n', 'a\r\n', 'a\n', 'a\nb\r\n'],
  ['aabaabaaab', 'aabaaab', 'é', 'aabé'],
  ['a  b', '  ', ' ', 'a b'],
  ['a\n\nb', '\n\n', '\n', 'a\nb'],
  ['all', 'all', '', ''],
])('in %j, %j to %j gives %j', async (before, old_text, new_text, after) => {
  const repository = serveRepository(gitlab, { a: before });
  await edit([swap(old_text, new_text)]);
  expect(repository.texts().a).toBe(after);
});

test('every byte outside the match stays', async () => {
  const bytes = fc.uint8Array({ maxLength: 60 }).map((each) => Buffer.from(each));
  const lines = fc.array(fc.stringMatching(/^[a-cé$& ]{0,4}$/), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(
    bytes,
    bytes,
    lines,
    lines,
    fc.constantFrom('\n', '\r\n'),
    async (head, tail, from, to, end) => {
      const file = (text: string) => Buffer.concat([head, Buffer.from(text + end), tail]);
      gitlab.reset();
      const repository = serveRepository(gitlab, { a: file(`<<${from.join(end)}>>`) });
      await edit([swap(`<<${from.join('\n')}>>`, `(${to.join('\n')})`)]);
      expect(repository.branches.get('main')!.get('a')!.bytes).toEqual(file(`(${to.join(end)})`));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

const SOURCE = 'import x;\nconst retries = 3;\nrun(x);\naaa\n';

test.each([
  [[swap('const retrys = 3', '')], /not found[^]*\n2: const retries = 3;\n`/],
  [[swap('x', 'y')], /more than once[^]*1: import x;\n--\n3: run\(x\);/],
  [[swap('aa', 'b')], /more than once/],
  [[swap('run', 'go'), swap('run', 'go')], /edits\[1\].*not found/],
  [[swap('run', 'run')], /leave every file as it is/],
  [[swap('run')], /needs new_text/],
  [[swap('', 'new')], /needs old_text/],
  [[swap('run', '', { action: 'delete' })], /whole file/],
  [[{ action: 'delete', file_path: 'a' }, swap('run', 'go')], /moved or deleted/],
  [[swap('a', 'b', { file_path: 'gone' })], /"gone" was not found on the branch "main"/],
  [[swap('size', 'b', { file_path: 'lfs' })], /Git LFS/],
])('%j is refused, and nothing is written', async (edits, message) => {
  serveRepository(gitlab, { a: SOURCE, lfs: 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n' });
  expect(await edit(edits)).toMatchObject({ isError: true, text: expect.stringMatching(message) });
  expect(writes()).toEqual([]);
});

test('a very large file can be moved but not edited, and repetitive text is searched in time', async () => {
  serveRepository(gitlab, { a: 'a'.repeat(2e6), large: Buffer.alloc(11e6) });
  expect((await edit([swap('a', 'b', { file_path: 'large' })])).text).toMatch(/over 10 MB/);
  expect((await edit([swap(`${'a'.repeat(1e5)}b${'a'.repeat(1e5)}`, '')])).text).toMatch(/not found/);
  expect((await edit([{ previous_path: 'large', file_path: 'moved' }])).data.diff).toBe('moved large to moved');
});

test('a deliberate cut of most of a file needs no confirmation', async () => {
  const most = 'a line of some length\n'.repeat(300);
  const repository = serveRepository(gitlab, { a: `${most}end\n` });
  await edit([swap(most, '')]);
  expect(repository.texts().a).toBe('end\n');
});

test('creates, moves and deletes, and asks before a delete', async () => {
  const repository = serveRepository(gitlab, { a: 'one', b: 'two', c: 'three' });
  const edits = [
    { action: 'delete', file_path: 'a' },
    swap('two', '2', { action: 'move', previous_path: 'b' }),
    { action: 'create', file_path: 'b', new_text: 'new' },
    swap('new', 'newer', { file_path: 'b' }),
  ];
  expect((await edit(edits)).text).toMatch(/action "repository.edit" would delete "a"/);
  expect(writes()).toEqual([]);
  await edit(edits, {}, { confirm: true });
  expect(repository.texts()).toEqual({ a: '2', b: 'newer', c: 'three' });
});

test.each([
  swap('one', '1'),
  swap('one', '1', { previous_path: 'a', file_path: 'b' }),
  { action: 'delete', file_path: 'a' },
])('a commit that lands during %j is not overwritten', async (each) => {
  const repository = serveRepository(gitlab, { a: 'one' });
  const hold = gitlab.hold('POST', '/projects/:id/repository/commits');
  const call = edit([each], {}, { confirm: true });
  await hold.arrived;
  repository.push('a', 'one more');
  hold.release();
  expect((await call).text).toMatch(/has changed since/);
  expect(repository.texts()).toEqual({ a: 'one more' });
});

describe('with merge_request', () => {
  test('it is opened once', async () => {
    const repository = serveRepository(gitlab, { a: 'one' });
    const first = await edit([swap('one', 'two')], { ...onTopic, merge_request: {} });
    const second = await edit([swap('two', 'three')], { branch: 'topic', merge_request: {} });
    expect([first.data.merge_request, second.data.merge_request]).toEqual([
      { iid: 1, target_branch: 'main', created: true },
      { iid: 1, target_branch: 'main', created: false },
    ]);
    expect(repository.mergeRequests).toMatchObject([{ title: 'Fix it', source_branch: 'topic' }]);
    expect([repository.texts().a, repository.texts('topic').a]).toEqual(['one', 'three']);
  });

  test('the files are read while it is looked for', async () => {
    const repository = serveRepository(gitlab, { a: 'one' });
    await edit([swap('one', 'two')], onTopic);
    const held = ['merge_requests', 'repository/files/*'].map((tail) => gitlab.hold('GET', `/projects/:id/${tail}`));
    const call = edit([swap('two', 'three')], { branch: 'topic', merge_request: {} });
    await Promise.all(held.map(({ arrived }) => arrived));
    for (const { release } of held) release();
    expect((await call).frames.map(({ progress }) => progress)).toEqual([0, 1, 2, 3]);
    expect(repository.texts('topic').a).toBe('three');
  });

  test("it targets the default branch, is not a fork's, and runs no quick action", async () => {
    const { mergeRequests } = serveRepository(gitlab, { a: 'one' });
    mergeRequests.push({ source_branch: 'topic', target_branch: 'x', source_project_id: 2, target_project_id: 1 });
    await edit([swap('one', 'two')], onTopic);
    const { data } = await edit([swap('two', 'three')], { branch: 'topic', merge_request: { description: '/merge' } });
    expect(mergeRequests[1]).toMatchObject({ target_branch: 'main', description: expect.stringMatching(/^.+merge/) });
    expect(mergeRequests[1].description).not.toMatch(/^\/merge/);
    expect(data.warnings).toContain('Kept as text, not run: /merge.');
  });

  test('one that cannot be opened is refused before the commit', async () => {
    serveRepository(gitlab, { a: 'one' });
    const params = { ...onMain, edits: [swap('one', 'two')], merge_request: {} };
    expect((await server.call('repository.edit', params)).text).toMatch(/target other than "main"/);
    const excluded = await withoutMergeRequests.call('repository.edit', { ...params, ...onTopic });
    expect(excluded.text).toMatch(/merge_request\.create/);
    expect(writes()).toEqual([]);
  });

  test('a failure says that the commit stands', async () => {
    serveRepository(gitlab, { a: 'one' });
    gitlab.on('POST', '/projects/:id/merge_requests', { status: 403, json: { message: '403 Forbidden' } });
    const { text } = await edit([swap('one', 'two')], { ...onTopic, merge_request: {} });
    expect(text).toMatch(/The commit c+2 is on topic, so do not repeat the edits/);
  });
});
