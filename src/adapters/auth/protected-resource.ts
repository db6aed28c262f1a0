import type { Config } from '../../config/options.js';

/** This server as an OAuth resource (RFC 9728): it tells a client where to sign in, and for what. */
export class ProtectedResource {
  readonly metadataUrl: URL;
  /** Only one: a client asks for all that are listed, and GitLab refuses any that the application lacks. */
  readonly scope: string;
  readonly metadata: object;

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
}
