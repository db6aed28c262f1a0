// Has the installed executable upload a file to its own stand-in GitLab, and checks the frames and the checksum.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { hash, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';

const content = randomBytes(3 * 2 ** 20);
const file = resolve('release.bin');
writeFileSync(file, content);

const server = spawn('node_modules/.bin/gitlab-mcp', ['--demo'], {
  env: { PATH: process.env.PATH, HOME: process.cwd(), GITLAB_URL: 'http://127.0.0.1:9' },
  stdio: ['pipe', 'pipe', 'inherit'],
});
const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const clientInfo = { name: 'check', version: '1' };
const params = { project_id: 1, package_name: 'app', package_version: '1.0.0', file_path: file };
const call = { name: 'gitlab_execute_action', arguments: { action: 'package.publish', params } };

send({ id: 'start', method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } });
const frames = [];
let answer;
for await (const line of createInterface(server.stdout)) {
  const message = JSON.parse(line);
  if (message.method === 'notifications/progress') frames.push(message.params);
  else if (message.method === 'ping') send({ id: message.id, result: {} });
  else if (message.id === 'start') {
    send({ method: 'notifications/initialized' });
    send({ id: 'upload', method: 'tools/call', params: { ...call, _meta: { progressToken: 1 } } });
  } else {
    answer = line;
    server.stdin.end();
  }
}

assert.match(answer, new RegExp(hash('sha256', content)));
assert.ok(frames.length > 1);
assert.deepEqual([frames.at(-1).progress, frames.at(-1).total], [content.length, content.length]);
console.log(`uploaded ${content.length} bytes with ${frames.length} frames`);
