// A correct server on the plain SDK: `node plain-sdk.js 1|2 [--http|--stateless]`.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';

const [major, transport] = process.argv.slice(2);

async function work(progressToken, signal, notify) {
  for (let progress = 1; progress <= 4 && !signal.aborted; progress++) {
    const params = { progressToken, progress, total: 4 };
    if (progressToken !== undefined) await notify({ method: 'notifications/progress', params });
    if (progress < 4) await sleep(250);
  }
  return { content: [{ type: 'text', text: 'Done' }] };
}

async function sdk1() {
  const { McpServer } = await import('@modelcontextprotocol/sdk/server/mcp.js');
  const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js');
  const { StreamableHTTPServerTransport } = await import('@modelcontextprotocol/sdk/server/streamableHttp.js');
  function build() {
    const server = new McpServer({ name: 'plain', version: '1' });
    server.registerTool('work', { inputSchema: {} }, (_, extra) =>
      work(extra._meta?.progressToken, extra.signal, extra.sendNotification),
    );
    return server;
  }
  async function stateless(request, response) {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const http = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await build().connect(http);
    await http.handleRequest(request, response);
  }
  const stdio = () => build().connect(new StdioServerTransport());
  return { build, stdio, stateless, Transport: StreamableHTTPServerTransport };
}

async function sdk2() {
  const { McpServer, createMcpHandler } = await import('@modelcontextprotocol/server');
  const { serveStdio } = await import('@modelcontextprotocol/server/stdio');
  const { NodeStreamableHTTPServerTransport, toNodeHandler } = await import('@modelcontextprotocol/node');
  function build() {
    const server = new McpServer({ name: 'plain', version: '2' });
    server.registerTool('work', { inputSchema: z.object({}) }, (_, { mcpReq }) =>
      work(mcpReq._meta?.progressToken, mcpReq.signal, mcpReq.notify),
    );
    return server;
  }
  const stateless = toNodeHandler(createMcpHandler(build));
  return { build, stdio: () => serveStdio(build), stateless, Transport: NodeStreamableHTTPServerTransport };
}

const { build, stdio, stateless, Transport } = await (major === '1' ? sdk1() : sdk2());
const sessions = new Map();

async function withSessions(request, response) {
  if (major === '2' && request.headers['mcp-protocol-version'] === '2026-07-28') return stateless(request, response);
  let http = sessions.get(request.headers['mcp-session-id']);
  if (!http) {
    http = new Transport({ sessionIdGenerator: randomUUID, onsessioninitialized: (id) => sessions.set(id, http) });
    await build().connect(http);
  }
  await http.handleRequest(request, response);
}

if (transport) {
  const server = createServer(transport === '--stateless' ? stateless : withSessions);
  server.listen(0, '127.0.0.1', () => console.error(`listening on http://127.0.0.1:${server.address().port}/mcp`));
} else await stdio();
