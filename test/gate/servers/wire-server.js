// Just enough of the transports for servers that are written on the wire.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const encode = (message) => JSON.stringify({ jsonrpc: '2.0', ...message });

/** `handle(message, send, { noise, closed })` answers one message. The stream ends when it returns. */
export function httpServer(handle, { quietGet = false } = {}) {
  return createServer(async (request, response) => {
    if (request.method === 'GET' && quietGet) return; // The headers would come with the first event.
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = JSON.parse(await text(request));
    response.writeHead('id' in message ? 200 : 202, { 'content-type': 'text/event-stream', 'mcp-session-id': 'one' });
    const noise = (data) => response.writableEnded || response.write(`data: ${data}\n\n`);
    const closed = new AbortController();
    response.once('close', () => closed.abort());
    await handle(message, (reply) => noise(encode(reply)), { noise, closed: closed.signal });
    response.end();
  });
}

export function serveStdio(handle, write = (reply) => console.log(encode(reply))) {
  // Not readline, which in Node 24 also ends a line at U+2028.
  let partial = '';
  process.stdin.setEncoding('utf8').on('data', (text) => {
    const lines = (partial + text).split('\n');
    partial = lines.pop();
    for (const line of lines) handle(JSON.parse(line), write, { noise: console.log });
  });
}

/** Answers everything but tool calls, which go to `work(message, send, { noise, signal })`, and `others`, by method. */
export function protocol(work, { revisions = ['2025-11-25'], capabilities = {}, tools = [], others = {} } = {}) {
  const cancels = new Map();
  return async (message, rawSend, { noise, closed }) => {
    const { id, method, params } = message;
    const modern = Boolean(params?._meta?.['io.modelcontextprotocol/protocolVersion']);
    const send = (reply) =>
      rawSend(modern && reply.result ? { ...reply, result: { resultType: 'complete', ...reply.result } } : reply);
    const offers = { capabilities: { tools: {}, ...capabilities }, serverInfo: { name: 'test', version: '1' } };
    if (method === 'notifications/cancelled') cancels.get(params.requestId)?.abort();
    else if (method === 'tools/call') {
      cancels.set(id, new AbortController());
      await work(message, send, { noise, modern, signal: (modern && closed) || cancels.get(id).signal });
    } else if (method in others) send({ id, ...others[method](params) });
    else if (method === 'initialize' && revisions[0] < '2026') {
      send({ id, result: { protocolVersion: revisions[0], ...offers } });
    } else if (method === 'server/discover' && revisions.includes('2026-07-28')) {
      send({ id, result: { supportedVersions: revisions, ...offers } });
    } else if (method === 'tools/list') send({ id, result: { tools } });
    else if (method === 'ping') send({ id, result: {} });
    else if (method && id !== undefined) send({ id, error: { code: -32601, message: 'Method not found' } });
  };
}
