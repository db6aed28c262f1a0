import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { partOf } from '../../src/actions/transfer/part.js';
import { failure, KIB, MIB, sha256, useDisk } from './setup.js';
import { startServer, useGitLab, useServer } from '../support/server.js';

const disk = useDisk();
const gitlab = useGitLab();
const server = useServer(gitlab, { env: disk.env });

const RAW = '/projects/1/repository/files/src%2Fa/raw';
const serve = (content, headers = {}) => gitlab.on('GET', RAW, { bytes: Buffer.from(content), headers });
const read = (params = {}, by = server) =>
  by.call('repository.file_get', { project_id: 1, file_path: './src/a', ...params });
const numberedLines = (count) => Array.from({ length: count }, (_, index) => `line "${index + 1}"\r\n`).join('');

it.each(['', '\ufeffhé 😀\r\nno last line break', '<html>\n'])('gives the text %j as it is', async (content) => {
  serve(content, { 'x-gitlab-last-commit-id': 'abc' });
  const { data } = await read();
  expect(data).toMatchObject({ file_path: 'src/a', last_commit_id: 'abc', encoding: 'text', content });
  expect(data).not.toHaveProperty('truncated');
});

it('gives a range of lines, and says when the file ends before it', async () => {
  serve(numberedLines(10));
  expect((await read({ start_line: 9, end_line: 50 })).data).toMatchObject({
    start_line: 9,
    end_line: 10,
    total_lines: 10,
    content: 'line "9"\r\nline "10"\r\n',
  });
  expect(failure(await read({ start_line: 11 }))).toContain('it has 10 lines');
});

it.each([
  ['many lines', numberedLines(6000)],
  ['very long lines', `short\n${'é😀\u0001'.repeat(9000)}\nend`],
])('the parts of a file with %s add up to it', async (_name, content) => {
  serve(content);
  const parts: string[] = [];
  for (let next: object | undefined = {}; next;) {
    const { data, text } = await read(next);
    expect(text).not.toContain('continue_at');
    parts.push(data.content);
    const [, name, value] = /call again with (start_\w+): (\d+)/.exec(text) ?? [];
    next = name ? { [name]: value } : undefined;
  }
  expect(parts.length).toBeGreaterThan(2);
  expect(parts.join('')).toBe(content);
});

it('takes the same lines however the stream is cut', async () => {
  const piece = fc.string({ unit: fc.constantFrom('a', '\n', 'é'), maxLength: 8 });
  const property = fc.asyncProperty(
    fc.array(piece),
    fc.integer({ min: 1, max: 9 }),
    fc.nat(5),
    async (pieces, firstLine, more) => {
      const lines = pieces.join('').match(/.*\n|.+/g) ?? [];
      const chunks = pieces.map((each) => Buffer.from(each));
      const part = await partOf(chunks as any, { firstLine, lastLine: firstLine + more, firstByte: 0 });
      expect(part.bytes.toString()).toBe(lines.slice(firstLine - 1, firstLine + more).join(''));
      expect(part.total?.lines).toBe(lines.length);
    },
  );
  await fc.assert(property, { seed: 1 });
});

it.each([
  ['an image', Buffer.concat([Buffer.from('\x89PNG\r\n', 'latin1'), randomBytes(15 * KIB)])],
  ['Latin-1', Buffer.from('café\n', 'latin1')],
  ['UTF-16', Buffer.from('hi', 'utf16le')],
  ['control bytes', Buffer.alloc(15 * KIB)],
])('gives %s whole, as base64', async (_name, content) => {
  serve(content);
  expect((await read()).data).toMatchObject({ encoding: 'base64', content: content.toString('base64') });
});

it('gives no part of a large binary file, and saves it with progress and a checked SHA-256', async () => {
  const content = randomBytes(100 * KIB);
  serve(content, { 'x-gitlab-content-sha256': sha256(content) });
  expect(failure(await read())).toMatch(/102400 bytes.*output_path/);
  const { data, frames } = await read({ output_path: disk.at('a') });
  expect(data).toMatchObject({ size: content.length, verified: true });
  expect(frames.map(({ progress }) => progress)).toEqual([64 * KIB, 100 * KIB]);
  expect(readFileSync(disk.at('a')).equals(content)).toBe(true);
});

it('never passes a reply that was cut short for the file', async () => {
  gitlab.on('GET', RAW, { bytes: Buffer.from('whole text'), cutAfter: 5 });
  expect(failure(await read())).toContain('cut short');
});

it('reads the start of an endless file, and a line 200 MiB into it in flat memory', async () => {
  const block = Buffer.from(`${'x'.repeat(KIB - 1)}\n`.repeat(KIB));
  async function* endless() {
    for (;;) yield block;
  }
  gitlab.on('GET', RAW, () => ({ bytes: endless() }));
  expect((await read()).data).toMatchObject({ start_line: 1, end_line: 27, truncated: true });
  expect((await read({ start_line: 200 * KIB, end_line: 200 * KIB })).data.content).toHaveLength(KIB);
  if (process.platform !== 'linux') return;
  const peakKib = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, 'utf8'))![1];
  expect(Number(peakKib) * KIB).toBeLessThan(180 * MIB);
});

it.each([
  ['job.artifacts', { job_id: 7 }, '/projects/1/jobs/7/artifacts'],
  ['job.download_artifacts', { ref_name: 'a/b', job: 'x' }, '/projects/1/jobs/artifacts/a%2Fb/download'],
  ['repository.archive', { format: 'zip' }, '/projects/1/repository/archive.zip'],
  ['repository.archive', {}, '/projects/1/repository/archive.tar.gz'],
])('%s streams to output_path', async (id, params, path) => {
  const content = randomBytes(70 * KIB);
  gitlab.on('GET', path, { bytes: content });
  const { frames } = await server.call(id, { project_id: 1, ...params, output_path: disk.at('a.zip') });
  expect(frames.at(-1)).toEqual({ progress: 70 * KIB, message: 'Downloaded 71680 bytes' });
  expect(sha256(readFileSync(disk.at('a.zip')))).toBe(sha256(content));
});

it.each([
  ['over HTTP', { transport: 'http' as const }],
  ['in read-only mode', { args: ['--read-only'] }],
])('%s an artifact can be read but not saved', async (_name, setup) => {
  gitlab.on('GET', '/projects/1/jobs/7/artifacts/out/a%20b.xml', { text: '<ok/>' });
  const other = await startServer(gitlab, { env: disk.env, ...setup });
  const params = { project_id: 1, job_id: 7, artifact_path: 'out/a b.xml' };
  const inline = await other.call('job.download_single_artifact', params);
  const saved = await other.call('job.download_single_artifact', { ...params, output_path: disk.at('a') });
  await other.close();
  expect(inline.data).toMatchObject({ encoding: 'text', content: '<ok/>' });
  expect([saved.isError, existsSync(disk.at('a'))]).toEqual([true, false]);
});
