import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { pausing, type Trap } from './trap.js';

export interface Reply {
  /** 200 unless given. */
  status?: number;
  headers?: Record<string, string>;
  json?: unknown;
  text?: string;
  html?: string;
  /** A stream is sent chunked unless `headers` has a `content-length`. */
  bytes?: Buffer | AsyncIterable<Buffer>;
  /** Resets the connection instead of answering. */
  reset?: boolean;
  /** Closes the connection after this many bytes of the body. */
  cutAfter?: number;
  /** Answers without reading the request's body, as a proxy with a size limit does. */
  early?: boolean;
}

function content({ json, text, html, bytes }: Reply): [type?: string, body?: Buffer | AsyncIterable<Buffer>] {
  if (json !== undefined) return ['application/json', Buffer.from(JSON.stringify(json))];
  if (text !== undefined) return ['text/plain', Buffer.from(text)];
  if (html !== undefined) return ['text/html; charset=utf-8', Buffer.from(html)];
  return bytes ? ['application/octet-stream', bytes] : [];
}

export async function send(response: ServerResponse, reply: Reply, hold?: Trap): Promise<void> {
  if (reply.reset) return void response.socket?.resetAndDestroy();
  const [type, body = Buffer.alloc(0)] = content(reply);
  const whole = Buffer.isBuffer(body);
  const headers: OutgoingHttpHeaders = {
    ...(type && { 'content-type': type }),
    ...(type && whole && { 'content-length': body.length }),
  };
  for (const [name, value] of Object.entries(reply.headers ?? {})) headers[name.toLowerCase()] = value;
  response.writeHead(reply.status ?? 200, headers);
  if (whole && hold?.afterBytes === undefined && reply.cutAfter === undefined) return void response.end(body);

  response.flushHeaders();
  let left = reply.cutAfter ?? Infinity;
  for await (const chunk of pausing(whole ? [body] : body, hold)) {
    const part = chunk.subarray(0, Math.min(left, chunk.length));
    await new Promise((written) => response.write(part, written));
    left -= part.length;
    if (left === 0 || response.destroyed) break;
  }
  if (reply.cutAfter === undefined && !response.destroyed) response.end();
  else response.destroy();
}
