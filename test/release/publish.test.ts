import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { failure, KIB, sha256, stored, useDisk } from '../files/setup.js';
import { startServer, useGitLab, useServer, writes } from '../support/server.js';

const disk = useDisk();
const gitlab = useGitLab();
const server = useServer(gitlab, { env: disk.env });

const FILES = { 'a.bin': randomBytes(100 * KIB), 'b.bin': randomBytes(60 * KIB), 'docs/c.txt': Buffer.from('notes') };
const NAMES = [...Object.keys(FILES), 'SHA256SUMS'];
const SUMS = Object.entries(FILES)
  .map(([name, content]) => `${sha256(content)}  ${name}\n`)
  .join('');
const TOTAL = 160 * KIB + 5 + SUMS.length;
const RELEASE = { project_id: 1, tag_name: 'v2.0.0', ref: 'main', name: 'Two', description: 'Notes', recursive: true };

const TAGS = '/projects/1/repository/tags';
const RELEASES = '/projects/1/releases';
const file = (name) => `/projects/1/packages/generic/app/v2.0.0/${name}`;

const project = () => gitlab.state.projects[0];
const released = () => project().releases.filter(({ tag_name }) => tag_name === 'v2.0.0');
const publish = (params = {}, options?, by = server) =>
  by.call('release.publish', { ...RELEASE, directory_path: disk.at('dist'), ...params }, options);

beforeEach(() => {
  for (const [name, content] of Object.entries(FILES)) disk.write(`dist/${name}`, content);
});

function expectOneWholeRelease() {
  expect(project().tags.filter(({ name }) => name === 'v2.0.0')).toMatchObject([{ at: 'main' }]);
  expect(project().packages).toHaveLength(1);
  expect(
    stored(gitlab)
      .map((each) => [each.filename, each.sha256])
      .sort(),
  ).toEqual(
    Object.entries({ ...FILES, SHA256SUMS: SUMS })
      .map(([name, content]) => [name, sha256(content)])
      .sort(),
  );
  const links = NAMES.map((name) => ({ name, url: `${gitlab.url}/api/v4${file(name)}`, link_type: 'package' }));
  expect(released()).toMatchObject([{ name: 'Two', description: 'Notes', links }]);
}

async function expectRefusal(params, message) {
  gitlab.requests.length = 0;
  const outcome = await publish(params);
  expect(failure(outcome)).toMatch(message);
  expect([writes(gitlab), outcome.frames]).toEqual([[], []]);
}

it('warns if GitLab makes the release without returning it', async () => {
  gitlab.on('POST', RELEASES, (_request, usual) => usual().then(() => ({ status: 201 })));
  expect((await publish()).data.warnings).toEqual([expect.stringContaining('did not return it')]);
  expectOneWholeRelease();
});

it('tags, uploads in one byte series, adds SHA256SUMS, and then creates the release with its links', async () => {
  disk.write('dist/.env');
  const { data, frames } = await publish();
  expectOneWholeRelease();
  expect(readFileSync(stored(gitlab).at(-1).file, 'utf8')).toBe(SUMS);
  const order = writes(gitlab).map(({ path }) => path);
  expect([order[0], ...order.slice(4)]).toEqual([TAGS, file('SHA256SUMS'), RELEASES]);
  expect(frames).toEqual([
    ...[64 * KIB, 128 * KIB].map((progress) => ({
      progress,
      total: TOTAL,
      message: `Read ${progress} / ${TOTAL} bytes, preparing the upload`,
    })),
    { progress: TOTAL, total: TOTAL, message: 'Published 4 of 4 files' },
  ]);
  expect(data).toMatchObject({
    web_url: `${gitlab.url}/demo/app/-/releases/v2.0.0`,
    total_bytes: TOTAL,
    this_call: { created_tag: true, uploaded_files: 4, added_links: 4, created_release: true },
    skipped: [expect.stringContaining('.env')],
  });
});

it('writes nothing when all is there, however the project is named', async () => {
  await publish({ project_id: 'demo/app' });
  gitlab.requests.length = 0;
  const { data } = await publish();
  expect(data.this_call).toEqual({ created_tag: false, uploaded_files: 0, added_links: 0, created_release: false });
  expect(writes(gitlab)).toEqual([]);
  expectOneWholeRelease();
});

const STEPS = [['POST', TAGS], ...NAMES.map((name) => ['PUT', file(name)]), ['POST', RELEASES]];

