import { type Implementation, Server, type ServerOptions } from '@modelcontextprotocol/server';
import { Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../config/options.js';
import { CONFIG } from '../../config/tokens.js';
import { Log } from '../../core/ports/log.js';
import { VERSION } from '../../version.js';
import { type Era, MODERN_REVISION } from './eras.js';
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

/** That era has no handshake to settle the revision, and only the SDK's own entry points would set it. */
class ModernServer extends Server {
  constructor(info: Implementation, options: ServerOptions) {
    super(info, { ...options, supportedProtocolVersions: [MODERN_REVISION] });
    this._negotiatedProtocolVersion = MODERN_REVISION;
  }
}

/** Makes the SDK's server for every transport, so that all of them have the same features. */
@Injectable()
export class McpServerFactory {
  constructor(
    @Inject(MCP_FEATURES) private readonly features: McpFeature[],
    @Inject(CONFIG) private readonly config: Config,
    private readonly log: Log,
  ) {}

  /** The server keeps nothing about a caller, so over HTTP one for each era serves them all. */
  create(era: Era, serving: Serving, peerOf: PeerOf): Server {
    const name = this.config.serverName;
    const instructions = instructionsFor(this.config);
    const server = new (era === 'modern' ? ModernServer : Server)(
      { name, version: VERSION },
      { instructions, cacheHints: CACHE_HINTS },
    );
    // The SDK's messages may quote a progress token, which belongs in no log above debug.
    server.onerror = (error) => this.log.write('debug', 'protocol error', { error: error.message });
    for (const feature of this.features) feature.register(server, peerOf, era, serving);
    return server;
  }
}
