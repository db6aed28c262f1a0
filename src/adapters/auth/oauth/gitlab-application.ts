import { Inject, Injectable } from '@nestjs/common';
import * as client from 'openid-client';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import { hasStatus, messageOf } from '../../../core/common/errors.js';
import { objectIn } from '../../../core/gitlab/api.js';
import { path } from '../../../core/gitlab/path.js';
import { Clock } from '../../../core/ports/clock.js';
import { GitLab } from '../../../core/ports/gitlab.js';
import { oauthFetch } from '../../gitlab/oauth-fetch.js';
import type { Scope } from './protected-resource.js';

export const CALLBACK_PATH = '/oauth/callback';

const EXCHANGE_LIMIT_SECONDS = 20;
const LOOK_UP_LIMIT_MS = 5000;
const USUAL_LIFE_SECONDS = 7200;

export interface TokenPair {
  readonly accessToken: string;
  readonly refreshToken: string;
  readonly expiresAt: number;
}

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
    const server = {
      issuer: gitlabUrl,
      authorization_endpoint: `${gitlabUrl}/oauth/authorize`,
      token_endpoint: `${gitlabUrl}/oauth/token`,
      revocation_endpoint: `${gitlabUrl}/oauth/revoke`,
    };
    this.configuration = new client.Configuration(server, oauthClientUid!, oauthClientSecret);
    this.configuration.timeout = EXCHANGE_LIMIT_SECONDS;
    this.configuration[client.customFetch] = oauthFetch(gitlab, gitlabUrl);
    if (gitlabUrl.startsWith('http:')) client.allowInsecureRequests(this.configuration);
  }

  async authorizationUrl(scope: Scope, state: string, verifier: string): Promise<string> {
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
    return this.pairOf(
      await client.authorizationCodeGrant(this.configuration, callback, { pkceCodeVerifier: verifier }),
    );
  }

  /** GitLab ends both of the old tokens. */
  async refresh({ refreshToken }: TokenPair): Promise<TokenPair> {
    const parameters = { redirect_uri: this.redirectUri };
    return this.pairOf(await client.refreshTokenGrant(this.configuration, refreshToken, parameters));
  }

  /** By the refresh token, which outlives the other and takes it along. */
  revoke({ refreshToken }: TokenPair): Promise<void> {
    return client.tokenRevocation(this.configuration, refreshToken, { token_type_hint: 'refresh_token' });
  }

  /** The id of the token's user, or `undefined` if it is no live token. */
  async ownerOf(token: string): Promise<number | undefined> {
    try {
      const request = { method: 'GET', path: path`/oauth/token/info`, outsideApi: true } as const;
      const reply = await this.gitlab.request(request, { token, signal: AbortSignal.timeout(LOOK_UP_LIMIT_MS) });
      const { resource_owner_id: owner } = objectIn(reply);
      return typeof owner === 'number' ? owner : undefined;
    } catch (error) {
      if (hasStatus(error, 401)) return undefined;
      throw error;
    }
  }

  private pairOf({ access_token, refresh_token, expires_in }: client.TokenEndpointResponse): TokenPair {
    if (!refresh_token) throw new Error('GitLab gave no refresh token.');
    const expiresAt = this.clock.now() + (expires_in ?? USUAL_LIFE_SECONDS) * 1000;
    return { accessToken: access_token, refreshToken: refresh_token, expiresAt };
  }
}

/** OAuth's name for GitLab's refusal, if that is what the error is. */
export function refusalIn(error: unknown): string | undefined {
  return error instanceof client.ResponseBodyError ? error.error : undefined;
}

/** For the operator. It holds no token. */
export function problemIn(error: unknown): string {
  const refusal = refusalIn(error);
  if (refusal === 'invalid_client')
    return 'GitLab knows no application with this --oauth-client-uid and GITLAB_MCP_OAUTH_CLIENT_SECRET.';
  if (refusal) return `GitLab answered ${refusal}.`;
  return messageOf(error instanceof client.ClientError && error.cause instanceof Error ? error.cause : error);
}
