// Runs the built server once, on its stand-in GitLab, and saves the bytecode of what it ran: see loader.js.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { devNull } from 'node:os';
import { createInterface } from 'node:readline';

const SAVE_AT_EXIT = `const { saveCache } = await import('./dist/main.js'); process.on('exit', saveCache);`;

const MODERN = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};

// A client may probe for the newer era and then fall back, which takes one run through both.
const MESSAGES = [
  ['server/discover', { _meta: MODERN }],
  ['initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'build', version: '1' } }],
  ['notifications/initialized', {}],
  ['tools/list', {}],
  ['tools/call', { name: 'gitlab_execute_action', arguments: { action: 'branch.list', params: { project_id: '1' } } }],
  ['tools/call', { name: 'gitlab_find_action', arguments: { query: "please delete bob's brnach fix-1 in demo/app" } }],
  ['tools/call', { name: 'gitlab_find_action', arguments: { query: 'list branches' } }],
  // An action that is given by its tool's name is looked for in every domain, which loads them all.
  ['tools/call', { name: 'gitlab_read_action', arguments: { action: 'gitlab_user_current', params: {} } }],
];

export async function writeCodeCache() {
  // With no environment, the builder's own settings and V8 flags stay out of it. The empty env file brings its reader in.
  const server = spawn(process.execPath, ['--input-type=module', '-e', SAVE_AT_EXIT, 'gitlab-mcp', '--demo'], {
    env: { HOME: 'dist', USERPROFILE: 'dist', GITLAB_MCP_ENV_FILE: devNull },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const closed = once(server, 'close');
  const replies = createInterface(server.stdout)[Symbol.asyncIterator]();
  for (const [index, [method, params]] of MESSAGES.entries()) {
    const id = method.startsWith('notifications/') ? undefined : index;
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    if (id === undefined) continue;
    const { value = '{}' } = await replies.next();
    const { result } = JSON.parse(value);
    if (!result || result.isError) throw new Error(`The built server failed at ${method}: ${value}`);
  }
  server.stdin.end();
  await closed;
}
