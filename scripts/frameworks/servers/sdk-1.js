import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { flags, reporter, where, work } from './work.js';

function build() {
  const server = new McpServer({ name: 'stock', version: '1' });
  server.registerTool('work', {}, (extra) =>
    work(reporter(extra._meta?.progressToken, extra.sendNotification), extra.signal),
  );
  return server;
}

const sessions = new Map();

async function serve(request, response) {
  if (flags.includes('stateless') && request.method !== 'POST') return response.writeHead(405).end();
  let transport = sessions.get(request.headers['mcp-session-id']);
  if (!transport) {
    transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: flags.includes('stateless') ? undefined : randomUUID,
      enableJsonResponse: flags.includes('json'),
      onsessioninitialized: (id) => sessions.set(id, transport),
    });
    await build().connect(transport);
  }
  await transport.handleRequest(request, response);
}

if (where === 'stdio') await build().connect(new StdioServerTransport());
else createServer(serve).listen(where, '127.0.0.1');
