import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import {
  classifyInboundRequest,
  isJsonContentType,
  type JSONRPCMessage,
  type JSONRPCRequest,
  SUPPORTED_PROTOCOL_VERSIONS,
  UnsupportedProtocolVersionError,
} from '@modelcontextprotocol/server';
import { type Era, MODERN_REVISION } from '../eras.js';
import { checkShape, parseJson, Rejection, tooLarge, TRANSPORT_ERROR } from '../wire.js';

const HEADER_MISMATCH = -32020;

export function header(request: IncomingMessage, name: string): string | undefined {
  return request.headers[name] as string | undefined;
}

const readEarly = new WeakMap<IncomingMessage, Promise<unknown>>();

/** Reads a request to its end before a framework's parser can. A fault in it waits for `readBody`, after the guards. */
export async function readAhead(request: IncomingMessage, limit: number): Promise<unknown> {
  const reading = readBody(request, undefined, limit);
  readEarly.set(request, reading);
  return reading.catch(() => finished(request.resume()).catch(() => undefined));
}

/** `parsed` is the body where a host application's parser has already read it. */
export async function readBody(request: IncomingMessage, parsed: unknown, limit: number): Promise<unknown> {
  if (!isJsonContentType(header(request, 'content-type') ?? null))
    throw new Rejection(415, TRANSPORT_ERROR, 'Content-Type must be application/json.');
  if (Number(header(request, 'content-length')) > limit) throw tooLarge(limit, '--max-request-body-bytes');
  return parsed ?? readEarly.get(request) ?? parseJson(await readBytes(request, limit));
}

function readBytes(request: IncomingMessage, limit: number): Promise<Buffer> {
  if (request.readableEnded) return Promise.resolve(Buffer.alloc(0));
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let length = 0;
    // Past the limit the rest is read and dropped: a client that is still sending would miss the refusal.
    request.on('data', (chunk: Buffer) => {
      if ((length += chunk.length) <= limit) chunks.push(chunk);
      else reject(tooLarge(limit, '--max-request-body-bytes'));
    });
    request.once('end', () => resolve(Buffer.concat(chunks))).once('error', reject);
  });
}

/** The messages of a POST and their era, as the SDK judges them. */
export function classify(request: IncomingMessage, body: unknown): { era: Era; messages: JSONRPCMessage[] } {
  checkShape(body);
  const protocolVersionHeader = header(request, 'mcp-protocol-version');
  const route = classifyInboundRequest({
    httpMethod: 'POST',
    protocolVersionHeader,
    mcpMethodHeader: header(request, 'mcp-method'),
    body,
  });
  if (route.kind === 'reject') throw new Rejection(route.httpStatus, route.code, route.message, { data: route.data });

  if (route.kind === 'modern') {
    requireRevision(route.classification.revision ?? 'unknown', [MODERN_REVISION]);
    if (route.messageKind === 'request') checkRoutingHeaders(request, route.message);
  } else if (route.reason !== 'initialize' && protocolVersionHeader !== undefined) {
    requireRevision(protocolVersionHeader, SUPPORTED_PROTOCOL_VERSIONS);
  }
  return { era: route.kind, messages: [body].flat() as JSONRPCMessage[] };
}

function requireRevision(requested: string, supported: string[]): void {
  if (supported.includes(requested)) return;
  const { code, message, data } = new UnsupportedProtocolVersionError({ supported, requested });
  throw new Rejection(400, code, message, { data });
}

/** Gateways route and authorise by these headers, so they must say what the body does. The SDK keeps its check private. */
function checkRoutingHeaders(request: IncomingMessage, { method, params }: JSONRPCRequest): void {
  const missing = ['MCP-Protocol-Version', 'Mcp-Method'].find(
    (name) => header(request, name.toLowerCase()) === undefined,
  );
  if (missing)
    throw new Rejection(
      400,
      HEADER_MISMATCH,
      `The ${missing} header is required in protocol revision ${MODERN_REVISION}.`,
    );

  const name = method === 'tools/call' ? params?.name : method.startsWith('tasks/') ? params?.taskId : undefined;
  const sent = header(request, 'mcp-name')?.replace(/^=\?base64\?(.*)\?=$/, (_all, encoded: string) =>
    Buffer.from(encoded, 'base64').toString(),
  );
  if (typeof name === 'string' && sent !== name)
    throw new Rejection(400, HEADER_MISMATCH, 'The Mcp-Name header must name what the body names.');
}
