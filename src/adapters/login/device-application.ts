import * as client from 'openid-client';
import { ActionError, messageOf } from '../../core/common/errors.js';
import type { Clock } from '../../core/ports/clock.js';
import type { GitLab } from '../../core/ports/gitlab.js';
import { causeOf, oauthConfiguration, pairOf, refusalIn, revokePair } from '../gitlab/oauth-configuration.js';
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

  revoke({ refreshToken }: Login): Promise<void> {
    return revokePair(this.configuration, refreshToken).catch(rethrow);
  }

  private loginOf(tokens: client.TokenEndpointResponse): Login {
    const { expiresAt, ...pair } = pairOf(tokens, this.clock.now());
    const scopes = tokens.scope?.split(' ') ?? [];
    return { clientUid: this.clientUid, ...pair, expiresAt: new Date(expiresAt).toISOString(), scopes };
  }
}

/** The library's own errors may carry a reply with tokens, so only their message goes on. */
function rethrow(error: unknown): never {
  const refusal = refusalIn(error);
  if (refusal) throw new OAuthRefusal(refusal);
  const cause = causeOf(error);
  throw cause instanceof ActionError
    ? cause
    : new ActionError('gitlab', `OAuth with GitLab failed: ${messageOf(cause)}.`);
}
