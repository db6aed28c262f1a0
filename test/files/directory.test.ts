import { randomBytes } from 'node:crypto';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useGitLab, useServer, writes } from '../support/server.js';
import { failure, KIB, PACKAGE, PACKAGE_FILE, sha256, stored, useDisk } from './setup.js';

const disk = useDisk();
const gitlab = useGitLab();
const server = useServer(gitlab, { env: disk.env });

const publish = (params = {}, options?) =>
  server.call('package.publish_directory', { ...PACKAGE, directory_path: disk.inside, ...params }, options);
const names = () =>
  stored(gitlab)
    .map(({ filename }) => filename)
    .sort();
const writeMany = (count) => Array.from({ length: count }, (_, index) => disk.write(`f${1000 + index}`));

it('sends one series across the files, even when one is sent again', async () => {
  const contents = { a: randomBytes(100 * KIB), b: randomBytes(92 * KIB), c: Buffer.alloc(0) };
  for (const [name, content] of Object.entries(contents)) disk.write(name, content);
  gitlab.on('PUT', '*/b', { status: 429, headers: { 'retry-after': '0' } }, { times: 1 });
  const { frames, data } = await publish();
  const total = 192 * KIB;
  expect(frames).toEqual([
    { progress: 65536, total, message: `Read 65536 / ${total} bytes, preparing the upload` },
    { progress: 131072, total, message: `Read 131072 / ${total} bytes, preparing the upload` },
    { progress: total, total, message: 'Published 3 of 3 files' },
  ]);
  const published = Object.entries(contents).map(([file_name, content]) => ({ file_name, sha256: sha256(content) }));
  expect(data).toMatchObject({ total_files: 3, total_bytes: total, published });
});

describe('which files', () => {
  beforeEach(() => {
    for (const name of ['a.txt', 'b.zip', '.env', 'sub/c.txt', 'sub/.key']) disk.write(name);
    symlinkSync(disk.at('a.txt'), disk.at('link'));
    symlinkSync(disk.inside, disk.at('sub/loop'));
  });

  it('names what it skipped, and the way to take it', async () => {
    const skipped = [
      '.env (hidden; see include_hidden)',
      'link (link; see follow_links)',
      'sub (folder; see recursive)',
    ];
    const { data, text } = await publish();
    expect(data).toMatchObject({ skipped, total_skipped: 3 });
    expect(text).toContain('.env');
  });

  it.each([
    [{}, ['a.txt', 'b.zip']],
    [{ recursive: true }, ['a.txt', 'b.zip', 'sub/c.txt']],
    [{ include_hidden: true }, ['.env', 'a.txt', 'b.zip']],
    [{ recursive: true, follow_links: true }, ['a.txt', 'b.zip', 'link', 'sub/c.txt']],
    [{ recursive: true, include_pattern: '*.txt' }, ['a.txt', 'sub/c.txt']],
    [{ recursive: true, include_pattern: 'sub/*' }, ['sub/c.txt']],
    [{ recursive: true, include_pattern: '**/*.{zip,txt}' }, ['a.txt', 'b.zip', 'sub/c.txt']],
  ])('takes with %j: %j', async (params, expected) => {
    await publish(params, { confirm: true });
    expect(names()).toEqual(expected);
  });

  it.each([
    [{ include_pattern: '*.exe' }, () => {}, /No file .* matches "\*\.exe".*a\.txt/],
    [{ include_pattern: '*a'.repeat(101) }, () => {}, /200 characters/],
    [{}, () => disk.write('z z.txt'), /Nothing was published.*"z z\.txt"/],
    [
      { follow_links: true },
      () => (writeFileSync(join(disk.outside, 'secret'), ''), symlinkSync(join(disk.outside, 'secret'), disk.at('z'))),
      /outside the allowed folders/,
    ],
  ])('%#: refuses before it sends anything', async (params, prepare, wording) => {
    prepare();
    expect(failure(await publish(params))).toMatch(wording);
    expect(gitlab.requests).toEqual([]);
  });
});

it('lets one file create the package, then sends twelve at once', async () => {
  writeMany(14);
  gitlab.on('PUT', '*/f1000', { status: 400 });
  const first = gitlab.hold('PUT', '*/f1001');
  const rest = Array.from({ length: 12 }, () => gitlab.hold('PUT', /f10(0[2-9]|1\d)$/));
  const call = publish();
  await first.arrived;
  await server.client.ping();
  expect(writes(gitlab)).toHaveLength(2);
  first.release();
  await Promise.all(rest.map(({ arrived }) => arrived));
  for (const hold of rest) hold.release();
  expect(failure(await call)).toContain('Published 13 of 14 files');
});

it.each([{ status: 500 }, { reset: true }, { json: { id: 1, file_sha256: 'other' } }])(
  'lists both sides when one file gets %j, and sends no closing frame',
  async (reply) => {
    for (const name of ['a', 'b', 'c']) disk.write(name);
    gitlab.on('PUT', '*/b', reply);
    const outcome = await publish();
    expect(failure(outcome)).toMatch(/Published 2 of 3 files\.\nFailed: b: .*\nPublished: a, c\./);
    expect([outcome.frames, writes(gitlab).length]).toEqual([[], 3]);
  },
);

it.each([
  [401, 1],
  [500, 20],
])('gives up on a GitLab that answers %i to everything, after %i', async (status, attempts) => {
  writeMany(100);
  gitlab.on('PUT', PACKAGE_FILE, { status });
  expect(failure(await publish())).toMatch(/Published 0 of 100[^]*Not tried: f10/);
  expect(writes(gitlab)).toHaveLength(attempts);
});

it('starts no further file after a cancel', async () => {
  writeMany(30);
  const holds = Array.from({ length: 12 }, () => gitlab.hold('PUT', /f10(?!00)/));
  const cancel = new AbortController();
  const call = publish({}, { signal: cancel.signal });
  await Promise.all(holds.map(({ arrived }) => arrived));
  cancel.abort();
  await expect(call).rejects.toThrow();
  await server.client.ping();
  expect([names(), writes(gitlab).length]).toEqual([['f1000'], 13]);
  for (const { release } of holds) release();
  await publish();
  expect([names().length, writes(gitlab).length]).toEqual([30, 30]);
});

it('keeps the result small, and the log clean, for many files', async () => {
  writeMany(400);
  const { data } = await publish();
  expect([data.total_files, names().length]).toEqual([400, 400]);
  expect(JSON.stringify(data).length).toBeLessThan(8000);
  expect(server.stderr.filter((line) => line.includes('Warning'))).toEqual([]);
});
