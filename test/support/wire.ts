// Raw MCP, for tests of what SDK clients hide.
import { EventEmitter, once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { createInterface } from 'node:readline';

export const rpc = (id, method, params = {}) => ({ jsonrpc: '2.0', id, method, params });
export const cancel = (requestId) => ({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } });

export const initialize = (protocolVersion = '2025-11-25') =>
  rpc('init', 'initialize', {
    protocolVersion,
    capabilities: { elicitation: {} },
    clientInfo: { name: 'raw', version: '1' },
  });

export const execute = (id, action, params, progressToken?) =>
  rpc(id, 'tools/call', {
    name: 'gitlab_execute_action',
    arguments: { action, params },
    ...(progressToken !== undefined && { _meta: { progressToken } }),
  });

/** The request as 2026-07-28 writes it, and the HTTP headers that go with it. */
export function modern(message, extra = {}, capabilities: object = { elicitation: {} }) {
  const _meta = {
    ...message.params._meta,
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': { name: 'raw', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': capabilities,
  };
  const name = message.params.name ?? message.params.taskId;
  const headers = {
    'mcp-protocol-version': '2026-07-28',
    'mcp-method': message.method,
    ...(name && { 'mcp-name': name }),
  };
  return [{ ...message, params: { ...message.params, ...extra, _meta } }, headers] as const;
}

/** The messages on a stream of JSON lines or server-sent events. */
export function inbox(stream: NodeJS.ReadableStream) {
  const messages: any[] = [];
  const events = new EventEmitter();
  let isOver = false;
  const lines: string[] = [];
  const reader = createInterface(stream).on('error', () => {});
  reader.on('line', (line) => {
    lines.push(line);
    if (/^(data: )?[[{]/.test(line)) messages.push(JSON.parse(line.replace(/^data: /, '')));
    events.emit('change');
  });
  const ended = new Promise<any[]>((resolve) =>
    stream
      .on('error', () => {})
      .once('close', () => {
        isOver = true;
        events.emit('change');
        resolve(messages);
      }),
  );
  return {
    lines,
    messages,
    ended,
    frames: () => messages.filter(({ method }) => method === 'notifications/progress').map(({ params }) => params),
    async next(matches: (message: any) => boolean) {
      while (!messages.some(matches)) {
        if (isOver) throw new Error(`The stream ended with ${JSON.stringify(messages)}`);
        await once(events, 'change');
      }
      return messages.find(matches);
    },
  };
}

export async function send(url: string, token: string | undefined, body: unknown, headers = {}, method = 'POST') {
  const defaults = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const request = httpRequest(url, { method, headers: { ...defaults, ...headers }, agent: false }).on(
    'error',
    () => {},
  );
  request.end(typeof body === 'string' || body === undefined ? body : JSON.stringify(body));
  const [response] = await once(request, 'response');
  return {
    status: response.statusCode,
    headers: response.headers,
    ...inbox(response),
    disconnect: () => request.destroy(),
  };
}
