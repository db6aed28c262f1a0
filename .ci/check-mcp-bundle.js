// Installs the MCP Bundle as a client would, away from node_modules, and calls a tool with the settings that a user gave.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { getMcpConfigForManifest, unpackExtension, validateManifest } from '@anthropic-ai/mcpb';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const TOKEN = 'glpat-bundle-check';
const folder = mkdtempSync(join(tmpdir(), 'mcp bundle '));
process.on('exit', () => rmSync(folder, { recursive: true }));

assert.ok(await unpackExtension({ mcpbPath: 'build/nestjs-gitlab-mcp.mcpb', outputDir: folder, silent: true }));
assert.ok(validateManifest(join(folder, 'manifest.json')));
const manifest = JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));
assert.equal(manifest.user_config.token.sensitive, true);

const gitlab = createServer(({ headers }, response) => {
  if (headers.authorization === `Bearer ${TOKEN}`) response.end('{"id":1,"username":"bundled"}');
  else response.writeHead(401).end('{}');
});
await once(gitlab.listen(0, '127.0.0.1').unref(), 'listening');

for (const readOnly of [undefined, true]) {
  const { command, args, env } = await getMcpConfigForManifest({
    manifest,
    extensionPath: folder,
    systemDirs: {},
    pathSeparator: '/',
    userConfig: {
      gitlab_url: `http://127.0.0.1:${gitlab.address().port}`,
      token: TOKEN,
      ...(readOnly && { read_only: true }),
    },
  });
  const client = new Client({ name: 'check', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, env: { ...env, HOME: folder }, cwd: folder }));
  const call = (action, params) => client.callTool({ name: 'gitlab_execute_action', arguments: { action, params } });
  assert.equal((await call('user.current', {})).structuredContent?.username, 'bundled');
  const write = await call('issue.create', { project_id: '1', title: 'A' });
  assert.equal(/read-only/.test(write.content[0].text), readOnly === true);
  await client.close();
}
console.log('The MCP Bundle is valid, and its server answers with the settings given.');
