// What each revision of the protocol allows of a message, on every transport.
import {
  DEFAULT_NEGOTIATED_PROTOCOL_VERSION,
  type JSONRPCMessage,
  type JSONRPCRequest,
  LATEST_PROTOCOL_VERSION,
  PROTOCOL_VERSION_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
  UnsupportedProtocolVersionError,
} from '@modelcontextprotocol/server';
import { isObject, textAt, valueAt } from '../../core/common/json.js';
import { shorten } from '../../core/common/text.js';
import { MODERN_REVISION } from './eras.js';
import { invalid, Rejection } from './wire.js';

export const ALL_REVISIONS = [MODERN_REVISION, ...SUPPORTED_PROTOCOL_VERSIONS];

const BATCHING_REVISION = '2025-03-26';

export function requireRevision(requested: string, supported: string[]): void {
  if (supported.includes(requested)) return;
  const { code, message, data } = new UnsupportedProtocolVersionError({ supported, requested: shorten(requested, 80) });
  throw new Rejection(400, code, message, { data });
}

/** From 2026-07-28, each request names its revision. */
export function claimedRevision(message: unknown): string | undefined {
  const meta = valueAt(message, 'params._meta');
  const claim = isObject(meta) ? meta[PROTOCOL_VERSION_META_KEY] : undefined;
  return typeof claim === 'string' ? claim : undefined;
}

/** On a connection, the SDK judges the revision of only the first request. */
export function checkClaim(message: JSONRPCMessage): void {
  const isRequest = 'method' in message && 'id' in message && message.method !== 'initialize';
  const claim = isRequest ? claimedRevision(message) : undefined;
  if (claim !== undefined) requireRevision(claim, [MODERN_REVISION]);
}

/** The revision that the answer to this `initialize` names. */
export function negotiatedBy(initialize: Pick<JSONRPCRequest, 'params'>): string {
  const wanted = textAt(initialize, 'params.protocolVersion') ?? '';
  return SUPPORTED_PROTOCOL_VERSIONS.includes(wanted) ? wanted : LATEST_PROTOCOL_VERSION;
}

/** `revision` is the one in use, where that is known. */
export function checkBatch(batch: unknown[], revision: string = DEFAULT_NEGOTIATED_PROTOCOL_VERSION): void {
  const named = batch.map(claimedRevision).find(Boolean) ?? revision;
  if (named !== BATCHING_REVISION)
    throw invalid(`Protocol revision ${shorten(named, 80)} has no batches. Send each message by itself.`);
  if (batch.some((message) => textAt(message, 'method') === 'initialize'))
    throw invalid('initialize cannot be part of a batch. Send it by itself.');
}
