import { randomUUID } from 'node:crypto';
import type {
  JSONRPCMessage,
  JSONRPCRequest,
  JSONRPCResponse,
  RequestId,
  Transport,
  TransportSendOptions,
} from '@modelcontextprotocol/server';
import type { Exchange } from './post-reply.js';
import { addressOf } from './sealed-answer.js';

interface Line {
  readonly clientId: RequestId;
  readonly exchange: Exchange;
  /** The server's requests to the client: the SDK's id, and the one that the client saw. */
  questions?: Map<RequestId, string>;
}

/**
 * Connects every HTTP caller to one long-lived SDK server, which costs far less than a server for each request.
 * Callers stay apart because no id that a client chose reaches the SDK, and none that the SDK chose reaches a client.
 */
export class Switchboard implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];

  private readonly lines = new Map<RequestId, Line>();
  private readonly linesBySession = new Map<string, Set<RequestId>>();
  /** By address. */
  private readonly questions = new Map<string, { id: string; sdkId: RequestId; exchange: Exchange }>();
  private lastId = 0;

  async start(): Promise<void> {}

  close(): Promise<void> {
    for (const id of this.lines.keys()) this.hangUp(id);
    this.onclose?.();
    return Promise.resolve();
  }

  /** Hands a request to the server. Returns the id that it has there. */
  open(request: JSONRPCRequest, exchange: Exchange): RequestId {
    const id = ++this.lastId;
    this.lines.set(id, { clientId: request.id, exchange });
    const key = sessionKeyOf(exchange);
    if (key) this.linesBySession.set(key, (this.linesBySession.get(key) ?? new Set<RequestId>()).add(id));
    this.onmessage?.({ ...request, id });
    return id;
  }

  exchangeOf(id: RequestId): Exchange {
    const line = this.lines.get(id);
    if (!line) throw new Error('The request was cancelled.');
    return line.exchange;
  }

  /** Stops a call. It gets no response, and nothing more is sent for it. */
  hangUp(id: RequestId): void {
    const line = this.release(id);
    if (!line) return;
    this.onmessage?.({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
    line.exchange.settle();
  }

  /** Stops the session's calls with the client's `requestId`, or all of them. False if none runs here. */
  cancel(callerId: string, sessionId: string, requestId?: RequestId): boolean {
    const inSession = [...(this.linesBySession.get(sessionKey(callerId, sessionId)) ?? [])];
    const named = inSession.filter((id) => requestId === undefined || this.lines.get(id)?.clientId === requestId);
    for (const id of named) this.hangUp(id);
    return named.length > 0;
  }

  /** Passes a client's response to the call that asked. False if no call here asked this caller. */
  answer(callerId: string, response: JSONRPCResponse, token?: string): boolean {
    const question = this.questions.get(addressOf(response.id));
    if (question?.exchange.caller.id !== callerId) return false;
    // A refresh has ended the token that the call began with.
    if (token) question.exchange.caller.token = token;
    this.onmessage?.({ ...response, id: question.sdkId });
    return true;
  }

  /** The id that the client saw, if that question is open here. */
  questionAt(address: string): string | undefined {
    return this.questions.get(address)?.id;
  }

  send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (!('method' in message)) {
      const line = this.release(message.id ?? '');
      line?.exchange.settle({ ...message, id: line.clientId });
      return Promise.resolve();
    }
    const line = this.lines.get(options?.relatedRequestId ?? '');
    return line?.exchange.push(this.forClient(message, line)) ? Promise.resolve() : Promise.reject(NO_CHANNEL);
  }

  private forClient(message: Exclude<JSONRPCMessage, JSONRPCResponse>, line: Line): JSONRPCMessage {
    if ('id' in message) {
      const id = randomUUID();
      (line.questions ??= new Map()).set(message.id, id);
      this.questions.set(addressOf(id), { id, sdkId: message.id, exchange: line.exchange });
      return { ...message, id };
    }
    if (message.method !== 'notifications/cancelled') return message;
    return {
      ...message,
      params: { ...message.params, requestId: line.questions?.get(message.params?.requestId as RequestId) },
    };
  }

  private release(id: RequestId): Line | undefined {
    const line = this.lines.get(id);
    if (!line) return undefined;
    this.lines.delete(id);
    for (const question of line.questions?.values() ?? []) this.questions.delete(addressOf(question));
    const key = sessionKeyOf(line.exchange);
    const siblings = key ? this.linesBySession.get(key) : undefined;
    siblings?.delete(id);
    if (key && siblings?.size === 0) this.linesBySession.delete(key);
    return line;
  }
}

/** Shared, since a call with JSON responses meets it at every frame. */
const NO_CHANNEL = new Error('No open stream can carry the message.');

function sessionKey(callerId: string, sessionId: string): string {
  return `${callerId}\n${sessionId}`;
}

function sessionKeyOf({ caller, session }: Exchange): string | undefined {
  return session && sessionKey(caller.id, session.id);
}
