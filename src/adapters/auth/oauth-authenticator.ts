import type { IncomingMessage } from 'node:http';
import type { Config } from '../../config/options.js';
import { type Caller, tokenCaller } from '../../core/common/caller.js';
import { hasStatus, messageOf } from '../../core/common/errors.js';
import { objectIn } from '../../core/gitlab/api.js';
import { path } from '../../core/gitlab/path.js';
import type { Invocation } from '../../core/call/hook.js';
import type { JsonObject } from '../../core/common/json.js';
import type { Clock } from '../../core/ports/clock.js';
import type { Access, GitLab } from '../../core/ports/gitlab.js';
import type { Log } from '../../core/ports/log.js';
import { type CacheEntry, TokenCache } from '../../core/policy/token-cache.js';
import { AuthError, Authenticator, bearerTokenIn } from './authenticator.js';
import type { ProtectedResource } from './protected-resource.js';

const CHECK_LIMIT_MS = 5000;
const KEEP_REFUSAL_MS = 30_000;
const KEEP_OUTAGE_MS = 5000;

interface OAuthTokenInfo {
  readonly resource_owner_id?: number | null;
  readonly scope?: string[];
  readonly expires_in?: number | null;
  readonly application?: { readonly uid?: string } | null;
}

type TokenProblem = 'invalid' | 'foreign' | 'scope' | 'unchecked';
type TokenStatus = Omit<Caller, 'token'> | TokenProblem;

/** Lets in the tokens that GitLab issued to this deployment's OAuth application, and no others. */
export class OAuthAuthenticator extends Authenticator {
  private readonly statuses: TokenCache<TokenStatus>;

  constructor(
    private readonly resource: ProtectedResource,
    private readonly config: Pick<Config, 'oauthClientUid' | 'oauthCacheTtl'>,
    private readonly ports: { gitlab: GitLab; clock: Clock; log: Log },
  ) {
    super();
    this.statuses = new TokenCache(ports.clock, CHECK_LIMIT_MS, (access) => this.check(access));
  }

  async authenticate(request: IncomingMessage): Promise<Caller> {
    const token = bearerTokenIn(request);
    if (!token)
      throw this.challenge(401, 'Sign in with GitLab, and send the token as "Authorization: Bearer <token>".');
    const status = await this.statuses.get(tokenCaller(token));
    if (typeof status === 'string') throw this.rejection(status);
    return { ...status, token };
  }

  /** A 401 from GitLab may mean a revoked token. Checking it afresh gets the client the challenge that renews it. */
  override async around({ call }: Invocation, proceed: () => Promise<JsonObject>): Promise<JsonObject> {
    try {
      return await proceed();
    } catch (error) {
      if (hasStatus(error, 401)) this.statuses.forget(call.caller);
      throw error;
    }
  }

  private async check(access: Access): Promise<CacheEntry<TokenStatus>> {
    try {
      const request = { method: 'GET', path: path`/oauth/token/info`, outsideApi: true, retry: false } as const;
      return this.judge(objectIn(await this.ports.gitlab.request(request, access)));
    } catch (error) {
      if (hasStatus(error, 401)) return { value: 'invalid', ttlMs: KEEP_REFUSAL_MS };
      this.ports.log.write('warn', 'GitLab could not check an OAuth token', { error: messageOf(error) });
      return { value: 'unchecked', ttlMs: KEEP_OUTAGE_MS };
    }
  }

  private judge(info: OAuthTokenInfo): CacheEntry<TokenStatus> {
    const refuse = (value: TokenProblem): CacheEntry<TokenStatus> => ({ value, ttlMs: KEEP_REFUSAL_MS });
    const user = info.resource_owner_id;
    const scopes = Array.isArray(info.scope) ? info.scope.map(String) : [];
    const lifeMs = (info.expires_in ?? Infinity) * 1000;
    // GitLab's tokens have no audience. The application is their only tie to this server.
    if (!this.config.oauthClientUid.includes(info.application?.uid ?? '')) return refuse('foreign');
    if (typeof user !== 'number' || lifeMs <= 0) return refuse('invalid');
    if (!scopes.includes('api') && !scopes.includes('read_api')) return refuse('scope');
    return { value: { id: `user:${user}`, scopes }, ttlMs: Math.min(lifeMs, this.config.oauthCacheTtl) };
  }

  private rejection(refusal: TokenProblem): AuthError {
    switch (refusal) {
      case 'invalid':
        return this.challenge(401, 'This is not a live OAuth token of a GitLab user. Sign in again.', 'invalid_token');
      case 'foreign':
        return this.challenge(
          401,
          "This token was issued to another GitLab application. Sign in with the client id that this server's operator gives.",
          'invalid_token',
        );
      case 'scope':
        return this.challenge(
          403,
          `This token has neither the api nor the read_api scope. Sign in again and grant ${this.resource.scope}.`,
          'insufficient_scope',
        );
      case 'unchecked':
        // Not a 401, which would make the client throw away a token that may be good.
        return new AuthError(503, 'GitLab could not check the token just now. Try again shortly.', {
          'Retry-After': String(KEEP_OUTAGE_MS / 1000),
        });
    }
  }

  private challenge(status: number, message: string, error?: string): AuthError {
    const { metadataUrl, scope } = this.resource;
    const challenge = `Bearer ${error ? `error="${error}", ` : ''}resource_metadata="${metadataUrl.href}", scope="${scope}"`;
    return new AuthError(status, message, { 'WWW-Authenticate': challenge });
  }
}
