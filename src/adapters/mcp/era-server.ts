import {
  type CallToolRequestParams,
  type CallToolResult,
  type Implementation,
  type InputRequiredResult,
  type JSONRPCMessage,
  type JSONRPCResponse,
  type Notification,
  ProtocolError,
  ProtocolErrorCode,
  type Request,
  type RequestId,
  type RequestOptions,
  Server,
  type ServerOptions,
  type StandardSchemaV1,
  type Transport,
} from '@modelcontextprotocol/server';
import { Cancellation } from '../../core/common/cancellation.js';
import { messageOf } from '../../core/common/errors.js';
import type { CallContext } from './call-context.js';
import { type Era, MODERN_REVISION } from './eras.js';
import { eraOfPlainCall, type PlainCall } from './plain-call.js';
import { cancelledBy } from './wire.js';

export type ToolReply = CallToolResult | InputRequiredResult;
type ToolHandler = (params: CallToolRequestParams, context: CallContext) => Promise<ToolReply>;

const CLOSED = new Error('The connection has closed.');

/**
 * The SDK's server for one era, with a short way for plain tool calls. The SDK's own way tries some ten schemas on
 * each call and its result, which costs more than the call itself.
 */
export class EraServer extends Server {
  private toolHandler?: ToolHandler;
  private readonly plainCalls = new Map<RequestId, PlainRequest>();

  constructor(
    private readonly era: Era,
    info: Implementation,
    options: ServerOptions,
  ) {
    super(info, era === 'modern' ? { ...options, supportedProtocolVersions: [MODERN_REVISION] } : options);
    // That era has no handshake to settle the revision, and only the SDK's own entry points would set it.
    if (era === 'modern') this._negotiatedProtocolVersion = MODERN_REVISION;
  }

  /** For both ways. */
  setToolHandler(handler: ToolHandler): void {
    this.toolHandler = handler;
    this.setRequestHandler('tools/call', ({ params }, context) => handler(params, context));
  }

  /** Offer it each message first. It answers a plain call on `wire`, and returns false for what must go on to the SDK. */
  takePlainCall(message: JSONRPCMessage, wire: Pick<Transport, 'send'>): boolean {
    if (this.toolHandler && this.transport && eraOfPlainCall(message) === this.era) {
      void this.answer(message as PlainCall, this.toolHandler, wire);
      return true;
    }
    const cancelled = cancelledBy(message);
    if (cancelled === undefined) return false;
    this.plainCalls.get(cancelled)?.signal.abort();
    // A cancel ends one call, so the SDK must not end another that has the same id.
    return this.plainCalls.delete(cancelled);
  }

  protected override _onclose(): void {
    super._onclose();
    for (const { signal } of this.plainCalls.values()) signal.abort(CLOSED);
  }

  private async answer({ id, params }: PlainCall, handler: ToolHandler, wire: Pick<Transport, 'send'>): Promise<void> {
    const mcpReq = new PlainRequest(this, id, params._meta, this.era);
    this.plainCalls.set(id, mcpReq);
    let response: JSONRPCResponse;
    try {
      const reply = this.checked(await handler(params, { mcpReq }));
      const result = this._wireCodec().encodeResult('tools/call', reply, this._outboundServerInfo());
      response = { result, jsonrpc: '2.0', id };
    } catch (error) {
      const { code, data } = error instanceof ProtocolError ? error : { code: ProtocolErrorCode.InternalError };
      response = { jsonrpc: '2.0', id, error: { code, message: messageOf(error), data } };
    }
    // A client may use an id twice.
    if (this.plainCalls.get(id) === mcpReq) this.plainCalls.delete(id);
    try {
      if (!mcpReq.signal.aborted) await wire.send(response);
    } catch (error) {
      this.onerror?.(error as Error);
    }
  }

  /** Any block after the text comes from an action, which may be an application's. Its unknown members are dropped. */
  private checked(reply: ToolReply): ToolReply {
    const { content = [] } = reply as Partial<CallToolResult>;
    if (content.length <= 1) return reply;
    const outcome = this._wireCodec().validateResult('tools/call', reply);
    if (outcome.ok) return outcome.value;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Invalid tools/call result: an attachment is malformed.');
  }
}

type ContextRequest = CallContext['mcpReq'];

class PlainRequest implements ContextRequest {
  readonly signal = new Cancellation();
  readonly envelope: ContextRequest['envelope'];

  constructor(
    private readonly server: Server,
    readonly id: RequestId,
    readonly _meta: ContextRequest['_meta'],
    era: Era,
  ) {
    this.envelope = era === 'modern' ? _meta : undefined;
  }

  /** A later round of a dialogue is not a plain call. */
  requestState(): undefined {
    return undefined;
  }

  notify(notification: Notification): Promise<void> {
    return this.server.notification(notification, { relatedRequestId: this.id });
  }

  send<Result>(request: Request, result: StandardSchemaV1<unknown, Result>, options: RequestOptions): Promise<Result> {
    return this.server.request(request, result, { ...options, relatedRequestId: this.id });
  }
}
