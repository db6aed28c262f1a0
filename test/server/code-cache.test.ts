import { execFileSync } from 'node:child_process';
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

test('a stack trace names the line of TypeScript, and no source map is read before one is wanted', () => {
  // Looks at the stack from inside the server's first write to stdout.
  const trace = `data:text/javascript,
    const write = process.stdout.write;
    process.stdout.write = () => { process.stdout.write = write; process.stdout.write(new Error('Here').stack); };`;
  const stack = execFileSync(process.execPath, ['--import', trace, join(root, 'dist/main.js'), '--version'], {
    env: cleanEnv(),
  }).toString();
  const [, file, line, column] = /^Error: Here\n.*\n +at .*?(src\/[\w/.-]+\.ts):(\d+):(\d+)/.exec(stack) ?? [stack];
  expect(stack).not.toContain('chunks');
  const lines = readFileSync(file, 'utf8').split('\n');
  expect(lines[+line - 1].slice(+column - 1)).toMatch(/^write\(/);

  for (const map of filesIn('dist/chunks').filter((name) => name.endsWith('.map'))) rmSync(map);
  expect(serverName()).toBe('nestjs-gitlab-mcp');
});
