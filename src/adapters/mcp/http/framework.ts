import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { AbstractHttpAdapter, HttpAdapterHost } from '@nestjs/core';

/** Express hands over Node's own objects; Fastify wraps them. */
export type FrameworkRequest = IncomingMessage & { raw?: IncomingMessage; body?: unknown };
export type FrameworkReply = ServerResponse & { raw?: ServerResponse; hijack?(): void };

const takenOver = new WeakSet<FrameworkReply>();

/** Node's own request and response. The framework writes nothing more to that response. */
export function takeOver(request: FrameworkRequest, reply: FrameworkReply): [IncomingMessage, ServerResponse] {
  takenOver.add(reply);
  reply.hijack?.();
  // Fastify holds the headers that the application set, for CORS among others, until it sends a reply itself.
  if (reply.raw) {
    const held: OutgoingHttpHeaders = reply.getHeaders();
    for (const [name, value] of Object.entries(held)) if (value !== undefined) reply.raw.setHeader(name, value);
  }
  return [request.raw ?? request, reply.raw ?? reply];
}

/** For a constructor. By the first lifecycle hook, Nest has registered its parsers and routes. A testing module gets its adapter late. */
export function whenAdapterIsSet(host: HttpAdapterHost, use: (adapter: AbstractHttpAdapter) => void): void {
  if (host.httpAdapter) use(host.httpAdapter);
  else host.init$?.subscribe(() => host.httpAdapter && use(host.httpAdapter));
}

export function isTakenOver(reply: FrameworkReply): boolean {
  return takenOver.has(reply);
}
