import { Injectable } from '@nestjs/common';
import { type Adapter, type AdapterPayload, errors } from 'oidc-provider';
import { Clock } from '../../../core/ports/clock.js';
import { Grants } from './grants.js';
import { TTL_MS } from './lifetimes.js';
import { Vault } from './vault.js';

/** These start short, and are prolonged once they are used. */
const FIRST_TTL_MS: Record<string, number> = { Client: TTL_MS.newClient, Grant: TTL_MS.newGrant };

const nothing = (): Promise<undefined> => Promise.resolve(undefined);

/** What `oidc-provider` stores, in the vault. */
@Injectable()
export class ProviderRecords {
  constructor(
    private readonly vault: Vault,
    private readonly grants: Grants,
    private readonly clock: Clock,
  ) {}

  adapterFor(model: string): Adapter {
    const { vault } = this;
    return {
      // No browser stays signed in here, so each request gets the consent page.
      upsert: (id, payload, seconds) =>
        model === 'Session' ? nothing() : vault.set(`${model}:${id}`, payload, FIRST_TTL_MS[model] ?? seconds! * 1000),
      find: (id) => vault.get(`${model}:${id}`),
      // `Rotation` spends a refresh token, once its successor is stored.
      consume: (id) => (model === 'RefreshToken' ? nothing() : this.consume(`${model}:${id}`)),
      // A token counts only while its grant does. It stays, so that a revocation that failed can be sent again.
      destroy: (id) => {
        if (model === 'Grant') return this.endGrant(id);
        return model.endsWith('Token') ? nothing() : vault.take(`${model}:${id}`).then(nothing);
      },
      revokeByGrantId: nothing,
      findByUid: nothing,
      findByUserCode: nothing,
    };
  }

  /** For a grant that gets new tokens. False if it has ended. */
  async prolong(grantId: string, clientId: string): Promise<boolean> {
    const [isLive] = await Promise.all([
      this.grants.prolong(grantId),
      this.vault.prolong(`Grant:${grantId}`, TTL_MS.idleGrant),
      this.vault.prolong(`Client:${clientId}`, TTL_MS.idleClient),
    ]);
    return isLive;
  }

  /** The library reads a code and then marks it, which two requests could both do. */
  async consume(name: string): Promise<void> {
    const consumed = Math.floor(this.clock.now() / 1000);
    const before = await this.vault.update<AdapterPayload>(name, (held) => ({ ...held, consumed }), TTL_MS.spentToken);
    if (before && !before.consumed) return;
    if (before?.grantId) await this.endGrant(before.grantId);
    throw new errors.InvalidGrant('already used');
  }

  private async endGrant(id: string): Promise<void> {
    await this.grants.end(id);
    await this.vault.take(`Grant:${id}`);
  }
}
