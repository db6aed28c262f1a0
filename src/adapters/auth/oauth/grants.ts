import { Injectable } from '@nestjs/common';
import type { TokenSource } from '../../../core/common/caller.js';
import { ActionError } from '../../../core/common/errors.js';
import { SingleFlight } from '../../../core/common/single-flight.js';
import { Clock } from '../../../core/ports/clock.js';
import { Log } from '../../../core/ports/log.js';
import { refusalIn, type TokenPair } from '../../gitlab/oauth-configuration.js';
import { GitLabApplication, problemIn } from './gitlab-application.js';
import { TTL_MS } from './lifetimes.js';
import { SignInOutage } from './outage.js';
import { Vault } from './vault.js';

/** A token is refreshed this long before it expires. */
const REFRESH_AHEAD_MS = 60_000;
/** After a refresh, the new pair is the only one that works. So a store that is down gets this long to return. */
const SAVE_ATTEMPTS = 20;
const SAVE_PAUSE_MS = 500;

export class GrantEnded extends ActionError {
  constructor() {
    super('refused', 'This sign-in has ended. Sign in again.');
  }
}

interface StoredGrant extends TokenPair {
  readonly userId: number;
}

const nameOf = (id: string): string => `GitLabTokens:${id}`;

/** The GitLab tokens behind each of our grants. A grant that has none here has ended. */
@Injectable()
export class Grants {
  /** The refreshes under way in this process, by the token that they replace. */
  private readonly refreshes = new SingleFlight<string>();
  private isClosed = false;

  constructor(
    private readonly vault: Vault,
    private readonly application: GitLabApplication,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  begin(id: string, userId: number, pair: TokenPair): Promise<void> {
    return this.vault.set(nameOf(id), { userId, ...pair }, TTL_MS.newGrant);
  }

  /** False if it has ended. */
  prolong(id: string): Promise<boolean> {
    return this.vault.prolong(nameOf(id), TTL_MS.idleGrant);
  }

  /** Revokes GitLab's pair too. The lock lets a refresh finish first, so that it is the live pair. */
  async end(id: string): Promise<void> {
    const unlock = await this.vault.lock(nameOf(id));
    const grant = await this.vault.take<StoredGrant>(nameOf(id)).finally(unlock);
    if (!grant) return;
    const caller = `user:${grant.userId}`;
    this.log.write('info', 'a sign-in was revoked', { caller });
    await this.application.revoke(grant).catch((error: unknown) => {
      this.log.write('warn', "GitLab's tokens were dropped but not revoked", { caller, error: problemIn(error) });
    });
  }

  /** A grant's token for now, and where its calls get later ones. Throws `GrantEnded` or `SignInOutage`. */
  async open(id: string): Promise<{ token: string; source: TokenSource }> {
    let token = await this.tokenOf(id);
    const source: TokenSource = {
      current: async () => {
        // A call that has begun need not fail with the store: its token may well be good.
        return (token = await this.tokenOf(id).catch((error: unknown) => {
          if (error instanceof SignInOutage) return token;
          throw error;
        }));
      },
      renew: async (rejected) => (token = await this.replace(id, rejected, 'rejected')),
    };
    return { token, source };
  }

  /** Begins no more refreshes, and waits for those under way. One that is broken off loses its sign-in. */
  close(): Promise<void> {
    this.isClosed = true;
    return this.refreshes.settled();
  }

  private async read(id: string): Promise<StoredGrant> {
    const grant = await this.vault.get<StoredGrant>(nameOf(id));
    if (!grant) throw new GrantEnded();
    return grant;
  }

  private async tokenOf(id: string): Promise<string> {
    const { accessToken, expiresAt } = await this.read(id);
    if (this.clock.now() < expiresAt - REFRESH_AHEAD_MS) return accessToken;
    return this.replace(id, accessToken, 'expiring').catch((error: unknown) => {
      if (error instanceof SignInOutage && this.clock.now() < expiresAt) return accessToken;
      throw error;
    });
  }

  /** One refresh for all the calls of this process, and by the lock one for all the replicas. */
  private replace(id: string, old: string, why: 'expiring' | 'rejected'): Promise<string> {
    if (this.isClosed) return Promise.reject(new SignInOutage('The server is shutting down.'));
    return this.refreshes.run(old, async () => {
      const unlock = await this.vault.lock(nameOf(id));
      return this.refreshUnlessDone(id, old, why).finally(unlock);
    });
  }

  private async refreshUnlessDone(id: string, old: string, why: 'expiring' | 'rejected'): Promise<string> {
    const grant = await this.read(id);
    if (grant.accessToken !== old) return grant.accessToken;
    let pair: TokenPair;
    try {
      // A 401 may be for a lack of rights, and a needless refresh would end the token under the user's other calls.
      if (why === 'rejected' && (await this.application.ownerOf(old)) !== undefined) return old;
      pair = await this.application.refresh(grant);
    } catch (error) {
      const caller = `user:${grant.userId}`;
      if (refusalIn(error) === 'invalid_grant') {
        await this.vault.take(nameOf(id));
        this.log.write('info', 'GitLab has ended a sign-in', { caller });
        throw new GrantEnded();
      }
      this.log.write('warn', 'GitLab could not refresh a token', { caller, error: problemIn(error) });
      throw new SignInOutage('GitLab could not renew this sign-in.');
    }
    await this.save(id, pair);
    return pair.accessToken;
  }

  private async save(id: string, pair: TokenPair): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        return void (await this.vault.update<StoredGrant>(nameOf(id), (grant) => ({ ...grant, ...pair })));
      } catch (error) {
        if (attempt === SAVE_ATTEMPTS) throw error;
        await new Promise<void>((wake) => this.clock.after(SAVE_PAUSE_MS, wake));
      }
    }
  }
}
