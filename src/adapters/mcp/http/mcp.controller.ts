import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { All, Controller, Inject, Req, Res, type Type, VERSION_NEUTRAL } from '@nestjs/common';
import { HttpEndpoint } from './http-endpoint.js';

/** Express hands over Node's own objects; Fastify wraps them. */
export type FrameworkRequest = IncomingMessage & { raw?: IncomingMessage; body?: unknown };
export type FrameworkReply = ServerResponse & { raw?: ServerResponse; hijack?(): void };

/** Node's own request and response. The framework writes nothing more to that response. */
export function takeOver(request: FrameworkRequest, reply: FrameworkReply): [IncomingMessage, ServerResponse] {
  reply.hijack?.();
  // Fastify holds the headers that the application set, for CORS among others, until it sends a reply itself.
  if (reply.raw) {
    const held: OutgoingHttpHeaders = reply.getHeaders();
    for (const [name, value] of Object.entries(held)) if (value !== undefined) reply.raw.setHeader(name, value);
  }
  return [request.raw ?? request, reply.raw ?? reply];
}

export function mcpController(path: string | string[]): Type {
  // MCP has versions of its own.
  @Controller({ version: VERSION_NEUTRAL })
  class McpController {
    constructor(@Inject(HttpEndpoint) private readonly endpoint: HttpEndpoint) {}

    @All(path)
    handle(@Req() request: FrameworkRequest, @Res() reply: FrameworkReply): Promise<void> {
      return this.endpoint.handle(...takeOver(request, reply), request);
    }
  }
  return McpController;
}
