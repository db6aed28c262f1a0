import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { requestTo } from '../wire/http.js';

/** Sees one exchange go by. It may listen for data on both messages, but must not read from them. */
export interface Tap {
  response(response: IncomingMessage): void;
  /** `aborted` if the client left before the response was complete. */
  closed(aborted: boolean): void;
}

export interface Proxy {
  port: number;
  headers?: Record<string, string>;
  /** Where a request goes. */
  destination(path: string): URL;
  tap(request: IncomingMessage): Tap;
}

const LOOPBACK = /^(https?:\/\/)?(127\.0\.0\.1|localhost)(:\d+)?$/;

/** Relays HTTP on 127.0.0.1, byte for byte and as it comes. Gives its origin. */
export async function startProxy(proxy: Proxy): Promise<string> {
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    // We rewrite Host and may add credentials, so the check against DNS rebinding falls to us.
    const { host = '', origin = host } = request.headers;
    if (!LOOPBACK.test(host) || !LOOPBACK.test(origin)) return void response.writeHead(403).end();
    const url = proxy.destination(request.url ?? '/');
    const headers = { ...request.headers, ...proxy.headers, host: url.host, 'accept-encoding': 'identity' };
    const tap = proxy.tap(request);
    const onward = requestTo(url, { method: request.method, headers });
    onward.on('error', (error) => {
      if (response.headersSent) response.destroy();
      else response.writeHead(502).end(`mcp-progress-gate could not reach ${url.origin}: ${error.message}`);
    });
    onward.on('response', (reply) => {
      tap.response(reply);
      response.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
      pipeline(reply, response, () => undefined);
    });
    response.once('close', () => {
      onward.destroy();
      tap.closed(!response.writableFinished);
    });
    request.pipe(onward);
  });
  await once(server.listen(proxy.port, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const KEPT_BYTES = 8 * 2 ** 20;

export interface Body {
  size: number;
  /** Nothing for a body that is too large to keep. */
  text(): string | undefined;
}

export function bodyOf(message: IncomingMessage): Body {
  const chunks: Buffer[] = [];
  const body = { size: 0, text: () => (body.size > KEPT_BYTES ? undefined : Buffer.concat(chunks).toString()) };
  message.on('data', (chunk: Buffer) => (body.size += chunk.length) <= KEPT_BYTES && chunks.push(chunk));
  return body;
}
