import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Config } from '../../config/options.js';
import { sendJson } from '../mcp/http/post-reply.js';

/** The metadata is public, and a client in a browser must be able to read it. */
const ANY_ORIGIN = { 'Access-Control-Allow-Origin': '*', 'Access-Control-Allow-Headers': '*' };

/** This server as an OAuth resource (RFC 9728): it tells a client where to sign in, and for what. */
export class ProtectedResource {
  readonly metadataUrl: URL;
  /** Only one: a client asks for all that are listed, and GitLab refuses any that the application lacks. */
  readonly scope: string;
  private readonly metadata: object;

  static of({ authMode, publicUrl, gitlabUrl, readOnly }: Config): ProtectedResource | undefined {
    return authMode === 'oauth' && publicUrl ? new ProtectedResource(publicUrl, gitlabUrl, readOnly) : undefined;
  }

  private constructor(publicUrl: string, gitlabUrl: string, readOnly: boolean) {
    const { origin } = new URL(publicUrl);
    this.metadataUrl = new URL(`${origin}/.well-known/oauth-protected-resource${publicUrl.slice(origin.length)}`);
    this.scope = readOnly ? 'read_api' : 'api';
    this.metadata = {
      resource: publicUrl,
      resource_name: 'GitLab MCP server',
      authorization_servers: [gitlabUrl],
      scopes_supported: [this.scope],
      bearer_methods_supported: ['header'],
    };
  }

  serveMetadata({ method }: IncomingMessage, response: ServerResponse): void {
    if (method === 'OPTIONS') response.writeHead(204, ANY_ORIGIN).end();
    else sendJson(response, 200, this.metadata, ANY_ORIGIN);
  }
}
