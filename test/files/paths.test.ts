import { mkdirSync } from 'node:fs';
import { execFileSync } from 'node:child_process';
import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { pathToFileURL } from 'node:url';
import { setImmediate } from 'node:timers/promises';
import { resolveLinks } from '../../src/adapters/files/real-path.js';
import { isInside } from '../../src/adapters/files/allowed-folders.js';
import { useGitLab, useServer } from '../support/server.js';
import { failure, PACKAGE, useDisk } from './setup.js';

const disk = useDisk();
const gitlab = useGitLab();

const USES = [
  ['project.upload', 'file_path', { project_id: 1 }],
  ['package.publish', 'file_path', PACKAGE],
  ['package.publish_and_link', 'file_path', { ...PACKAGE, tag_name: 'v1.0.0' }],
  ['package.publish_directory', 'directory_path', PACKAGE],
  ['package.download', 'output_path', { ...PACKAGE, file_name: 'a', overwrite: true }],
] as const;

test('a folder that is made while a path in it is resolved is not taken for a broken link', async () => {
  for (let round = 0; round < 100; round++) {
    const folder = disk.at(`new-${round}`);
    const resolving = resolveLinks(folder);
    await setImmediate();
    mkdirSync(folder);
    expect(await resolving).toBe(folder);
  }
});

describe('on stdio', () => {
  const server = useServer(gitlab, { env: { ...disk.env, HOME: disk.root } });

  describe.each(USES)('%s', (id, param, params) => {
    it('refuses every way out of the allowed folders before it asks GitLab', async () => {
      const secret = join(disk.outside, 'secret');
      writeFileSync(secret, 'secret');
      symlinkSync(secret, disk.at('to-file'));
      symlinkSync(disk.outside, disk.at('to-folder'));
      symlinkSync(join(disk.outside, 'new'), disk.at('to-nothing'));
      symlinkSync(disk.at('circle'), disk.at('circle'));
      const links = ['to-file', 'to-folder', 'to-folder/secret', 'to-folder/new/a', 'to-nothing', 'circle'];
      for (const path of [secret, `${secret}-not`, `${disk.inside}/../my work too/secret`, ...links.map(disk.at)]) {
        expect(failure(await server.call(id, { ...params, [param]: path }))).toMatch(/outside.*GITLAB_MCP_ALLOWED_/);
      }
      expect([gitlab.requests, readdirSync(disk.outside)]).toEqual([[], ['secret']]);
    });

    it('refuses a path of the wrong kind, without waiting on a pipe', async () => {
      execFileSync('mkfifo', [disk.at('pipe')]);
      const file = disk.write('file');
      for (const [path, wording] of [
        ['dist/a', /must be an absolute path/],
        [`${file}\0`, /must be an absolute path/],
        [disk.at('pipe'), /is a pipe|not a folder/],
        [param === 'directory_path' ? file : disk.inside, /a folder/],
        [`${file}/a`, /not a folder/],
        [param === 'output_path' ? disk.at('new/') : disk.at('absent'), /is a folder|does not exist/],
      ]) {
        expect(failure(await server.call(id, { ...params, [param]: path }))).toMatch(wording);
      }
      expect(gitlab.requests).toEqual([]);
    });
  });

  it('takes ~, a file URL, and a link that stays inside, under the name that was given', async () => {
    symlinkSync(disk.write('real'), disk.at('a'));
    for (const file_path of [disk.at('a'), '~/my work/a', pathToFileURL(disk.at('a')).href]) {
      expect((await server.call('package.publish', { ...PACKAGE, file_path })).data.file_name).toBe('a');
    }
  });
});

describe('a server started in the home folder', () => {
  const server = useServer(gitlab, { env: { ...disk.env, HOME: process.cwd() } });

  it('does not open that folder', async () => {
    const file_path = join(process.cwd(), 'package.json');
    expect(failure(await server.call('package.publish', { ...PACKAGE, file_path }))).toContain('outside');
  });
});

describe('over HTTP, with a folder listed for uploads only', () => {
  const env = { ...disk.env, GITLAB_MCP_ALLOWED_UPLOAD_DIRS: disk.outside };
  const server = useServer(gitlab, { transport: 'http', env });

  it('reads from that folder alone, and writes nowhere', async () => {
    const file_path = join(disk.outside, 'a');
    writeFileSync(file_path, 'a');
    expect((await server.call('package.publish', { ...PACKAGE, file_path })).data.size).toBe(1);
    expect(failure(await server.call('package.publish', { ...PACKAGE, file_path: disk.write('a') }))).toContain(
      'outside',
    );
    const download = await server.call('package.download', {
      ...PACKAGE,
      file_name: 'a',
      output_path: `${file_path}2`,
    });
    expect(failure(download)).toContain('output_path is disabled');
  });
});

describe('over HTTP by default', () => {
  const server = useServer(gitlab, { transport: 'http', env: disk.env });

  it.each(USES)('%s refuses %s', async (id, param, params) => {
    expect(failure(await server.call(id, { ...params, [param]: disk.write('a') }))).toMatch(
      new RegExp(`^${param} is disabled when the server is reached over HTTP.*content_base64`),
    );
  });
});

it.each([
  ['c:\\work\\my app\\a.txt', true],
  ['C:/WORK/..a', true],
  ['C:\\work', true],
  ['C:\\workshop\\a', false],
  ['C:\\work\\..\\a', false],
  ['D:\\work\\a', false],
])('on Windows, %s is inside C:\\work: %s', (path, expected) => {
  expect(isInside('C:\\work', path, win32)).toBe(expected);
});
