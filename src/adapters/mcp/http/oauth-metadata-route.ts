import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import { ProtectedResource } from '../../auth/protected-resource.js';
import { type FrameworkReply, type FrameworkRequest, takeOver } from './framework.js';
import { sendJson } from './post-reply.js';

/** The metadata is public, and a client in a browser must be able to read it. */
const ANY_ORIGIN = { 'Access-Control-Allow-Origin': '*', 'Access-Control-Allow-Headers': '*' };

/** Not a controller: clients look for the metadata at the root, unsigned, so no global prefix or guard may apply. */
@Injectable()
export class OAuthMetadataRoute implements OnModuleInit {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly host: HttpAdapterHost,
  ) {}

  onModuleInit(): void {
    const resource = ProtectedResource.of(this.config);
    const { httpAdapter } = this.host;
    if (!resource || !httpAdapter) return;
    const serve = (request: FrameworkRequest, reply: FrameworkReply): void => {
      const [{ method }, response] = takeOver(request, reply);
      if (method === 'OPTIONS') response.writeHead(204, ANY_ORIGIN).end();
      else sendJson(response, 200, JSON.stringify(resource.metadata), ANY_ORIGIN);
    };
    httpAdapter.get(resource.metadataUrl.pathname, serve);
    httpAdapter.options(resource.metadataUrl.pathname, serve);
  }
}