describe.each(STEPS)('interrupted at %s %s, a second call ends in the same single release', (method, path) => {
  const finish = async () => {
    expect(await publish()).toMatchObject({ isError: false });
    expectOneWholeRelease();
  };
  const fail = async () => {
    const outcome = await publish();
    expect(failure(outcome)).toContain('safe to call release.publish again');
    expect(outcome.frames.filter(({ progress }) => progress === TOTAL)).toEqual([]);
  };

  it('after a failure', async () => {
    gitlab.on(method, path, { status: 500 }, { times: 1 });
    await fail();
    expect(released()).toEqual([]);
    await finish();
  });

  it('after a write whose reply was lost', async () => {
    gitlab.on(method, path, async (_request, usual) => (await usual(), { reset: true }), { times: 1 });
    await fail();
    await finish();
    expect(writes(gitlab)).toHaveLength(STEPS.length);
  });

  it('after a cancel', async () => {
    const hold = gitlab.hold(method, path);
    const cancel = new AbortController();
    const call = publish({}, { signal: cancel.signal });
    await hold.arrived;
    cancel.abort();
    await expect(call).rejects.toThrow();
    expect(released()).toEqual([]);
    hold.release();
    await finish();
  });
});

it('counts only the missing bytes in a second call', async () => {
  gitlab.on('PUT', file('b.bin'), { status: 500 }, { times: 1 });
  await publish();
  const total = 60 * KIB + SUMS.length;
  expect((await publish()).frames).toEqual([{ progress: total, total, message: 'Published 4 of 4 files' }]);
});

it('adds its links to a release that was made without files, also over two calls', async () => {
  await server.call('release.create', { ...RELEASE, recursive: undefined });
  const lost = async (_request, usual) => (await usual(), { reset: true });
  gitlab.on('POST', `${RELEASES}/v2.0.0/assets/links`, lost, { skip: 1, times: 1 });
  expect(failure(await publish())).toContain('Added 1 of 4 links');
  expect((await publish()).data.this_call).toMatchObject({ added_links: 2, created_release: false });
  expectOneWholeRelease();
});

it('makes a package version of a tag with a slash', async () => {
  expect((await publish({ tag_name: 'cli/v2' })).data).toMatchObject({ package_version: 'cli-v2' });
});

describe('it refuses before any write', () => {
  it('a tag on another commit', async () => {
    await expectRefusal({ tag_name: 'v1.1.0' }, /tag "v1.1.0" is on commit \w{40}, but ref "main" is at \w{40}/);
    expect((await publish({ tag_name: 'v1.1.0', ref: undefined })).data.this_call.created_tag).toBe(false);
  });

  it('a new tag without a ref', () => expectRefusal({ ref: undefined }, /no tag "v2.0.0". Give ref/));

  it('a file that is there with other content', async () => {
    const other = { package_name: 'app', package_version: 'v2.0.0', file_name: 'docs/c.txt', content_base64: 'eA==' };
    await server.call('package.publish', { project_id: 1, ...other });
    await expectRefusal({}, /other content under docs\/c.txt \(package_file_id \d+\)/);
  });

  it('a further file for a finished release, as SHA256SUMS would change', async () => {
    await publish();
    disk.write('dist/d.bin');
    await expectRefusal({}, /other content under SHA256SUMS/);
  });

  it('a release with other notes, or with a link of the same name', async () => {
    await publish();
    await expectRefusal({ description: 'Other' }, /exists with another description/);
    await expectRefusal(
      { package_name: 'other' },
      /already links a.bin, b.bin, docs\/c.txt, SHA256SUMS to another URL/,
    );
  });

  it("the folder's own SHA256SUMS, unless it is the same", async () => {
    disk.write('dist/SHA256SUMS', 'stale');
    await expectRefusal({}, /SHA256SUMS that differs/);
    disk.write('dist/SHA256SUMS', SUMS);
    await publish();
    expectOneWholeRelease();
  });

  it('a file name that GitLab would not take', async () => {
    disk.write('dist/my file');
    await expectRefusal({}, /Rename "my file"/);
  });

  it('when it cannot tell what is there', async () => {
    gitlab.on('GET', `${RELEASES}/v2.0.0`, { status: 403 });
    await expectRefusal({}, /403/);
  });

  it.each(['tag.create', 'package.publish', 'release.link_create'])('the work of an excluded %s', async (id) => {
    const strict = await startServer(gitlab, { env: disk.env, args: [`--exclude-tools=${id}`] });
    const outcome = await publish({}, {}, strict).finally(() => strict.close());
    expect(failure(outcome)).toContain(`${id} is excluded`);
    expect(writes(gitlab)).toEqual([]);
  });
});

test('a large folder reports its hashing below the byte series, also when nothing is left to send', async () => {
  const size = 33 * KIB * KIB;
  disk.write('large/a.bin', Buffer.alloc(size));
  const framesOfCall = async () => (await publish({ directory_path: disk.at('large') })).frames;
  const hashed = { progress: 32 / 33, message: `Hashed ${32 * KIB * KIB} / ${size} bytes` };
  expect((await framesOfCall()).slice(0, 2)).toMatchObject([hashed, { progress: KIB * KIB, total: size + 72 }]);
  expect(await framesOfCall()).toEqual([hashed, { progress: 1, total: 1, message: 'Published 2 of 2 files' }]);
});
