import { hash } from 'node:crypto';
import { Controller, Get, Inject, Options, Req, Res, type Type, VERSION_NEUTRAL } from '@nestjs/common';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import { VERSION } from '../../../version.js';
import { Authenticator, TokenAuthenticator } from '../../auth/authenticator.js';
import { ALL_REVISIONS } from '../revisions.js';
import { type FrameworkReply, type FrameworkRequest, takeOver } from './framework.js';
import { ExcludeFromSwagger } from './mcp.controller.js';

/** The card is public, and a page of any origin must be able to read it. */
const ANY_ORIGIN = {
  'Access-Control-Allow-Origin': '*',
  'Access-Control-Allow-Methods': 'GET',
  'Access-Control-Allow-Headers': 'Content-Type, If-None-Match',
  'Access-Control-Expose-Headers': 'ETag',
};

const TOKEN_HEADER = {
  name: 'Authorization',
  value: 'Bearer {token}',
  isRequired: true,
  variables: { token: { description: 'A GitLab access token', isRequired: true, isSecret: true } },
};

/** Serves `<endpoint>/server-card`, which tells a client how to connect before it does (SEP-2127). */
export function serverCardController(endpoints: string[]): Type {
  const paths = endpoints.map((endpoint) => endpoint.replace(/\/?$/, '/server-card'));

  @Controller({ version: VERSION_NEUTRAL })
  @ExcludeFromSwagger
  class ServerCardController {
    constructor(
      @Inject(CONFIG) private readonly config: Config,
      private readonly authenticator: Authenticator,
    ) {}

    @Get(paths)
    card(@Req() request: FrameworkRequest, @Res() reply: FrameworkReply): void {
      const [{ headers }, response] = takeOver(request, reply);
      const card = JSON.stringify(cardOf(this.config, this.authenticator instanceof TokenAuthenticator));
      const etag = `"${hash('sha256', card, 'base64url')}"`;
      const shared = { ...ANY_ORIGIN, ETag: etag, 'Cache-Control': 'public, max-age=3600' };
      if (headers['if-none-match']?.includes(etag)) response.writeHead(304, shared).end();
      else response.writeHead(200, { ...shared, 'Content-Type': 'application/mcp-server-card+json' }).end(card);
    }

    @Options(paths)
    preflight(@Req() request: FrameworkRequest, @Res() reply: FrameworkReply): void {
      takeOver(request, reply)[1].writeHead(204, ANY_ORIGIN).end();
    }
  }
  return ServerCardController;
}

/** It names neither the GitLab instance nor any address that the operator has not made public. */
function cardOf({ publicUrl, serverName, gitlabUrl }: Config, takesToken: boolean): object {
  const domain = publicUrl ? new URL(publicUrl).hostname.split('.').reverse().join('.') : 'localhost';
  const remote = {
    type: 'streamable-http',
    url: publicUrl,
    supportedProtocolVersions: ALL_REVISIONS,
    ...(takesToken && { headers: [TOKEN_HEADER] }),
  };
  return {
    $schema: 'https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json',
    name: `${domain.replace(/[^a-z\d.]/g, '-')}/${serverName.replace(/[^\w.-]+/g, '-')}`,
    version: VERSION,
    description: gitlabUrl ? 'Work with GitLab: issues, merge requests, pipelines and repositories' : 'An MCP server',
    ...(publicUrl && { remotes: [remote] }),
  };
}
