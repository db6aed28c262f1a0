// Replies that are one piece of JSON, refusals among them.
import type { ServerResponse } from 'node:http';
import { ProtocolErrorCode, type RequestId } from '@modelcontextprotocol/server';
import { messageOf } from '../../../core/common/errors.js';
import type { Log } from '../../../core/ports/log.js';
import { AuthError } from '../../auth/authenticator.js';
import { jsonOf, Rejection, TRANSPORT_ERROR } from '../wire.js';

export function isOver(response: ServerResponse): boolean {
  return response.destroyed || response.writableEnded || response.req.socket.destroyed;
}

export function sendJson(
  response: ServerResponse,
  status: number,
  text: string,
  headers?: Record<string, string>,
): void {
  response
    .writeHead(status, { ...headers, 'Content-Type': 'application/json', 'Content-Length': Buffer.byteLength(text) })
    .end(text);
}

export function sendRejection(response: ServerResponse, rejection: Rejection, id?: RequestId): void {
  sendJson(response, rejection.status, jsonOf(rejection.toResponse(id)), rejection.extra.headers);
}

/** An unexpected error is logged and masked. */
export function rejectionFor(error: unknown, log: Log): Rejection {
  if (error instanceof Rejection) return error;
  if (error instanceof AuthError)
    return new Rejection(error.status, TRANSPORT_ERROR, error.message, { headers: error.headers });
  log.write('error', 'an HTTP request failed unexpectedly', { error: messageOf(error) });
  return new Rejection(500, ProtocolErrorCode.InternalError, "Internal error. The cause is in the server's log.");
}

export function turnAway(response: ServerResponse): void {
  if (response.headersSent) return;
  const message = 'The server is shutting down. Nothing was done: send the request again.';
  const headers = { 'Retry-After': '1', Connection: 'close' };
  sendRejection(response, new Rejection(503, TRANSPORT_ERROR, message, { headers }));
}
