// What a POST holds, and whether its headers agree with that.
import type { IncomingMessage } from 'node:http';
import {
  classifyInboundRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import { type Era, MODERN_REVISION } from '../eras.js';
import { eraOfPlainCall, type PlainCall } from '../plain-call.js';
import { requireRevision } from '../revisions.js';
import { checkShape, Rejection } from '../wire.js';

const HEADER_MISMATCH = -32020;

/** The parameter that `Mcp-Name` repeats. */
const NAMED_BY = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
  ...['get', 'update', 'cancel'].map((verb) => [`tasks/${verb}`, 'taskId'] as const),
]);

export function header(request: IncomingMessage, name: string): string | undefined {
  return request.headers[name] as string | undefined;
}

export function acceptsEvents(request: IncomingMessage): boolean {
  return /text\/(event-stream|\*)|\*\/\*/i.test(header(request, 'accept') ?? '*/*');
}

/** The messages of a POST and their era, as the SDK judges them. */
export function classify(request: IncomingMessage, body: unknown): { era: Era; messages: JSONRPCMessage[] } {
  checkShape(body);
  const protocolVersionHeader = header(request, 'mcp-protocol-version');
  const mcpMethodHeader = header(request, 'mcp-method');
  const era = eraOfPlainCall(body);
  if (era && era === eraOfCallHeaders(protocolVersionHeader, mcpMethodHeader)) {
    if (era === 'modern') checkRoutingHeaders(request, body as PlainCall);
    return { era, messages: [body as PlainCall] };
  }

  const route = classifyInboundRequest({ httpMethod: 'POST', protocolVersionHeader, mcpMethodHeader, body });
  if (route.kind === 'reject') throw new Rejection(route.httpStatus, route.code, route.message, { data: route.data });

  if (route.kind === 'modern') {
    requireRevision(route.classification.revision ?? 'unknown', [MODERN_REVISION]);
    if (route.messageKind === 'request') checkRoutingHeaders(request, route.message);
  } else if (route.reason !== 'initialize' && protocolVersionHeader !== undefined) {
    requireRevision(protocolVersionHeader, SUPPORTED_PROTOCOL_VERSIONS);
  }
  return { era: route.kind, messages: [body].flat() as JSONRPCMessage[] };
}

/** The era in which a tool call has exactly these headers. */
function eraOfCallHeaders(revision: string | undefined, method: string | undefined): Era | undefined {
  if (revision === MODERN_REVISION) return method === 'tools/call' ? 'modern' : undefined;
  return revision === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(revision) ? 'legacy' : undefined;
}

/** Gateways route and authorise by these headers, so they must say what the body does. The SDK keeps its check private. */
function checkRoutingHeaders(request: IncomingMessage, { method, params }: JSONRPCRequest): void {
  const missing = ['MCP-Protocol-Version', 'Mcp-Method'].find(
    (name) => header(request, name.toLowerCase()) === undefined,
  );
  if (missing) throw mismatch(`The ${missing} header is required in protocol revision ${MODERN_REVISION}.`);

  const sent = decodedName(header(request, 'mcp-name'));
  const parameter = NAMED_BY.get(method);
  const name = parameter && params?.[parameter];
  if (typeof name === 'string' && sent !== name) throw mismatch('The Mcp-Name header must name what the body names.');
}

function decodedName(value: string | undefined): string | undefined {
  if (value === undefined) return undefined;
  const encoded = /^=\?base64\?(.*)\?=$/.exec(value)?.[1];
  const name = encoded === undefined ? value : Buffer.from(encoded, 'base64').toString();
  // Node's decoder passes over anything wrong, so only a value that encodes back to the same is sound.
  const isSound = encoded === undefined ? /^[\t -~]*$/.test(value) : Buffer.from(name).toString('base64') === encoded;
  if (isSound) return name;
  throw mismatch('The Mcp-Name header must be printable ASCII, or UTF-8 in padded Base64 between =?base64? and ?=.');
}

function mismatch(message: string): Rejection {
  return new Rejection(400, HEADER_MISMATCH, message);
}
