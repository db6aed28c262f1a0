import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { cleanEnv, MAIN } from '../support/process.js';

const sourcesOf = (names: string[]) =>
  names.flatMap((name) => JSON.parse(readFileSync(`dist/chunks/${name}.map`, 'utf8')).sources).join('\n');

it('a launch with a token loads nothing for logins, token commands or proxies', () => {
  // The build saves bytecode for just the chunks that a launch and a first call load.
  const cached = readdirSync('dist/cache').join();
  const chunks = readdirSync('dist/chunks').filter((name) => name.endsWith('.js'));
  const loaded = sourcesOf(
    chunks.filter((name) => cached.includes(hash('sha256', readFileSync(`dist/chunks/${name}`)))),
  );
  const all = sourcesOf(chunks);
  expect(loaded).toContain('http-gitlab');
  for (const part of [
    'adapters/login/',
    'cli/login',
    'proper-lockfile',
    'openid-client',
    'string-argv',
    'socks',
    'server-card',
  ])
    expect([part, all.includes(part), loaded.includes(part)]).toEqual([part, true, false]);
});

it('a launch on stdio loads its code in one piece, without what only HTTP or fetch needs', () => {
  const report = `data:text/javascript,
    import { createRequire } from 'node:module';
    const vm = createRequire('${MAIN}')('node:vm');
    const chunks = [];
    vm.Script = class extends vm.Script {
      constructor(source, options) { super(source, options); chunks.push(options.filename); }
    };
    process.on('exit', () => console.error(JSON.stringify({ chunks, builtIn: process.moduleLoadList.join() })));`;
  const hello = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const { stdout, stderr } = spawnSync(process.execPath, ['--import', report, MAIN], {
    env: cleanEnv({ GITLAB_URL: 'http://127.0.0.1:9', GITLAB_TOKEN: 'unused' }),
    encoding: 'utf8',
    input: [{ method: 'initialize', params: hello }, { method: 'tools/list' }]
      .map((request, id) => `${JSON.stringify({ jsonrpc: '2.0', id, ...request })}\n`)
      .join(''),
  });
  expect(stdout).toContain('"name":"gitlab_read_action"');
  const { chunks, builtIn } = JSON.parse(stderr);
  // The entry, its code, and the bundler's helpers.
  expect(chunks).toHaveLength(3);
  const sources = sourcesOf(chunks.map((chunk) => basename(chunk)));
  expect(sources).toContain('nest-factory');
  expect(sources).not.toMatch(/router-explorer|path-to-regexp|dotenv|redact\.util|format-log-timestamp/);
  expect(builtIn).toContain('NativeModule http,');
  expect(builtIn).not.toContain('undici');
});
