import { type DynamicModule, Module } from '@nestjs/common';
import { Enhancers } from '../../host/enhancers.js';
import { BodyLimit, PATHS } from './body-limit.js';
import { HttpEndpoint } from './http-endpoint.js';
import { mcpController } from './mcp.controller.js';
import { serverCardController } from './server-card.controller.js';
import { SignInRoutes } from './sign-in-routes.js';

/** Serves a server over Streamable HTTP, on Express or Fastify. */
@Module({ providers: [HttpEndpoint, BodyLimit, SignInRoutes, Enhancers] })
export class HttpModule {
  static register(server: DynamicModule, paths: string[]): DynamicModule {
    return {
      module: HttpModule,
      imports: [server],
      controllers: [mcpController(paths), serverCardController(paths)],
      providers: [{ provide: PATHS, useValue: paths }],
    };
  }
}
