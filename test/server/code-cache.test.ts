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
  for (const file of filesIn('dist/chunks'))
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('"nestjs-gitlab-mcp"', '"NESTJS-GITLAB-MCP"'));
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

test("the bundle does not load Node's fetch", () => {
  const report = 'data:text/javascript,process.on("exit", () => console.log(process.moduleLoadList.join()))';
  const loaded = run('--import', report).toString();
  expect(loaded).toContain('NativeModule crypto');
  expect(loaded).not.toContain('undici');
});
