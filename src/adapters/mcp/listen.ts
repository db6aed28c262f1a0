import type { JSONRPCMessage } from '@modelcontextprotocol/server';
import { claimedRevision } from './revisions.js';

export const LISTEN = 'subscriptions/listen';

/** On a connection, the SDK acknowledges a listen itself, for any URI. Under this name it reaches our handler instead. */
export const LISTEN_ALIAS = 'nestjs-gitlab-mcp/listen';

export function withListenRenamed(message: JSONRPCMessage): JSONRPCMessage {
  const isListen = 'method' in message && message.method === LISTEN && claimedRevision(message) !== undefined;
  return isListen ? { ...message, method: LISTEN_ALIAS } : message;
}
