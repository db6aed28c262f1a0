import type { IncomingMessage, ServerResponse } from 'node:http';
import { All, Controller, Inject, Req, Res, type Type } from '@nestjs/common';
import { HttpEndpoint } from '../adapters/mcp/http/http-endpoint.js';

/** Express hands over Node's own objects; Fastify wraps them. */
export type FrameworkRequest = IncomingMessage & { raw?: IncomingMessage; body?: unknown };
export type FrameworkReply = ServerResponse & { raw?: ServerResponse; hijack?(): void };

/** Node's own request and response. The framework writes nothing more to that response. */
export function takeOver(request: FrameworkRequest, reply: FrameworkReply): [IncomingMessage, ServerResponse] {
  reply.hijack?.();
  return [request.raw ?? request, reply.raw ?? reply];
}

export function mcpController(path: string | string[]): Type {
  @Controller()
  class McpController {
    constructor(@Inject(HttpEndpoint) private readonly endpoint: HttpEndpoint) {}

    @All(path)
    handle(@Req() request: FrameworkRequest, @Res() reply: FrameworkReply): Promise<void> {
      return this.endpoint.handle(...takeOver(request, reply), request.body);
    }
  }
  return McpController;
}
