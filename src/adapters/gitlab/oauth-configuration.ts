import * as client from 'openid-client';
import type { GitLab } from '../../core/ports/gitlab.js';
import { oauthFetch } from './oauth-fetch.js';

const EXCHANGE_LIMIT_SECONDS = 20;
const USUAL_LIFE_SECONDS = 7200;

export interface TokenPair {
  readonly accessToken: string;
  readonly refreshToken: string;
  readonly expiresAt: number;
}

/** `openid-client` for one GitLab application. Only a confidential one has a secret. */
export function oauthConfiguration(
  gitlab: GitLab,
  gitlabUrl: string,
  uid: string,
  secret?: string,
): client.Configuration {
  const server = {
    issuer: gitlabUrl,
    authorization_endpoint: `${gitlabUrl}/oauth/authorize`,
    device_authorization_endpoint: `${gitlabUrl}/oauth/authorize_device`,
    token_endpoint: `${gitlabUrl}/oauth/token`,
    revocation_endpoint: `${gitlabUrl}/oauth/revoke`,
  };
  const configuration = new client.Configuration(server, uid, secret);
  configuration.timeout = EXCHANGE_LIMIT_SECONDS;
  configuration[client.customFetch] = oauthFetch(gitlab, gitlabUrl);
  if (gitlabUrl.startsWith('http:')) client.allowInsecureRequests(configuration);
  return configuration;
}

export function pairOf(
  { access_token, refresh_token, expires_in }: client.TokenEndpointResponse,
  now: number,
): TokenPair {
  if (!refresh_token) throw new Error('GitLab gave no refresh token.');
  const expiresAt = now + (expires_in ?? USUAL_LIFE_SECONDS) * 1000;
  return { accessToken: access_token, refreshToken: refresh_token, expiresAt };
}

/** By the refresh token, which outlives the other and takes it along. */
export function revokePair(configuration: client.Configuration, refreshToken: string): Promise<void> {
  return client.tokenRevocation(configuration, refreshToken, { token_type_hint: 'refresh_token' });
}

/** OAuth's name for GitLab's refusal, if that is what the error is. */
export function refusalIn(error: unknown): string | undefined {
  return error instanceof client.ResponseBodyError ? error.error : undefined;
}

/** The library wraps what our own `fetch` throws. */
export function causeOf(error: unknown): unknown {
  return error instanceof client.ClientError && error.cause instanceof Error ? error.cause : error;
}
