import { Injectable } from '@nestjs/common';
import { errors, type KoaContextWithOIDC } from 'oidc-provider';
import { TTL_MS } from './lifetimes.js';
import { ProviderRecords } from './provider-records.js';
import { SignInLimits } from './sign-in-limits.js';
import { Vault } from './vault.js';

interface Refresh {
  readonly token: string;
  readonly unlock: () => Promise<void>;
  earlierAnswer?: object;
}

const answerTo = (token: string): string => `Answer:${token}`;

/**
 * A refresh token that is used twice ends its grant, since one of its holders stole it. But a client's windows refresh
 * at once, and a reply can be lost. So a grant's refreshes take turns, and a prompt repeat gets the first one's answer.
 */
@Injectable()
export class Rotation {
  private readonly underWay = new WeakMap<object, Refresh>();

  constructor(
    private readonly vault: Vault,
    private readonly records: ProviderRecords,
    private readonly limits: SignInLimits,
  ) {}

  /** Wraps the token endpoint. */
  async around(context: KoaContextWithOIDC, next: () => Promise<void>): Promise<void> {
    try {
      await next();
      const refresh = this.underWay.get(context);
      if (refresh?.earlierAnswer) Object.assign(context, { status: 200, body: refresh.earlierAnswer });
      else if (refresh && context.status === 200) {
        // Last: a client that got an error must be able to try again with the same token.
        await this.records.consume(`RefreshToken:${refresh.token}`);
        // The old token is spent, so the client must get this answer even if it cannot be kept.
        await this.vault
          .set(answerTo(refresh.token), context.body as object, TTL_MS.repeatedRefresh)
          .catch(() => undefined);
      }
    } finally {
      await this.underWay.get(context)?.unlock();
    }
  }

  /** For when the client has proved that the token is its own, and the library has yet to see whether it is spent. */
  async takeTurn(context: KoaContextWithOIDC, token: string, grantId: string): Promise<void> {
    const refresh: Refresh = { token, unlock: await this.vault.lock(`Rotation:${grantId}`) };
    this.underWay.set(context, refresh);
    refresh.earlierAnswer = await this.vault.get(answerTo(token));
    // Stops the library. `around` replaces its reply.
    if (refresh.earlierAnswer) throw new errors.InvalidGrant('answered before');
    // A spent token must get as far as ending its grant.
    if (!context.oidc.entities.RefreshToken?.consumed)
      await this.limits.count('refreshes', this.vault.secretFor(grantId));
  }
}
