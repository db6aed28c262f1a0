// Only a tool call has a result that says it failed. Other methods fail with a JSON-RPC error.
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { ActionError, hasStatus } from '../../../core/common/errors.js';

/** Policy, a limit or a guard said no. jmrplens/gitlab-mcp-server uses the same code. */
const FORBIDDEN = -40300;

export function throwAsProtocolError(error: unknown): never {
  throw error instanceof ActionError ? new ProtocolError(codeOf(error), error.message) : error;
}

function codeOf(error: ActionError): number {
  if (error.kind === 'refused') return FORBIDDEN;
  if (error.kind === 'input') return ProtocolErrorCode.InvalidParams;
  if (hasStatus(error, 401, 403)) return FORBIDDEN;
  return hasStatus(error, 400, 404) ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError;
}

export function refuseCursor(params: { cursor?: string } | undefined, listed: string): void {
  if (!params?.cursor) return;
  const message = `Invalid cursor: this server lists all its ${listed} at once. Leave it out.`;
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}
