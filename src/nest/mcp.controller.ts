import type { IncomingMessage, ServerResponse } from 'node:http';
import { All, Controller, Inject, Req, Res, type Type } from '@nestjs/common';
import { HttpEndpoint } from '../adapters/mcp/http/http-endpoint.js';

/** Express hands over Node's own objects; Fastify wraps them. */
type FrameworkRequest = IncomingMessage & { raw?: IncomingMessage; body?: unknown };
type FrameworkReply = ServerResponse & { raw?: ServerResponse; hijack?(): void };

export function mcpController(path: string | string[]): Type {
  @Controller()
  class McpController {
    constructor(@Inject(HttpEndpoint) private readonly endpoint: HttpEndpoint) {}

    @All(path)
    handle(@Req() request: FrameworkRequest, @Res() reply: FrameworkReply): Promise<void> {
      reply.hijack?.();
      return this.endpoint.handle(request.raw ?? request, reply.raw ?? reply, request.body);
    }
  }
  return McpController;
}
