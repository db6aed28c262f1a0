import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { ProtectedResource } from './protected-resource.js';
import type { Config } from '../../config/options.js';
import { type FrameworkReply, type FrameworkRequest, takeOver } from '../mcp/http/mcp.controller.js';
import { CONFIG } from '../../nest/tokens.js';

/** Not a controller: clients look for the metadata at the root, unsigned, so no global prefix or guard may apply. */
@Injectable()
export class OAuthMetadataRoute implements OnModuleInit {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    @Inject(HttpAdapterHost) private readonly host: HttpAdapterHost,
  ) {}

  onModuleInit(): void {
    const resource = ProtectedResource.of(this.config);
    const { httpAdapter } = this.host;
    if (!resource || !httpAdapter) return;
    const serve = (request: FrameworkRequest, reply: FrameworkReply): void =>
      resource.serveMetadata(...takeOver(request, reply));
    httpAdapter.get(resource.metadataUrl.pathname, serve);
    httpAdapter.options(resource.metadataUrl.pathname, serve);
  }
}
