import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline, type Transform } from 'node:stream';
import { requestTo } from '../wire/http.js';

/** Sees one exchange go by. It may listen for data on both messages, but must not read from them. */
export interface Tap {
  /** The body to send in place of the request's own, which the tap has then read. */
  body?: Promise<string>;
  /** May give a stream for the response to pass through. */
  response?(response: IncomingMessage): Transform | void;
  /** `aborted` if the client left before the response was complete. */
  closed(aborted: boolean): void;
}

export interface ProxyOptions {
  port?: number;
  headers?: Record<string, string>;
  /** Where a request goes. */
  destination(path: string): URL;
  tap(request: IncomingMessage): Tap;
}

export interface Proxy {
  origin: string;
  close(): Promise<void>;
}

const LOOPBACK = /^(https?:\/\/)?(127\.0\.0\.1|localhost)(:\d+)?$/;

/** Sends each path to the same path below this URL. */
export const underBaseUrl =
  (base: URL) =>
  (path: string): URL =>
    new URL(`${base.href.replace(/\/$/, '')}/${path.slice(1)}`);

async function relay(proxy: ProxyOptions, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const url = proxy.destination(request.url ?? '/');
  const headers = { ...request.headers, ...proxy.headers, host: url.host, 'accept-encoding': 'identity' };
  const tap = proxy.tap(request);
  response.once('close', () => tap.closed(!response.writableFinished));
  // A tap that listens has set the request flowing, so without a body to wait for it is piped at once.
  const body = tap.body && (await tap.body);
  if (body !== undefined && headers['content-length']) headers['content-length'] = String(Buffer.byteLength(body));
  const onward = requestTo(url, { method: request.method, headers });
  onward.on('error', (error) => {
    if (response.headersSent) response.destroy();
    else response.writeHead(502).end(`mcp-progress-gate could not reach ${url.origin}: ${error.message}`);
  });
  onward.on('response', (reply) => {
    const filter = tap.response?.(reply);
    if (filter) delete reply.headers['content-length'];
    response.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
    pipeline(filter ? [reply, filter, response] : [reply, response], () => undefined);
  });
  response.once('close', () => onward.destroy());
  if (body === undefined) request.pipe(onward);
  else onward.end(body);
}

/** Relays HTTP on 127.0.0.1 as it comes. */
export async function startProxy(proxy: ProxyOptions): Promise<Proxy> {
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    // We rewrite Host and may add credentials, so the check against DNS rebinding falls to us.
    const { host = '', origin = host } = request.headers;
    if (!LOOPBACK.test(host) || !LOOPBACK.test(origin)) return void response.writeHead(403).end();
    relay(proxy, request, response).catch(() => response.destroy());
  });
  await once(server.listen(proxy.port ?? 0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
