import { randomBytes } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, statSync, watch } from 'node:fs';
import { resolve } from 'node:path';
import { startServer, useGitLab, useServer } from '../support/server.js';
import { failure, KIB, PACKAGE, PACKAGE_FILE, sha256, useDisk } from './setup.js';

const disk = useDisk();
const gitlab = useGitLab();
const storage = useGitLab();
const NODE_OPTIONS = `--require ${JSON.stringify(resolve('test/files/full-disk.cjs'))}`;
const server = useServer(gitlab, { env: { ...disk.env, NODE_OPTIONS } });

const content = randomBytes(192 * KIB);
const FRAMES = [64, 128, 192].map((kib) => ({ progress: kib * KIB, message: `Downloaded ${kib * KIB} bytes` }));
const FILE = { ...PACKAGE, file_name: 'bin/a' };

const publish = (bytes, params = {}) =>
  server.call('package.publish', { ...FILE, content_base64: bytes.toString('base64'), ...params });
const download = (params = {}, options?, by = server) =>
  by.call('package.download', { ...FILE, output_path: disk.at('out'), ...params }, options);
const saved = (name = 'out') => sha256(readFileSync(disk.at(name)));
const onDisk = () => readdirSync(disk.inside);

/** A download that is held with its temporary file on the disk. */
async function halfway(options = {}, by = server) {
  const hold = gitlab.hold('GET', PACKAGE_FILE, { afterBytes: 100 * KIB });
  const created = untilDisk((names) => names.length > 0);
  const call = download({}, options, by);
  await created;
  return { hold, call };
}

function untilDisk(holds) {
  return new Promise<void>((done) => {
    const check = () => holds(onDisk()) && (watcher.close(), done());
    const watcher = watch(disk.inside, check);
    check();
  });
}

beforeEach(() => publish(content));

it('makes the folders, writes a private file, and counts without a total', async () => {
  const output_path = disk.at('new/folder/out');
  const { data, frames } = await download({ output_path });
  expect(data).toEqual({ output_path, size: content.length, sha256: sha256(content), verified: true });
  expect(frames).toEqual(FRAMES);
  expect([saved('new/folder/out'), readdirSync(disk.at('new/folder'))]).toEqual([sha256(content), ['out']]);
  expect(statSync(output_path).mode & 0o777).toBe(0o600);
});

it('sends one frame for an empty file', async () => {
  await publish(Buffer.alloc(0), { content_base64: 'data:;base64,' });
  expect((await download()).frames).toEqual([{ progress: 0, message: 'Downloaded 0 bytes' }]);
  expect(saved()).toBe(sha256(''));
});

describe.each([
  ['with a checksum', () => {}],
  ['without one', () => gitlab.on('GET', PACKAGE_FILE, { bytes: content })],
])('an existing file, %s,', (_name, prepare) => {
  beforeEach(prepare);

  it.each([10, content.length])('of %i other bytes is replaced only with overwrite', async (size) => {
    chmodSync(disk.write('out', Buffer.alloc(size)), 0o755);
    expect(failure(await download())).toContain('overwrite: true');
    expect(saved()).toBe(sha256(Buffer.alloc(size)));
    await download({ overwrite: true }, { confirm: true });
    expect([saved(), statSync(disk.at('out')).mode & 0o777, onDisk()]).toEqual([sha256(content), 0o755, ['out']]);
  });

  it('that is the same is a success', async () => {
    disk.write('out', content);
    expect(await download()).toMatchObject({ data: { sha256: sha256(content) }, frames: FRAMES });
  });
});

it('keeps a file that appears during the download', async () => {
  const { hold, call } = await halfway();
  disk.write('out', 'mine');
  hold.release();
  expect(failure(await call)).toContain('overwrite: true');
  expect([saved(), onDisk()]).toEqual([sha256('mine'), ['out']]);
});

it.each([{ status: 429 }, { status: 503 }, { reset: true }, { bytes: content, cutAfter: 150 * KIB }])(
  '%#: recovers from a passing fault, with the same frames',
  async (reply) => {
    gitlab.on('GET', PACKAGE_FILE, reply, { times: 1 });
    expect((await download()).frames).toEqual(FRAMES);
    expect([saved(), onDisk()]).toEqual([sha256(content), ['out']]);
  },
);

it.each([
  [{ status: 404, json: { message: '404 Package Not Found' } }, /Package Not Found/],
  [{ status: 503, headers: { 'retry-after': '0' } }, /503/],
  [{ status: 204 }, /204 without the file/],
  [{ status: 206, bytes: content }, /206 without the file/],
  [{ html: '<form>Sign in</form>' }, /HTML page/],
  [{ bytes: content, cutAfter: 100 }, /cut short/],
  [{ bytes: content, headers: { 'x-checksum-sha256': sha256('other') } }, /Checksum mismatch/],
  [{ bytes: Buffer.concat([content, content]) }, /Checksum mismatch/],
])('%#: a lasting fault leaves the old file and nothing else', async (reply, wording) => {
  disk.write('out', 'old');
  gitlab.on('GET', PACKAGE_FILE, reply);
  expect(failure(await download({ overwrite: true }, { confirm: true }))).toMatch(wording);
  expect([saved(), onDisk()]).toEqual([sha256('old'), ['out']]);
});

it('a full disk is an error that leaves nothing', async () => {
  gitlab.on('GET', PACKAGE_FILE, { bytes: Buffer.alloc(4096 * KIB) });
  expect(failure(await download({ output_path: disk.at('full-disk/out') }))).toContain('the disk is full');
  expect(readdirSync(disk.at('full-disk'))).toEqual([]);
});

it('a cancel ends the request and leaves nothing', async () => {
  const cancel = new AbortController();
  const { hold, call } = await halfway({ signal: cancel.signal });
  cancel.abort();
  await expect(call).rejects.toThrow();
  await Promise.all([hold.aborted, untilDisk((names) => names.length === 0)]);
});

it('a server whose client leaves takes the partial file with it', async () => {
  const leaving = await startServer(gitlab, { env: disk.env });
  const { call } = await halfway({}, leaving);
  call.catch(() => {});
  leaving.child.stdin.end();
  await leaving.exited;
  expect(onDisk()).toEqual([]);
  await leaving.close();
});

describe('from object storage', () => {
  const serveFromStorage = (bytes) => {
    gitlab.on('GET', '*/bin/a', { status: 302, headers: { location: `${storage.url}/blob?X-Amz-Signature=secret` } });
    storage.on('GET', '*', { bytes });
  };

  it.each(['default', 'hidden'])('is checked against the list of a %s package, and gets no token', async (status) => {
    await publish(Buffer.from('other'), { package_name: 'lib-extra' });
    await publish(content, { package_name: 'lib', status });
    serveFromStorage(content);
    expect((await download({ package_name: 'lib' })).data.verified).toBe(true);
    expect(storage.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  it('is not saved if it differs from the list', async () => {
    serveFromStorage(Buffer.from('damaged'));
    expect(failure(await download())).toContain('Checksum mismatch');
    expect(onDisk()).toEqual([]);
  });

  it('is saved as unverified if the list cannot be read', async () => {
    serveFromStorage(content);
    gitlab.on('GET', '/projects/1/packages', { status: 403 });
    expect(await download()).toMatchObject({
      data: { verified: false },
      text: expect.stringContaining('not verified'),
    });
  });
});
