import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cleanEnv } from '../support/process.js';

const hello = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params: hello })}\n`;

let root: string;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'code-cache-'));
  for (const part of ['dist/main.js', 'dist/chunks', 'dist/cache', 'package.json'])
    cpSync(part, join(root, part), { recursive: true });
});
afterEach(() => rmSync(root, { recursive: true }));

const filesIn = (folder: string) => readdirSync(join(root, folder)).map((name) => join(root, folder, name));
const run = (...flags: string[]) =>
  execFileSync(process.execPath, [...flags, join(root, 'dist/main.js'), '--demo'], { input, env: cleanEnv() });
const serverName = (...flags: string[]) => JSON.parse(run(...flags).toString()).result.serverInfo.name;

test('edited code runs in place of its old bytecode, even at the same length', () => {
  expect(filesIn('dist/cache')).not.toEqual([]);
  // The bundler may break a long line inside a string.
  const name = new RegExp([...'nestjs-gitlab-mcp'].join(/(?:\\\n)?/.source), 'g');
  for (const file of filesIn('dist/chunks'))
    writeFileSync(
      file,
      readFileSync(file, 'utf8').replace(name, (found) => found.toUpperCase()),
    );
  expect(serverName()).toBe('NESTJS-GITLAB-MCP');
});

test('the server starts with a cache that is for other V8 flags, cut short or gone, and writes none', () => {
  expect(serverName('--no-lazy-feedback-allocation')).toBe('nestjs-gitlab-mcp');
  for (const file of filesIn('dist/cache')) truncateSync(file, 100);
  expect(serverName()).toBe('nestjs-gitlab-mcp');
  rmSync(join(root, 'dist/cache'), { recursive: true });
  expect(serverName()).toBe('nestjs-gitlab-mcp');
  expect(readdirSync(join(root, 'dist'))).not.toContain('cache');
});

test('the tables of resources, prompts and completions are not loaded for a client that lists only tools', () => {
  const tables = /merge_request_discussions|Conventional commit messages|audit_commit_hygiene|searchBy/;
  const holding = filesIn('dist/chunks').filter(
    (file) => file.endsWith('.js') && tables.test(readFileSync(file, 'utf8').replaceAll('\\\n', '')),
  );
  expect(holding).toHaveLength(3);
  for (const file of holding) rmSync(file);
  const output = execFileSync(process.execPath, [join(root, 'dist/main.js'), '--demo'], {
    input: `${input}${JSON.stringify({ jsonrpc: '2.0', id: 2, method: 'tools/list' })}\n`,
    env: cleanEnv(),
  });
  expect(output.toString()).toContain('"name":"gitlab_read_action"');
});

/** What the server prints on stderr, when `code` runs inside its first write to stdout. */
function stderrWith(code: string) {
  const preload = `data:text/javascript,
    import fs from 'node:fs';
    const { readFileSync } = fs;
    fs.readFileSync = (file, ...rest) => {
      if (String(file).endsWith('.map')) fs.writeSync(2, 'A map was read. ');
      return readFileSync(file, ...rest);
    };
    const write = process.stdout.write;
    process.stdout.write = (...args) => {
      process.stdout.write = write;
      const error = new Error('Here');
      ${code};
      return process.stdout.write(...args);
    };`;
  const args = ['--import', preload, join(root, 'dist/main.js'), '--demo'];
  return spawnSync(process.execPath, args, { input, env: cleanEnv(), encoding: 'utf8' }).stderr;
}

test.each([
  ['in the log', 'Promise.reject(error)'],
  ['of a crash', 'process.nextTick(() => { throw error; })'],
])('a stack trace %s names the line of TypeScript', (_where, code) => {
  const stderr = stderrWith(code);
  expect(stderr).toContain('A map was read.');
  expect(stderr).not.toContain('chunks/');
  const [, file, line, column] = /(src\/[\w/.-]+\.ts):(\d+):(\d+)/.exec(stderr) ?? [stderr];
  const lines = readFileSync(file, 'utf8').split('\n');
  expect(lines[+line - 1].slice(+column - 1)).toMatch(/^write\(/);
});

test('no source map is read for an error that only ends a stream, as when a client hangs up', () => {
  const stderr = stderrWith(`
    const stream = new (process.getBuiltinModule('node:stream').Writable)();
    stream.on('error', () => fs.writeSync(2, 'The stream ended.')).destroy(error)`);
  expect(stderr).toContain('The stream ended.');
  expect(stderr).not.toContain('A map was read.');
});
