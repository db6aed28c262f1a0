import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { flags, reporter, where, work } from './work.js';

function build() {
  const server = new McpServer({ name: 'stock', version: '2' });
  server.registerTool('work', {}, ({ mcpReq }) =>
    work(reporter(mcpReq._meta?.progressToken, mcpReq.notify), mcpReq.signal),
  );
  return server;
}

const handler = toNodeHandler(createMcpHandler(build, flags.includes('json') ? { responseMode: 'json' } : {}));
const sessions = new Map();

async function serve(request, response) {
  const modern = request.headers['mcp-protocol-version'] === '2026-07-28';
  if (modern || !flags.includes('sessions')) return handler(request, response);
  let transport = sessions.get(request.headers['mcp-session-id']);
  if (!transport) {
    transport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => sessions.set(id, transport),
    });
    await build().connect(transport);
  }
  await transport.handleRequest(request, response);
}

if (where === 'stdio') serveStdio(build);
else createServer(serve).listen(where, '127.0.0.1');
