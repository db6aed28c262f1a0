import { Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import { webUrl } from '../../../config/values.js';
import { AuthError } from '../authenticator.js';

/** Ours have the names and the meaning of GitLab's. `api` includes `read_api`. */
export type GrantScope = 'api' | 'read_api';

/** This server as an OAuth resource (RFC 9728): it tells a client where to sign in, and for what. */
@Injectable()
export class ProtectedResource {
  /** The audience of every token. */
  readonly url: string;
  /** The authorization server, which is the URL's origin. */
  readonly issuer: string;
  readonly metadataPath: string;
  readonly metadata: object;
  /** Those that a client can be given, the widest first. */
  readonly scopes: readonly [GrantScope, ...GrantScope[]];

  constructor(@Inject(CONFIG) { publicUrl, readOnly }: Config) {
    this.url = publicUrl!;
    this.issuer = new URL(this.url).origin;
    this.metadataPath = `/.well-known/oauth-protected-resource${this.url.slice(this.issuer.length)}`;
    this.scopes = readOnly ? ['read_api'] : ['api', 'read_api'];
    this.metadata = {
      resource: this.url,
      resource_name: 'GitLab MCP server',
      authorization_servers: [this.issuer],
      // A client asks for all that are listed.
      scopes_supported: [this.scopes[0]],
      bearer_methods_supported: ['header'],
    };
  }

  /** Clients differ in case, and in a final slash. */
  isNamedBy(indicator: string): boolean {
    return webUrl.read(indicator) === this.url;
  }

  /** What a client that asks for `requested` may get. Names that mean nothing here are passed over. */
  scopesFor(requested: string): readonly GrantScope[] {
    const known = this.scopes.filter((scope) => requested.split(' ').includes(scope));
    return known.length > 0 ? known : [this.scopes[0]];
  }

  challenge(status: 401 | 403, message: string, error?: 'invalid_token' | 'insufficient_scope'): AuthError {
    const where = `resource_metadata="${this.issuer}${this.metadataPath}", scope="${this.scopes[0]}"`;
    return new AuthError(status, message, {
      'WWW-Authenticate': `Bearer ${error ? `error="${error}", ` : ''}${where}`,
    });
  }
}
