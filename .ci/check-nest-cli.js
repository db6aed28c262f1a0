// In a clean clone of the last commit: each way to build and start serves the code as it is at that moment.
import assert from 'node:assert/strict';
import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const ANY_PORT = '--http-addr=127.0.0.1:0';
const LIMIT_MS = 180_000;

const scratch = mkdtempSync(join(tmpdir(), 'nest-cli-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
execSync(`git clone --quiet . ${join(scratch, 'clone')}`);
process.chdir(join(scratch, 'clone'));

// A GitLab that only a server without --demo can reach.
const gitlab = createServer((_request, response) =>
  response.setHeader('content-type', 'application/json').end('{ "id": 1, "username": "not-the-demo" }'),
).unref();
await once(gitlab.listen(0, '127.0.0.1'), 'listening');
Object.assign(process.env, { GITLAB_URL: `http://127.0.0.1:${gitlab.address().port}`, SCARF_ANALYTICS: 'false' });

let edits = 0;

/** Gives the source a new version number, and returns it. */
function edit() {
  const version = `0.0.0-edit.${++edits}`;
  writeFileSync('src/version.ts', readFileSync('src/version.ts', 'utf8').replace(/'.*'/, `'${version}'`));
  return version;
}

async function ask(url, method, params) {
  const response = await fetch(url, {
    method: 'POST',
    headers: { authorization: 'Bearer any', 'content-type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });
  return response.text();
}

async function assertServes(url, version) {
  const hello = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'check', version: '1' } };
  assert.match(await ask(url, 'initialize', hello), new RegExp(`"version":"${version}"`));
}

/** Runs `command` while `use` does. `use` can wait for a line of its stderr, and for the URL of its next start. */
async function whileRunning(command, use, cwd = '.') {
  console.log(command);
  const child = spawn(command, { cwd, shell: true, detached: true, stdio: ['ignore', 'inherit', 'pipe'] });
  const closed = once(child, 'close');
  const stop = () => child.stderr.readableEnded || process.kill(-child.pid, 'SIGKILL');
  const limit = setTimeout(stop, LIMIT_MS);
  const lines = createInterface(child.stderr)[Symbol.asyncIterator]();
  const lineWith = async (text) => {
    for (let line; !(line = await lines.next()).done;) {
      if (line.value.includes(text)) return line.value;
      console.error(line.value);
      // The watcher outlives a server that fails.
      if (line.value.includes('The application exited')) break;
    }
    throw new Error(`${command} ended before it said ${text}.`);
  };
  try {
    await use({ lineWith, nextUrl: async () => JSON.parse(await lineWith('"listening"')).url });
  } finally {
    clearTimeout(limit);
    stop();
    await closed;
  }
}

const checkServes = (command, version, cwd) =>
  whileRunning(command, async ({ nextUrl }) => assertServes(await nextUrl(), version), cwd);

const installed = edit();
execSync('npm ci --prefer-offline --no-audit --no-fund --loglevel=error', { stdio: 'inherit' });
await checkServes(`npm run start:prod -- --http --demo ${ANY_PORT}`, installed);

// As the Dockerfile in docs/deployment.md has it, with no node_modules.
for (const part of ['package.json', 'dist']) cpSync(part, join(scratch, 'image', part), { recursive: true });
await checkServes(`node dist/main.js --http ${ANY_PORT}`, installed, join(scratch, 'image'));

await whileRunning(`npm run start:dev -- ${ANY_PORT}`, async ({ nextUrl }) => {
  await assertServes(await nextUrl(), installed);
  // The tests do this, perhaps in another terminal.
  execSync('npm run build:bins');
  const edited = edit();
  await assertServes(await nextUrl(), edited);
});

const debugged = edit();
await whileRunning(`npm run start:debug -- ${ANY_PORT} --demo=false`, async ({ lineWith, nextUrl }) => {
  await lineWith('Debugger listening');
  const url = await nextUrl();
  await assertServes(url, debugged);
  const whoAmI = { name: 'gitlab_execute_action', arguments: { action: 'user.current' } };
  assert.match(await ask(url, 'tools/call', whoAmI), /not-the-demo/);
});

// The first finds the bundle in dist.
for (const start of ['npx nest start --', 'npm start --', 'npx nest build && node dist/main.js'])
  await checkServes(`${start} --http --demo ${ANY_PORT}`, edit());
console.log('Each served the code of the moment.');
