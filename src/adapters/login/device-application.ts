import * as client from 'openid-client';
import { ActionError, messageOf } from '../../core/common/errors.js';
import type { Clock } from '../../core/ports/clock.js';
import type { GitLab } from '../../core/ports/gitlab.js';
import { oauthConfiguration, pairOf } from '../gitlab/oauth-configuration.js';
import type { Login } from './login-file.js';

/** GitLab said no, under OAuth's name for the reason. */
export class OAuthRefusal extends ActionError {
  constructor(readonly code: string) {
    super('gitlab', `GitLab answered ${code}.`);
  }
}

export type DeviceCode = client.DeviceAuthorizationResponse;

/** This machine as a client of GitLab's OAuth, with an application that has no secret. */
export class DeviceApplication {
  private readonly configuration: client.Configuration;

  constructor(
    gitlabUrl: string,
    private readonly clientUid: string,
    gitlab: GitLab,
    private readonly clock: Clock,
  ) {
    this.configuration = oauthConfiguration(gitlab, gitlabUrl, clientUid);
  }

  requestCode(scope: string): Promise<DeviceCode> {
    return client.initiateDeviceAuthorization(this.configuration, { scope }).catch(rethrow);
  }

  /** Polls until the user has answered in the browser, or the code has expired. */
  async awaitApproval(code: DeviceCode): Promise<Login> {
    const signal = AbortSignal.timeout(code.expires_in * 1000);
    const tokens = await client
      .pollDeviceAuthorizationGrant(this.configuration, code, {}, { signal })
      .catch((error: unknown) => rethrow(signal.aborted ? new OAuthRefusal('expired_token') : error));
    return this.loginOf(tokens);
  }

  /** GitLab ends both of the old tokens. */
  async refresh({ refreshToken }: Login): Promise<Login> {
    return this.loginOf(await client.refreshTokenGrant(this.configuration, refreshToken).catch(rethrow));
  }

  /** By the refresh token, which outlives the other and takes it along. */
  revoke({ refreshToken }: Login): Promise<void> {
    const hint = { token_type_hint: 'refresh_token' };
    return client.tokenRevocation(this.configuration, refreshToken, hint).catch(rethrow);
  }

  private loginOf(tokens: client.TokenEndpointResponse): Login {
    const { expiresAt, ...pair } = pairOf(tokens, this.clock.now());
    const scopes = tokens.scope?.split(' ') ?? [];
    return { clientUid: this.clientUid, ...pair, expiresAt: new Date(expiresAt).toISOString(), scopes };
  }
}

/** The library wraps our own errors, and its own may carry a reply with tokens. */
function rethrow(error: unknown): never {
  if (error instanceof client.ResponseBodyError) throw new OAuthRefusal(error.error);
  const cause = error instanceof client.ClientError && error.cause instanceof Error ? error.cause : error;
  throw cause instanceof ActionError
    ? cause
    : new ActionError('gitlab', `OAuth with GitLab failed: ${messageOf(cause)}.`);
}
