// Reading a message and refusing one, the same way on every transport.
import {
  isSpecType,
  type JSONRPCErrorResponse,
  type JSONRPCMessage,
  type JSONRPCResponse,
  ProtocolErrorCode,
  type RequestId,
} from '@modelcontextprotocol/server';
import { holdsMoreValuesThan, INPUT_LIMITS, isObject } from '../../core/common/json.js';
import { shorten } from '../../core/common/text.js';

/** Bytes that may wait for a client that is not reading. Past that its frames are dropped. */
export const MAX_BACKLOG_BYTES = 4 * 1024 * 1024;

const MAX_BATCH = 100;

/** An object is copied several times on its way to an action, and a key costs far more than an item of a list. */
export const MAX_KEYS = 10_000;

/** The SDK's errors list every fault of a message, and may quote it. */
const MAX_ERROR_LENGTH = 1500;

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

export function parseMessage(bytes: Uint8Array): unknown {
  const text = utf8.decode(bytes);
  checkValueCount(text);
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    throw new Rejection(400, ProtocolErrorCode.ParseError, 'Parse error: the message is not valid JSON.');
  }
}

export function checkValueCount(json: string): void {
  if (holdsMoreValuesThan(json, INPUT_LIMITS.values))
    throw invalid(`The message holds more than ${INPUT_LIMITS.values} values. Split the work into several calls.`);
}

/** `body` is one message, or a batch of them. */
export function checkShape(body: unknown): void {
  if (Array.isArray(body) && (body.length === 0 || body.length > MAX_BATCH))
    throw invalid(`A batch holds at least one message and at most ${MAX_BATCH} messages.`);
  checkValue(body, INPUT_LIMITS.nesting);
}

function checkValue(value: unknown, levelsLeft: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (levelsLeft === 0) throw invalid(`The message nests more than ${INPUT_LIMITS.nesting} levels deep.`);
  const members = Object.values(value);
  if (members.length > MAX_KEYS && !Array.isArray(value))
    throw invalid(`An object in the message has more than ${MAX_KEYS} keys.`);
  for (const member of members) checkValue(member, levelsLeft - 1);
}

export function invalid(message: string): Rejection {
  return new Rejection(400, ProtocolErrorCode.InvalidRequest, message);
}

export function tooLarge(limit: number, flag: string): Rejection {
  const advice = `Send a large file by file_path, or have the operator raise ${flag}.`;
  return new Rejection(413, TRANSPORT_ERROR, `The message is larger than ${limit} bytes. ${advice}`);
}

export function jsonOf(response: JSONRPCResponse): string {
  if (!('error' in response)) return JSON.stringify(response);
  return JSON.stringify({
    ...response,
    error: { ...response.error, message: shorten(response.error.message, MAX_ERROR_LENGTH) },
  });
}

/** The request that a message cancels. A malformed cancel is ignored. */
export function cancelledBy(message: JSONRPCMessage): RequestId | undefined {
  const isCancel = 'method' in message && message.method === 'notifications/cancelled' && !('id' in message);
  return isCancel && isSpecType.CancelledNotification(message) ? message.params.requestId : undefined;
}

export function requestIdOf(message: unknown): RequestId | undefined {
  if (!isObject(message) || message.method === undefined) return undefined;
  return typeof message.id === 'string' || typeof message.id === 'number' ? message.id : undefined;
}
