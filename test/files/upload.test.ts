import { randomBytes } from 'node:crypto';
import { appendFileSync, truncateSync, writeFileSync } from 'node:fs';
import { useGitLab, useServer, writes } from '../support/server.js';
import { failure, KIB, MIB, PACKAGE, PACKAGE_FILE, sha256, stored, useDisk } from './setup.js';

const disk = useDisk();
const gitlab = useGitLab({ basePath: '/gitlab' });
const server = useServer(gitlab, { env: disk.env, args: ['--upload-max-file-size=200MB'] });

const UPLOADS = '/projects/1/uploads';
const LINKS = '/projects/1/releases/:tag/assets/links';
const uploads = () => gitlab.state.projects[0].uploads;
const publish = (params, options?) => server.call('package.publish', { ...PACKAGE, ...params }, options);

const reading = (progress, total) => ({
  progress,
  total,
  message: `Read ${progress} / ${total} bytes, preparing the upload`,
});
const closing = (total) => ({ progress: total, total, message: `Read ${total} bytes, uploading to GitLab` });

describe.each([
  ['project.upload', { project_id: 1 }, 'POST', UPLOADS, uploads],
  ['package.publish', PACKAGE, 'PUT', PACKAGE_FILE, () => stored(gitlab)],
  ['package.publish_and_link', { ...PACKAGE, tag_name: 'v1.0.0' }, 'PUT', PACKAGE_FILE, () => stored(gitlab)],
])('%s', (id, params, method, route, kept) => {
  const send = (file_path, options?) => server.call(id, { ...params, file_path }, options);

  it.each([
    [0, []],
    [64 * KIB, []],
    [128 * KIB + 1, [64 * KIB, 128 * KIB]],
    [5 * MIB, Array.from({ length: 19 }, (_, index) => (index + 1) * 256 * KIB)],
  ])('sends %i bytes whole, with frames on the steps and one at the end', async (size, marks) => {
    const content = randomBytes(size);
    const { frames } = await send(disk.write('a.bin', content));
    expect(frames).toEqual([...marks.map((mark) => reading(mark, size)), closing(size)]);
    expect(kept()).toMatchObject([{ filename: 'a.bin', size, sha256: sha256(content) }]);
  });

  it.each([false, true])('sends again after a 429 (early: %s), and counts each byte once', async (early) => {
    const content = randomBytes(20 * MIB);
    gitlab.on(method, route, { status: 429, headers: { 'retry-after': '0' }, early }, { times: 1 });
    const { frames } = await send(disk.write('a.bin', content));
    expect(frames.map(({ progress }) => progress / MIB)).toEqual(Array.from({ length: 20 }, (_, index) => index + 1));
    expect(frames.at(-1)).toEqual(closing(20 * MIB));
    expect(kept()).toMatchObject([{ sha256: sha256(content) }]);
  });

  it.each([
    [{ status: 500 }, /500.*may have succeeded/],
    [{ status: 502, html: '<h1>Bad gateway</h1>' }, /502 with an HTML page.*may have succeeded/],
    [{ reset: true }, /no answer.*may have succeeded/],
    [{ json: { id: 1 }, cutAfter: 3 }, /cut short.*may have succeeded/],
    [{ html: '<form>Sign in</form>' }, /HTML page, not JSON/],
    [{ status: 204 }, /without an object/],
    [{ json: {} }, /does not confirm/],
    [{ status: 405, json: { message: '405 Method Not Allowed' } }, /moved/],
  ])('answered with %j, is an error and writes once', async (reply, wording) => {
    gitlab.on(method, route, reply);
    expect(failure(await send(disk.write('a.bin')))).toMatch(wording);
    expect(writes(gitlab)).toHaveLength(1);
  });

  it('reports a 413 that comes in the middle of the upload', async () => {
    gitlab.on(method, route, { status: 413, html: '<h1>nginx</h1>', headers: { connection: 'close' }, early: true });
    expect(failure(await send(disk.large('a.bin')))).toMatch(/413.*more than GitLab/);
  });

  it('counts no further than GitLab reads, and a cancel ends the request', async () => {
    const hold = gitlab.hold(method, route, { afterBytes: MIB });
    const cancel = new AbortController();
    let count = 0;
    const call = send(disk.large('a.bin'), { signal: cancel.signal, onFrame: ({ progress }) => (count = progress) });
    await hold.arrived;
    // Time enough to read on, measured by work: the same server sends 32 MiB elsewhere meanwhile.
    await publish({ package_name: 'other', file_path: disk.write('b.bin', Buffer.alloc(32 * MIB)) });
    expect(count).toBeLessThan(24 * MIB);
    cancel.abort();
    await expect(call).rejects.toThrow();
    await server.client.ping();
    hold.release();
    await hold.aborted;
    expect(kept()).toEqual([]);
  });
});

describe('a file that changes while it is read', () => {
  it.each([
    ['grows', (path) => appendFileSync(path, 'more')],
    ['shrinks', (path) => truncateSync(path, 40 * MIB)],
    ['is rewritten in place', (path) => writeFileSync(path, 'new', { flag: 'r+' })],
  ])('is not published if it %s', async (_name, change) => {
    const hold = gitlab.hold('PUT', PACKAGE_FILE, { afterBytes: MIB });
    const call = publish({ file_path: disk.large('a.bin') });
    await hold.arrived;
    change(disk.at('a.bin'));
    hold.release();
    expect(failure(await call)).toContain('changed while it was being read');
    await hold.aborted;
    expect(stored(gitlab)).toEqual([]);
  });
});

