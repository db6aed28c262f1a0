import { Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../config/options.js';
import { CONFIG } from '../../config/tokens.js';
import { Log } from '../../core/ports/log.js';
import { VERSION } from '../../version.js';
import { EraServer } from './era-server.js';
import type { Era } from './eras.js';
import { MCP_FEATURES, type McpFeature, type PeerOf } from './features/feature.js';
import { instructionsFor } from './instructions.js';
import type { Serving } from './peer.js';

/** A list changes only with the server's settings, but may differ by credential. What is read from GitLab is not cached. */
const LIST_HINT = { ttlMs: 5 * 60_000, cacheScope: 'private' } as const;
const CACHE_HINTS = {
  'tools/list': LIST_HINT,
  'prompts/list': LIST_HINT,
  'resources/list': LIST_HINT,
  'resources/templates/list': LIST_HINT,
};

/** Makes the SDK's server for every transport, so that all of them have the same features. */
@Injectable()
export class McpServerFactory {
  constructor(
    @Inject(MCP_FEATURES) private readonly features: McpFeature[],
    @Inject(CONFIG) private readonly config: Config,
    private readonly log: Log,
  ) {}

  /** The server keeps nothing about a caller, so over HTTP one for each era serves them all. */
  create(era: Era, serving: Serving, peerOf: PeerOf): EraServer {
    const name = this.config.serverName;
    const instructions = instructionsFor(this.config);
    const server = new EraServer(era, { name, version: VERSION }, { instructions, cacheHints: CACHE_HINTS });
    // The SDK's messages may quote a progress token, which belongs in no log above debug.
    server.onerror = (error) => this.log.write('debug', 'protocol error', { error: error.message });
    for (const feature of this.features) feature.register(server, peerOf, era, serving);
    return server;
  }
}
