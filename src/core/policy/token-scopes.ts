import type { Action } from '../action/action.js';
import type { Caller } from '../common/caller.js';
import { hasStatus } from '../common/errors.js';
import { path } from '../gitlab/path.js';
import { gitlabFor } from '../gitlab/renewing-gitlab.js';
import { valueAt } from '../common/json.js';
import type { Clock } from '../ports/clock.js';
import type { Access, GitLab } from '../ports/gitlab.js';
import { type CacheEntry, TokenCache } from './token-cache.js';

/** What a token's scopes let it do in GitLab's API. */
export type ApiAccess = 'write' | 'read' | 'none' | 'unknown';

const LOOK_UP_LIMIT_MS = 2000;
/** A token's scopes never change. */
const TTL_MS = 3600_000;
const FAILURE_TTL_MS = 60_000;

export function apiAccessOf(scopes: unknown): ApiAccess {
  // A fine-grained token has its permissions elsewhere.
  if (!Array.isArray(scopes) || scopes.length === 0 || scopes.includes('granular')) return 'unknown';
  if (scopes.includes('api')) return 'write';
  return scopes.includes('read_api') ? 'read' : 'none';
}

/** read_api covers GET and HEAD, and the one POST that GitLab excepts. */
export function readsWithApiScopeOnly({ kind, rest }: Action): boolean {
  return kind === 'read' && rest !== undefined && !/^(GET |HEAD |POST \/markdown$)/.test(rest.route);
}

/** Scopes are a courtesy here, not a guard: GitLab enforces them. So a look-up that fails hides nothing. */
export class TokenScopes {
  private readonly cache: TokenCache<ApiAccess>;

  constructor(
    private readonly gitlab: GitLab,
    clock: Clock,
  ) {
    this.cache = new TokenCache(clock, LOOK_UP_LIMIT_MS, (access, caller) => this.describe(access, caller));
  }

  /** Asks GitLab nothing. */
  known(caller: Caller): ApiAccess {
    return caller.scopes ? apiAccessOf(caller.scopes) : (this.cache.known(caller) ?? 'unknown');
  }

  async lookUp(caller: Caller): Promise<void> {
    if (!caller.scopes) await this.cache.get(caller);
  }

  private async describe(access: Access, caller: Caller): Promise<CacheEntry<ApiAccess>> {
    try {
      const request = { method: 'GET', reads: true, path: path`/personal_access_tokens/self`, retry: false } as const;
      const { body } = await gitlabFor(caller, this.gitlab).request(request, access);
      return { value: apiAccessOf(valueAt(body, 'scopes')), ttlMs: TTL_MS };
    } catch (error) {
      // An old GitLab lacks the route, and an OAuth token cannot use it.
      const willLast = hasStatus(error, 400, 404);
      return { value: 'unknown', ttlMs: willLast ? TTL_MS : FAILURE_TTL_MS };
    }
  }
}