describe('project.upload', () => {
  const upload = (params) => server.call('project.upload', { project_id: 1, content_base64: 'aGk=', ...params });

  it('returns the Markdown and a full URL', async () => {
    const { data } = await upload({ filename: 'Bild ü.png' });
    expect(data).toMatchObject({ alt: 'Bild_ü', markdown: `![Bild_ü](${data.url})` });
    expect(data.full_url).toBe(`${gitlab.url}/-/project/1${data.url}`);
  });

  it('does not double a sub-path that GitLab already gave', async () => {
    gitlab.on('POST', UPLOADS, { json: { url: '/uploads/s/a', full_path: '/gitlab/-/project/1/uploads/s/a' } });
    expect((await upload({ filename: 'a' })).data.full_url).toBe(`${gitlab.url}/-/project/1/uploads/s/a`);
  });

  it('keeps a name with quotes and line breaks as a name', async () => {
    await upload({ filename: 'a"\r\n\r\nb\\' });
    expect(uploads()).toMatchObject([{ filename: 'a_____b_', sha256: sha256('hi') }]);
  });

  it.each([
    [{}, 'filename is required with content_base64'],
    [{ filename: 'a', content_base64: 'hello, world' }, 'not valid base64'],
    [{ filename: 'a', content_base64: null }, 'Give one of file_path, content_base64'],
    [{ file_path: '/a' }, 'cannot be used together'],
  ])('refuses %j', async (params, wording) => {
    expect(failure(await upload(params))).toContain(wording);
    expect(gitlab.requests).toEqual([]);
  });
});

describe('package.publish', () => {
  const hi = { file_name: 'a.txt', content_base64: 'aGk=' };

  it.each(['docs/a+b.txt', 'docs%2Fa%2Bb.txt'])('publishes %s, and returns no signed URL', async (file_name) => {
    const { data, result } = await publish({ ...hi, file_name, status: 'hidden' });
    const url = `${gitlab.url}/api/v4/projects/1/packages/generic/app/1.0.0/docs/a%2Bb.txt`;
    const [{ id }] = stored(gitlab);
    expect(data).toMatchObject({ package_file_id: id, file_name: 'docs/a+b.txt', size: 2, sha256: sha256('hi'), url });
    expect(gitlab.requests).toMatchObject([{ query: { select: 'package_file', status: 'hidden' } }]);
    expect(JSON.stringify(result)).not.toContain('Signature');
  });

  it('takes 2 MB of base64', async () => {
    const content = randomBytes(1.5 * MIB);
    expect((await publish({ ...hi, content_base64: content.toString('base64') })).data.sha256).toBe(sha256(content));
  });

  it.each([{ file_sha256: sha256('other') }, { size: 1 }])('is an error if GitLab stored %j', async (damage) => {
    gitlab.on('PUT', PACKAGE_FILE, { json: { id: 5, package_id: 4, ...damage } });
    expect(failure(await publish(hi))).toMatch(/Checksum mismatch.*package_file_id 5/);
  });

  it('says so if GitLab gives no checksum', async () => {
    gitlab.on('PUT', PACKAGE_FILE, { status: 201, json: { message: '201 Created' } });
    expect(await publish(hi)).toMatchObject({ isError: false, text: expect.stringContaining('no SHA-256') });
  });

  it.each([
    ...['a b', '../a', 'a//b', '~a', 'a@', 'ü', 'a?status=hidden'].map((file_name) => ({ file_name })),
    { package_name: 'a/b' },
    { package_version: '1..2' },
  ])('refuses %j before it sends anything', async (params) => {
    expect(failure(await publish({ ...hi, ...params }))).toMatch(new RegExp(`${Object.keys(params)[0]}.*letters`));
    expect(gitlab.requests).toEqual([]);
  });

  it('refuses a file over the limit', async () => {
    truncateSync(disk.write('a.bin'), 200 * MIB + 1);
    expect(failure(await publish({ file_path: disk.at('a.bin') }))).toMatch(/200MB.*--upload-max-file-size/);
    expect(gitlab.requests).toEqual([]);
  });
});

describe('package.publish_and_link', () => {
  const link = (params = {}) =>
    server.call('package.publish_and_link', {
      ...{ ...PACKAGE, file_name: 'a.txt', content_base64: 'aGk=', tag_name: 'v1.0.0' },
      ...params,
    });

  it('warns if GitLab takes the link without returning it', async () => {
    gitlab.on('POST', '*/assets/links', { status: 201 });
    expect((await link()).data.warnings).toEqual([expect.stringContaining('did not return it')]);
  });

  it.each([
    [{}, { name: 'a.txt', link_type: 'package' }],
    [
      { link_name: 'Guide', link_type: 'runbook' },
      { name: 'Guide', link_type: 'runbook' },
    ],
  ])('links the file with %j', async (params, expected) => {
    const { data } = await link(params);
    expect(data.release_link).toMatchObject({ ...expected, url: data.package.url });
    expect(gitlab.state.projects[0].releases[0].links).toMatchObject([expected]);
  });

  it.each([{ status: 404 }, { status: 500 }, { reset: true }, { html: '<p>' }])(
    'says that the file is published when the link gets %j',
    async (reply) => {
      gitlab.on('POST', LINKS, reply);
      expect(failure(await link())).toMatch(/a\.txt is published at http.*release\.link_create/);
      expect(writes(gitlab).map(({ method }) => method)).toEqual(['PUT', 'POST']);
    },
  );
});
