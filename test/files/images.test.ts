import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readUploadLink, uploadLinksIn } from '../../src/actions/project/upload-link.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);
const confined = useEmbedded(gitlab, { allowedProjects: ['demo/app'] });

const SECRET = '5f2b8c1d9e7a4036b1c2d3e4f5a6b7c8';
const url = `/uploads/${SECRET}/cart.png`;
const project_id = 'demo/app';
const LIMIT = 3 * 1024 * 1024;

const file = (start: string, size = 100_000) => Buffer.concat([Buffer.from(start, 'latin1'), randomBytes(size)], size);
const png = (size?: number) => file('\x89PNG\r\n\x1a\n', size);
const serve = (bytes: Buffer) => gitlab.on('GET', /\/(uploads|artifacts)\/|\/raw$/, { bytes });
const get = (params: object = {}, on = server) => on.call('project.upload_get', { project_id, url, ...params });
const fetched = () => gitlab.requests.map(({ path }) => path).filter((path) => path.includes('/uploads/'));

test.each([
  ['project.upload_get', { url }, 'image/png', png()],
  ['repository.file_get', { file_path: 'logo' }, 'image/jpeg', file('\xff\xd8\xff\xe0')],
  ['repository.blob', { sha: 'a1'.repeat(20) }, 'image/gif', file('GIF89a\x10\0\x10\0')],
  ['job.download_single_artifact', { job_id: 1, artifact_path: 'a.png' }, 'image/webp', file('RIFF\0\0\0\0WEBP')],
])('%s gives an image as a block, and its bytes only there', async (id, params, mimeType, bytes) => {
  serve(bytes);
  const { result, text, data } = await server.call(id, { project_id, ...params });
  expect(result.content.slice(1)).toEqual([{ type: 'image', mimeType, data: bytes.toString('base64') }]);
  expect(data).toMatchObject({ encoding: 'image', mime_type: mimeType, size: bytes.length });
  expect(text.length + JSON.stringify(data).length).toBeLessThan(300);
});

test('an image of the limit comes, and one over it names the action that saves it', async () => {
  serve(png(LIMIT));
  expect((await get()).data.size).toBe(LIMIT);
  const bytes = png(LIMIT + 1);
  serve(bytes);
  expect((await get()).text).toMatch(/over 3145728 bytes.*project\.upload_download/);

  const folder = mkdtempSync(join(tmpdir(), 'images-'));
  await server.call('project.upload_download', { project_id, url, output_path: join(folder, 'cart.png') });
  expect(readFileSync(join(folder, 'cart.png')).equals(bytes)).toBe(true);
  rmSync(folder, { recursive: true });
});

test.each(['GIF89a is the later version of the format.\n', '<svg/>'])('%j is text, whatever its name', async (text) => {
  serve(Buffer.from(text));
  const { result, data } = await get();
  expect([result.content.length, data.content]).toEqual([1, text]);
});

test('start_byte: 0 and a batch give the bytes of a small image', async () => {
  const bytes = png(200);
  serve(bytes);
  expect((await get({ start_byte: 0 })).data.content).toBe(bytes.toString('base64'));
  const { data } = await server.call('batch.run', { action: 'project.upload_get', each: [{ project_id, url }] });
  expect(JSON.stringify(data)).toContain(bytes.toString('base64'));
  expect(JSON.stringify(data)).toContain('only in a call of its own');
});

describe.each(['https://git.example.com', 'https://example.com/gitlab'])('a link on %s', (site) => {
  test.each([
    [url, undefined],
    [url.slice(1), undefined],
    [` ![a (b)](${url} "Cart"){width=900 height=20}\n`, undefined],
    [`<img src="${url}" width="30">`, undefined],
    [`See ${url}.`, undefined],
    [`[![cart](${url})](${url})`, undefined],
    [site + url, undefined],
    [`/-/project/12${url}`, '12'],
    [`${site}/-/project/12${url}?inline=false#top`, '12'],
    [`${new URL(`${site}/-/project/12`).pathname}${url}`, '12'],
    [`[cart](<${site}/acme/web/shop${url}>)`, 'acme/web/shop'],
    [`/acme/shop${url}`, 'acme/shop'],
  ])('as %j', (pasted, project) =>
    expect(readUploadLink(pasted, site)).toEqual({ project, secret: SECRET, filename: 'cart.png' }),
  );

  test.each([
    [`https://other.example/-/project/12${url}`, 'is on other.example'],
    [`//other.example/acme/shop${url}`, 'is on other.example'],
    [`other.example/acme/shop${url}`, 'must start with /uploads/'],
    [`${site}/-/group/3${url}`, "group's attachment"],
    [`${site}/groups/platform/tools/-${url}`, "group's attachment"],
    [`${url} /uploads/${'0'.repeat(32)}/b.png`, 'several'],
    [`${url}/../../../user`, "must be an attachment's link"],
  ])('%j is refused', (pasted, why) => expect(() => readUploadLink(pasted, site)).toThrow(why));
});

test('the project that a link names is the one that is read, and confined', async () => {
  serve(png());
  const elsewhere = `${gitlab.url}/platform/shop/uploads/${SECRET}/caf%C3%A9.png`;
  expect((await get({ url: elsewhere }, confined)).text).toContain('is outside');
  await get({ url: elsewhere, project_id: undefined });
  expect(fetched()).toEqual([`/projects/platform%2Fshop/uploads/${SECRET}/caf%C3%A9.png`]);
});

test("issue.context points at the action, and keeps each link's project", async () => {
  const { data } = await server.call('issue.context', { project_id: 'platform/shop', issue_iid: 1 });
  expect(data.next_steps.join()).toContain('project.upload_get');
  const { result } = await get({ project_id: 'platform/shop', url: data.attachments[0] });
  expect(result.content[1]).toMatchObject({ type: 'image', mimeType: 'image/png' });
  expect(uploadLinksIn(`![a](${url}), and https://x.example/a/b${url}!`)).toEqual([url, `https://x.example/a/b${url}`]);
});
