import { createRequestStateCodec } from '@modelcontextprotocol/server';
import { Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../config/options.js';
import { CONFIG } from '../../config/tokens.js';
import { Cluster } from '../../core/ports/cluster.js';

/** An outer bound only: each kind of payload carries its own, shorter life. */
const SIGNATURE_LIFE_SECONDS = 30 * 24 * 3600;

/** Signs state that a client carries for us. The client can read it, so it must hold no secret. */
@Injectable()
export class Signer {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly cluster: Cluster,
  ) {}

  /** `purpose` keeps one kind of state from passing as another. */
  async sign(purpose: string, payload: object): Promise<string> {
    return (await this.codec(purpose)).mint(payload);
  }

  /** The payload, or `undefined` if this deployment did not sign it for this purpose. */
  async open<Payload>(purpose: string, signed: string): Promise<Payload | undefined> {
    const codec = await this.codec<Payload>(purpose);
    return codec.verify(signed, undefined as never).catch(() => undefined);
  }

  private async codec<Payload>(purpose: string): Promise<ReturnType<typeof createRequestStateCodec<Payload>>> {
    const key = this.config.signingKey ?? (await this.cluster.signingKey());
    return createRequestStateCodec<Payload>({ key: `${purpose}:${key}`, ttlSeconds: SIGNATURE_LIFE_SECONDS });
  }
}
