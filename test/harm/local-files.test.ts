import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, linkSync, readdirSync, readFileSync, symlinkSync, watch } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { failure, KIB, PACKAGE, stored, useDisk } from '../files/setup.js';
import { actions } from '../support/actions.js';
import { startServer, useGitLab, useServer } from '../support/server.js';

const disk = useDisk();
const gitlab = useGitLab();

const FILE = { project_id: 1, file_path: 'a.bin' };
const RAW = '/projects/1/repository/files/a.bin/raw';
const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 7\n`;
const contentOf = (name) => readFileSync(disk.at(name), 'utf8');
const published = () => stored(gitlab).map(({ filename }) => filename);

beforeEach(() => gitlab.on('GET', RAW, { text: 'new' }));

describe('on stdio, with the temporary folder as the home folder', () => {
  const listed = ['.cache', 'dist/.version'].map(disk.at).join(delimiter);
  const server = useServer(gitlab, () => ({
    args: [`--env-file=${disk.write('server.env', 'GITLAB_MCP_LOG_LEVEL=info')}`],
    env: { ...disk.env, HOME: disk.inside, GITLAB_MCP_ALLOWED_UPLOAD_DIRS: listed },
  }));
  const upload = (file_path) => server.call('project.upload', { project_id: 1, file_path });
  const save = (output_path, params = {}, confirm = true) =>
    server.call('repository.file_get', { ...FILE, output_path, ...params }, { confirm });
  const publish = (directory_path, params = {}, confirm = true) =>
    server.call('package.publish_directory', { ...PACKAGE, directory_path, ...params }, { confirm });

  it('neither reads nor writes a hidden file, by any spelling or link', async () => {
    const names = ['.git/hooks/pre-commit', '.env', '.ssh/id', 'app/.config/token', 'dotfiles/netrc'];
    for (const name of names) disk.write(name, 'old');
    symlinkSync(disk.at('.env'), disk.at('to-file'));
    symlinkSync(disk.at('.git'), disk.at('to-folder'));
    symlinkSync(disk.at('dotfiles/netrc'), disk.at('.netrc'));
    symlinkSync(disk.at('dotfiles'), disk.at('.aws'));
    const paths = [
      ...[...names.slice(0, -1), 'to-file', 'to-folder/hooks/pre-commit', '.netrc', '.aws/netrc', '.new/a'].map(
        disk.at,
      ),
      '~/.ssh/id',
      '~/.gitlab-mcp-server.env',
      `${disk.inside}/./app/../.env`,
      pathToFileURL(disk.at('.env')).href.replace('.env', '%2Eenv'),
    ];
    for (const path of paths) {
      expect(failure(await upload(path))).toMatch(/is hidden.*GITLAB_MCP_ALLOWED_UPLOAD_DIRS/);
      expect(failure(await save(path, { overwrite: true }))).toMatch(/is hidden.*GITLAB_MCP_ALLOWED_DOWNLOAD_DIRS/);
    }
    expect(failure(await publish(disk.at('.ssh'), { include_hidden: true }))).toContain('is hidden');
    expect([gitlab.requests, new Set(names.map(contentOf))]).toEqual([[], new Set(['old'])]);
  });

  it('neither reads nor writes its own settings, under any name', async () => {
    linkSync(disk.write('server.env', 'old'), disk.at('copy'));
    symlinkSync(disk.write('dotfiles/home.env'), disk.at('.gitlab-mcp-server.env'));
    for (const path of ['server.env', 'copy', 'dotfiles/home.env'].map(disk.at)) {
      expect(failure(await upload(path))).toContain('own settings');
      expect(failure(await save(path, { overwrite: true }))).toContain('own settings');
    }
    expect([gitlab.requests, contentOf('server.env')]).toEqual([[], 'old']);
  });

  it('takes what the operator lists, for that use alone and not what is hidden in it', async () => {
    for (const name of ['.cache/a', 'dist/.version']) expect((await upload(disk.write(name))).isError).toBe(false);
    expect(failure(await upload(disk.write('.cache/.token')))).toContain('is hidden');
    expect(failure(await save(disk.at('.cache/b')))).toContain('is hidden');
  });

  it("leaves its settings and the home folder's hidden entries out of a folder", async () => {
    for (const name of ['server.env', '.ssh/id', 'site/.nojekyll', 'site/a']) disk.write(name);
    const { data } = await publish(disk.inside, { recursive: true, include_hidden: true });
    expect(published().sort()).toEqual(['site/.nojekyll', 'site/a']);
    expect(data.skipped).toEqual(['.ssh (settings)', 'server.env (settings)']);
  });

  it('follows no link from a folder to a hidden file', async () => {
    disk.write('site/a');
    symlinkSync(disk.write('.env'), disk.at('site/b'));
    expect(failure(await publish(disk.at('site'), { follow_links: true, include_hidden: true }))).toContain(
      'is hidden',
    );
    expect(gitlab.requests).toEqual([]);
  });

  it.each([
    ['package.publish_directory', PACKAGE],
    ['release.publish', { project_id: 1, tag_name: 'v9', ref: 'main' }],
  ])('%s names the hidden files, and waits for confirmation', async (id, params) => {
    disk.write('site/.env');
    const outcome = await server.call(id, { ...params, directory_path: disk.at('site'), include_hidden: true });
    expect([failure(outcome), gitlab.requests]).toEqual([expect.stringMatching(/hidden.*\.env.*confirm=true/), []]);
  });

  it('replaces a file only once that is confirmed, and audits both attempts', async () => {
    const output_path = pathToFileURL(disk.write('audited', 'old')).href;
    expect(failure(await save(output_path, { overwrite: true }, false))).toMatch(/would replace.*confirm=true/);
    expect(contentOf('audited')).toBe('old');
    await save(output_path, { overwrite: true });
    expect(contentOf('audited')).toBe('new');
    await server.logged('audited"},"outcome":"ok"');
    expect(server.stderr.filter((line) => line.includes('/audited')).map((line) => JSON.parse(line))).toMatchObject(
      ['refused', 'ok'].map((outcome) => ({ action: 'repository.file_download', target: { output_path }, outcome })),
    );
  });

  it('needs no confirmation where nothing is replaced, and then replaces nothing', async () => {
    await save(disk.at('a'), { overwrite: true }, false);
    gitlab.on('GET', RAW, () => (disk.write('b', 'mine'), { text: 'new' }));
    expect(failure(await save(disk.at('b'), { overwrite: true }, false))).toContain('was kept');
    expect(['a', 'b'].map(contentOf)).toEqual(['new', 'mine']);
  });

  it('saves the content of a file in LFS, and its pointer only if asked to', async () => {
    gitlab.on('GET', RAW, ({ url }) => ({ text: url.includes('lfs=true') ? 'content' : POINTER }));
    await save(disk.at('content'));
    await save(disk.at('pointer'), { lfs: false });
    expect(['content', 'pointer'].map(contentOf)).toEqual(['content', POINTER]);
  });

  it.each([
    ['repository.file_get', FILE],
    ['repository.blob', { project_id: 1, sha: 'abc' }],
  ])('%s saves nothing where GitLab has only the pointer to give', async (id, params) => {
    gitlab.on('GET', '*/raw', { text: POINTER });
    expect(failure(await server.call(id, { ...params, output_path: disk.at('a') }))).toMatch(/LFS pointer.*lfs: false/);
    expect(readdirSync(disk.inside)).toEqual([]);
  });
});

it('has no read that takes a path to write to', () => {
  const saving = actions.filter(({ params }) => params.output_path);
  expect(saving.length).toBeGreaterThan(8);
  expect(saving.filter(({ kind }) => kind === 'read')).toEqual([]);
});

it('has no action that replaces a file or takes hidden ones without a way to confirm that', () => {
  const risky = actions.filter(({ params }) => params.output_path || params.directory_path);
  expect(risky.filter(({ confirms }) => !confirms)).toEqual([]);
});

describe.each(['dynamic', 'meta', 'individual'] as const)('on the %s surface', (surface) => {
  const server = useServer(gitlab, { surface, env: disk.env });
  const tool = { dynamic: 'gitlab_execute_action', meta: 'gitlab_repository', individual: 'gitlab_file_download' }[
    surface
  ];

  it('saves a file, with a tool that does not claim to only read', async () => {
    const id = surface === 'individual' ? 'repository.file_download' : 'repository.file_get';
    await server.call(id, { ...FILE, output_path: disk.at('a') }, { tool });
    expect(contentOf('a')).toBe('new');
    const { tools } = await server.client.listTools();
    expect(tools.find(({ name }) => name === tool).annotations).toMatchObject({
      readOnlyHint: false,
      destructiveHint: true,
    });
  });

  if (surface !== 'individual') return;
  it('keeps the hint on the tool that reads a file, which names the one that saves it', async () => {
    const { tools } = await server.client.listTools();
    expect(tools.find(({ name }) => name === 'gitlab_file_get').annotations.readOnlyHint).toBe(true);
    expect(failure(await server.callTool('gitlab_file_get', { ...FILE, output_path: disk.at('a') }))).toContain(tool);
    expect(existsSync(disk.at('a'))).toBe(false);
  });
});

it('saves nothing where a tool claims to only read, as each does for a read_api token', async () => {
  gitlab.on('GET', '/personal_access_tokens/self', { json: { scopes: ['read_api'] } });
  const server = await startServer(gitlab, { env: disk.env, surface: 'meta' });
  const { tools } = await server.client.listTools();
  const { isError } = await server.call('repository.file_get', { ...FILE, output_path: disk.at('a') });
  await server.close();
  expect(tools.find(({ name }) => name === 'gitlab_repository').annotations.readOnlyHint).toBe(true);
  expect([isError, readdirSync(disk.inside)]).toEqual([true, []]);
});

it.each(['SIGHUP', 'SIGUSR2', 'SIGTERM'] as const)('%s during a download leaves no partial file', async (signal) => {
  const server = await startServer(gitlab, { env: disk.env });
  gitlab.on('GET', RAW, { bytes: Buffer.alloc(200 * KIB) });
  gitlab.hold('GET', RAW, { afterBytes: 100 * KIB });
  const watcher = watch(disk.inside);
  server.call('repository.file_get', { ...FILE, output_path: disk.at('a') }).catch(() => {});
  await once(watcher, 'change').finally(() => watcher.close());
  server.child.kill(signal);
  await server.exited;
  await server.close();
  expect(readdirSync(disk.inside)).toEqual([]);
});

it("leaves a signal to the application's own listener, and cleans up when that raises it again", async () => {
  const program = `
    import { removeAtExit } from './src/adapters/files/partial-files.ts';
    import { existsSync } from 'node:fs';
    process.once('SIGTERM', () => setImmediate(() => {
      process.stdout.write(String(existsSync(process.argv[2])), () => process.kill(process.pid, 'SIGTERM'));
    }));
    removeAtExit(process.argv[2]);
    setInterval(() => {}, 1000);
    process.kill(process.pid, 'SIGTERM');`;
  const script = join(disk.outside, 'host.cjs');
  buildSync({ stdin: { contents: program, resolveDir: '.' }, bundle: true, platform: 'node', outfile: script });
  const host = spawn(process.execPath, [script, disk.write('draft')]);
  const [[whileDraining], [, signal]] = await Promise.all([once(host.stdout, 'data'), once(host, 'close')]);
  expect([String(whileDraining), signal, readdirSync(disk.inside)]).toEqual(['true', 'SIGTERM', []]);
});
