// Nearly every message is a tool call with nothing unusual in it. Any other is the SDK's to judge.
import {
  type CallToolRequestParams,
  classifyInboundRequest,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type JSONRPCRequest,
  LOG_LEVEL_META_KEY,
  PROTOCOL_VERSION_META_KEY,
} from '@modelcontextprotocol/server';
import { isObject, type JsonObject } from '../../core/common/json.js';
import { type Era, MODERN_REVISION } from './eras.js';

export type PlainCall = JSONRPCRequest & { readonly params: CallToolRequestParams };

const RESERVED_PREFIX = 'io.modelcontextprotocol/';
const ENVELOPE_KEYS: readonly string[] = [
  PROTOCOL_VERSION_META_KEY,
  CLIENT_INFO_META_KEY,
  CLIENT_CAPABILITIES_META_KEY,
  LOG_LEVEL_META_KEY,
];

const MAX_KNOWN_ENVELOPES = 100;
const MAX_ENVELOPE_LENGTH = 4096;

/** As JSON. A client sends the same envelope with each request, so the SDK has to accept it only once. */
const validEnvelopes = new Set<string>();

/** The era of a tool call that is valid and has only a name, arguments and `_meta`. For any other message, `undefined`. */
export function eraOfPlainCall(message: unknown): Era | undefined {
  if (!isObject(message) || message.method !== 'tools/call' || message.jsonrpc !== '2.0') return undefined;
  const { id, params } = message;
  if (!isId(id) || !isObject(params) || Object.keys(message).length !== 4) return undefined;
  for (const key in params) if (key !== 'name' && key !== 'arguments' && key !== '_meta') return undefined;
  const { name, arguments: args = {}, _meta } = params;
  if (typeof name !== 'string' || !isObject(args) || Object.hasOwn(args, '__proto__')) return undefined;
  if (_meta === undefined) return 'legacy';
  return isObject(_meta) ? eraOfMeta(_meta) : undefined;
}

function eraOfMeta(meta: JsonObject): Era | undefined {
  if (meta.progressToken !== undefined && !isId(meta.progressToken)) return undefined;
  let envelope: JsonObject | undefined;
  for (const key in meta) {
    if (ENVELOPE_KEYS.includes(key)) (envelope ??= {})[key] = meta[key];
    else if (key.startsWith(RESERVED_PREFIX)) return undefined;
  }
  if (!envelope) return 'legacy';
  return envelope[PROTOCOL_VERSION_META_KEY] === MODERN_REVISION && isValid(envelope) ? 'modern' : undefined;
}

function isValid(envelope: JsonObject): boolean {
  const json = JSON.stringify(envelope);
  if (validEnvelopes.has(json)) return true;
  if (json.length > MAX_ENVELOPE_LENGTH) return false;
  const body = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { _meta: envelope } };
  if (classifyInboundRequest({ httpMethod: 'POST', body }).kind !== 'modern') return false;
  if (validEnvelopes.size === MAX_KNOWN_ENVELOPES) validEnvelopes.clear();
  validEnvelopes.add(json);
  return true;
}

/** A request's id or a progress token. */
function isId(value: unknown): boolean {
  return typeof value === 'string' || Number.isSafeInteger(value);
}
