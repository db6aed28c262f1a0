import type { CallContext } from '../call-context.js';
import type { EraServer } from '../era-server.js';
import type { Era } from '../eras.js';
import type { Serving, Peer } from '../peer.js';

/** Over HTTP one server has many callers, so ask for each request. */
export type PeerOf = (context: CallContext) => Peer;

/** A part of the protocol that the server speaks, such as tools. It reaches GitLab only through the runner. */
export interface McpFeature {
  /** Declares its capability on a new server, and sets the handlers of its methods. */
  register(server: EraServer, peerOf: PeerOf, era: Era, serving: Serving): void;
}

/** The token of the list of features. */
export const MCP_FEATURES = Symbol('McpFeatures');
