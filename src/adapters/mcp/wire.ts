// Reading a message and refusing one, the same way on every transport.
import { type JSONRPCErrorResponse, ProtocolErrorCode, type RequestId } from '@modelcontextprotocol/server';
import { isObject, nestsDeeperThan } from '../../core/json.js';

/** Bytes that may wait for a client that is not reading. Past that its frames are dropped. */
export const MAX_BACKLOG_BYTES = 4 * 1024 * 1024;

/** Far deeper than any action's parameters, and far from the depth that overflows the stack. */
const MAX_NESTING = 64;

/** JSON-RPC leaves this code to the server; the SDK uses it for refusals by the transport. */
export const TRANSPORT_ERROR = -32000;

/** A message that is turned away before it reaches the SDK. `status` is used over HTTP. */
export class Rejection extends Error {
  constructor(
    readonly status: number,
    readonly code: number,
    message: string,
    readonly extra: { data?: unknown; headers?: Record<string, string> } = {},
  ) {
    super(message);
  }

  toResponse(id: RequestId | undefined): JSONRPCErrorResponse {
    const { data } = this.extra;
    return {
      jsonrpc: '2.0',
      ...(id !== undefined && { id }),
      error: { code: this.code, message: this.message, ...(data !== undefined && { data }) },
    };
  }
}

const utf8 = new TextDecoder();

export function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(utf8.decode(bytes));
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    throw new Rejection(400, ProtocolErrorCode.ParseError, 'Parse error: the message is not valid JSON.');
  }
}

export function checkNesting(message: unknown): void {
  if (nestsDeeperThan(message, MAX_NESTING)) {
    throw new Rejection(
      400,
      ProtocolErrorCode.InvalidRequest,
      `The message nests more than ${MAX_NESTING} levels deep.`,
    );
  }
}

export function tooLarge(limit: number, flag: string): Rejection {
  const advice = `Send a large file by file_path, or have the operator raise ${flag}.`;
  return new Rejection(413, TRANSPORT_ERROR, `The message is larger than ${limit} bytes. ${advice}`);
}

export function requestIdOf(message: unknown): RequestId | undefined {
  if (!isObject(message) || message.method === undefined) return undefined;
  return typeof message.id === 'string' || typeof message.id === 'number' ? message.id : undefined;
}
