import { randomUUID } from 'node:crypto';
import type {
  JSONRPCMessage,
  JSONRPCRequest,
  JSONRPCResponse,
  RequestId,
  Transport,
  TransportSendOptions,
} from '@modelcontextprotocol/server';
import { CALL_WEIGHT, weightOf } from '../load/weight.js';
import { addressOf } from '../sealed.js';
import type { Rejection } from '../wire.js';
import type { PostReply } from './post-reply.js';

interface PendingRequest {
  readonly clientId: RequestId;
  readonly reply: PostReply;
  /** The server's requests to the client: the SDK's id, and the one that the client saw. */
  questions?: Map<RequestId, string>;
}

/**
 * Connects every HTTP caller to one long-lived SDK server, which costs far less than a server for each request.
 * Callers stay apart because no id that a client chose reaches the SDK, and none that the SDK chose reaches a client.
 */
export class Multiplexer implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];

  private readonly pending = new Map<RequestId, PendingRequest>();
  private readonly idsBySession = new Map<string, Set<RequestId>>();
  /** By address. */
  private readonly questions = new Map<string, { id: string; sdkId: RequestId; reply: PostReply }>();
  private lastId = 0;

  /** `takePlainCall` is the server's, and gets each request and cancel before the SDK does. */
  constructor(private readonly takePlainCall: (message: JSONRPCMessage) => boolean) {}

  async start(): Promise<void> {}

  close(): Promise<void> {
    for (const id of this.pending.keys()) this.abort(id);
    this.onclose?.();
    return Promise.resolve();
  }

  /** Takes in a request, which can be cancelled from now on. Returns the id that it has here. */
  open(clientId: RequestId, reply: PostReply): RequestId {
    const id = ++this.lastId;
    this.pending.set(id, { clientId, reply });
    const key = sessionKeyOf(reply);
    if (key) this.idsBySession.set(key, (this.idsBySession.get(key) ?? new Set<RequestId>()).add(id));
    return id;
  }

  /** Hands it to the server, unless it has been cancelled. */
  run(id: RequestId, request: JSONRPCRequest): void {
    if (this.pending.has(id)) this.deliver({ ...request, id });
  }

  replyTo(id: RequestId): PostReply {
    const pending = this.pending.get(id);
    if (!pending) throw new Error('The request was cancelled.');
    return pending.reply;
  }

  /** Stops a call. Nothing more is sent for it, but for the `reason` where its client did not ask for that. */
  abort(id: RequestId, reason?: Rejection): void {
    const pending = this.release(id);
    if (!pending) return;
    this.deliver({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
    if (reason) pending.reply.settle(reason.toResponse(pending.clientId));
    else pending.reply.cancel(pending.clientId);
  }

  /** Stops the session's calls with the client's `requestId`, or all of them. False if none runs here. */
  cancel(callerId: string, sessionId: string, requestId?: RequestId): boolean {
    const inSession = [...(this.idsBySession.get(sessionKey(callerId, sessionId)) ?? [])];
    const named = inSession.filter((id) => requestId === undefined || this.pending.get(id)?.clientId === requestId);
    for (const id of named) this.abort(id);
    return named.length > 0;
  }

  /** Passes a client's response to the call that asked. False if no call here asked this caller. May throw for want of room. */
  answer(callerId: string, response: JSONRPCResponse, token?: string): boolean {
    const question = this.questions.get(addressOf(String(response.id)));
    if (question?.reply.caller.id !== callerId) return false;
    // The call keeps the answer. A short one is never refused, since it brings the call nearer its end.
    const { hold } = question.reply;
    const weight = weightOf(response);
    if (weight > CALL_WEIGHT) hold.resize(hold.bytes + weight);
    else hold.adjust(weight);
    // A refresh has ended the token that the call began with.
    if (token) question.reply.caller.token = token;
    this.onmessage?.({ ...response, id: question.sdkId });
    return true;
  }

  /** The id that the client saw, if that question is open here. */
  questionAt(address: string): string | undefined {
    return this.questions.get(address)?.id;
  }

  send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (!('method' in message)) {
      const pending = this.release(message.id ?? '');
      pending?.reply.settle({ ...message, id: pending.clientId });
      return Promise.resolve();
    }
    const pending = this.pending.get(options?.relatedRequestId ?? '');
    return pending?.reply.push(this.forClient(message, pending)) ? Promise.resolve() : Promise.reject(NO_CHANNEL);
  }

  private deliver(message: JSONRPCMessage): void {
    if (!this.takePlainCall(message)) this.onmessage?.(message);
  }

  private forClient(message: Exclude<JSONRPCMessage, JSONRPCResponse>, pending: PendingRequest): JSONRPCMessage {
    if ('id' in message) {
      const id = randomUUID();
      (pending.questions ??= new Map()).set(message.id, id);
      this.questions.set(addressOf(id), { id, sdkId: message.id, reply: pending.reply });
      return { ...message, id };
    }
    if (message.method !== 'notifications/cancelled') return message;
    return {
      ...message,
      params: { ...message.params, requestId: pending.questions?.get(message.params?.requestId as RequestId) },
    };
  }

  private release(id: RequestId): PendingRequest | undefined {
    const pending = this.pending.get(id);
    if (!pending) return undefined;
    this.pending.delete(id);
    for (const question of pending.questions?.values() ?? []) this.questions.delete(addressOf(question));
    const key = sessionKeyOf(pending.reply);
    const siblings = key ? this.idsBySession.get(key) : undefined;
    siblings?.delete(id);
    if (key && siblings?.size === 0) this.idsBySession.delete(key);
    return pending;
  }
}

/** Shared, since a call with JSON responses meets it at every frame. */
const NO_CHANNEL = new Error('No open stream can carry the message.');

function sessionKey(callerId: string, sessionId: string): string {
  return `${callerId}\n${sessionId}`;
}

function sessionKeyOf({ caller, session }: PostReply): string | undefined {
  return session && sessionKey(caller.id, session.id);
}
