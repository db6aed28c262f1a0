import type { IncomingMessage } from 'node:http';
import { Injectable } from '@nestjs/common';
import { Provider } from 'oidc-provider';
import type { Caller } from '../../../core/common/caller.js';
import { Authenticator, type AuthError, bearerTokenIn } from '../authenticator.js';
import { AuthorizationServer } from './authorization-server.js';
import { GrantEnded, Grants } from './grants.js';
import { SignInOutage } from './outage.js';
import { ProtectedResource } from './protected-resource.js';

/** Lets in the tokens that this server issued for itself, and no others. Their calls use the grant's GitLab token. */
@Injectable()
export class BrokerAuthenticator extends Authenticator {
  constructor(
    override readonly routes: AuthorizationServer,
    private readonly provider: Provider,
    private readonly resource: ProtectedResource,
    private readonly grants: Grants,
  ) {
    super();
  }

  async authenticate(request: IncomingMessage): Promise<Caller> {
    const value = bearerTokenIn(request);
    if (!value) throw this.resource.challenge(401, 'Sign in, and send the token as "Authorization: Bearer <token>".');
    try {
      const token = await this.provider.AccessToken.find(value);
      if (token?.aud !== this.resource.url || token.isExpired)
        throw this.resource.challenge(401, 'This is no live token of this server. Sign in again.', 'invalid_token');
      return { id: `user:${token.accountId}`, scopes: [...token.scopes], ...(await this.grants.open(token.grantId)) };
    } catch (error) {
      if (error instanceof GrantEnded) throw this.resource.challenge(401, error.message, 'invalid_token');
      throw error instanceof SignInOutage ? error.toAuthError() : error;
    }
  }

  override close(): Promise<void> {
    return this.grants.close();
  }

  override scopeChallenge({ scopes }: Caller): AuthError | undefined {
    if (scopes?.includes(this.resource.scopes[0])) return undefined;
    const message = 'This call needs the api scope, and the sign-in has only read_api. Sign in again, and allow it.';
    return this.resource.challenge(403, message, 'insufficient_scope');
  }
}
