import { Inject, Injectable } from '@nestjs/common';
import * as client from 'openid-client';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import { messageOf } from '../../../core/common/errors.js';
import { Clock } from '../../../core/ports/clock.js';
import { GitLab } from '../../../core/ports/gitlab.js';
import {
  causeOf,
  oauthConfiguration,
  pairOf,
  refusalIn,
  revokePair,
  type TokenPair,
} from '../../gitlab/oauth-configuration.js';
import { tokenOwner } from '../../gitlab/token-owner.js';
import type { GrantScope } from './protected-resource.js';

export const CALLBACK_PATH = '/oauth/callback';

/** This server as a client of GitLab's OAuth, with the operator's application. */
@Injectable()
export class GitLabApplication {
  readonly redirectUri: string;
  private readonly configuration: client.Configuration;

  constructor(
    @Inject(CONFIG) { gitlabUrl, publicUrl, oauthClientUid, oauthClientSecret }: Config,
    private readonly gitlab: GitLab,
    private readonly clock: Clock,
  ) {
    this.redirectUri = new URL(CALLBACK_PATH, publicUrl).href;
    this.configuration = oauthConfiguration(gitlab, gitlabUrl, oauthClientUid!, oauthClientSecret);
  }

  async authorizationUrl(scope: GrantScope, state: string, verifier: string): Promise<string> {
    return client.buildAuthorizationUrl(this.configuration, {
      redirect_uri: this.redirectUri,
      scope,
      state,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    }).href;
  }

  async redeem(code: string, verifier: string): Promise<TokenPair> {
    const callback = new URL(this.redirectUri);
    callback.searchParams.set('code', code);
    return pairOf(
      await client.authorizationCodeGrant(this.configuration, callback, { pkceCodeVerifier: verifier }),
      this.clock.now(),
    );
  }

  /** GitLab ends both of the old tokens. */
  async refresh({ refreshToken }: TokenPair): Promise<TokenPair> {
    const parameters = { redirect_uri: this.redirectUri };
    return pairOf(await client.refreshTokenGrant(this.configuration, refreshToken, parameters), this.clock.now());
  }

  revoke({ refreshToken }: TokenPair): Promise<void> {
    return revokePair(this.configuration, refreshToken);
  }

  /** The id of the token's user, or `undefined` if it is no live token. */
  ownerOf(token: string): Promise<number | undefined> {
    return tokenOwner(this.gitlab, token);
  }
}

/** For the operator. It holds no token. */
export function problemIn(error: unknown): string {
  const refusal = refusalIn(error);
  if (refusal === 'invalid_client')
    return 'GitLab knows no application with this --oauth-client-uid and GITLAB_MCP_OAUTH_CLIENT_SECRET.';
  if (refusal) return `GitLab answered ${refusal}.`;
  return messageOf(causeOf(error));
}
