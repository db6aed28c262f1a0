import { All, Controller, Req, Res, SetMetadata, type Type, UseFilters, VERSION_NEUTRAL } from '@nestjs/common';
import { type FrameworkReply, type FrameworkRequest, takeOver } from './framework.js';
import { HttpEndpoint } from './http-endpoint.js';
import { RouteFilter } from './route.filter.js';
import { whenClosed } from './when-closed.js';

/** What `@ApiExcludeController()` sets. OpenAPI cannot describe MCP, and would list an empty operation for each verb. */
export const ExcludeFromSwagger = SetMetadata('swagger/apiExcludeController', [true]);

export function mcpController(paths: string[]): Type {
  // MCP has versions of its own.
  @Controller({ version: VERSION_NEUTRAL })
  @UseFilters(RouteFilter)
  @ExcludeFromSwagger
  class McpController {
    constructor(private readonly endpoint: HttpEndpoint) {}

    /** Resolves when the reply is over, so that the application's interceptors see how long it took. */
    @All(paths)
    async handle(@Req() request: FrameworkRequest, @Res() reply: FrameworkReply): Promise<void> {
      const [incoming, response] = takeOver(request, reply);
      await this.endpoint.handle(incoming, response, request);
      if (!response.writableEnded) await new Promise<void>((resolve) => whenClosed(response, resolve));
    }
  }
  return McpController;
}
