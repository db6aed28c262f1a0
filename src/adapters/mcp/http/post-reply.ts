import {
  type JSONRPCMessage,
  type JSONRPCResponse,
  ProtocolErrorCode,
  type RequestId,
} from '@modelcontextprotocol/server';
import type { Caller } from '../../../core/common/caller.js';
import type { Cluster } from '../../../core/ports/cluster.js';
import type { AuthError } from '../../auth/authenticator.js';
import type { Channel, HttpRequest, Peer } from '../peer.js';
import type { Era } from '../eras.js';
import type { Reservation } from '../load/budget.js';
import { jsonOf, TRANSPORT_ERROR } from '../wire.js';
import { EventStream } from './event-stream.js';
import type { Exchange } from './exchange.js';
import { sendJson } from './json-reply.js';
import type { Session } from './sessions.js';

/** A call that is over by then is answered in one write; any other gets its headers now. */
const HEADER_DELAY_MS = 50;
/** Headers fix the status, so they wait longer where that may yet be an error's: code may have to load first. */
const STATUS_DELAY_MS = 5000;

/** 2026-07-28 gives these errors an HTTP status of their own. */
const MODERN_ERROR_STATUS = new Map<number, number>([
  [ProtocolErrorCode.MethodNotFound, 404],
  [ProtocolErrorCode.UnsupportedProtocolVersion, 400],
  [ProtocolErrorCode.MissingRequiredClientCapability, 400],
]);

/** JSON-RPC has no code for a cancelled request. This is the Language Server Protocol's. */
const CANCELLED = { code: -32800, message: 'The request was cancelled.' };

export interface PostReplyOptions {
  readonly era: Era;
  readonly caller: Caller;
  readonly request: HttpRequest;
  readonly session?: Session;
  readonly json: boolean;
  readonly acceptsEvents: boolean;
  readonly batch: boolean;
  readonly requestCount: number;
  /** Of the first request. */
  readonly method: string;
  readonly clientRequestId?: RequestId;
  readonly cluster: Cluster;
  readonly scopeChallenge?: AuthError;
}

/** The reply to one POST that carries requests. It decides where the messages of those calls travel. */
export class PostReply implements Peer {
  /** A copy, since its token is replaced if the client answers a question with a refreshed one. */
  readonly caller: Caller;
  readonly session: Session | undefined;
  private readonly stream: EventStream | undefined;
  private readonly headerTimer: NodeJS.Timeout | undefined;
  /** As JSON. */
  private readonly unsent: string[] = [];
  private awaited: number;
  private challenge?: AuthError;

  constructor(
    private readonly exchange: Exchange,
    private readonly options: PostReplyOptions,
  ) {
    this.caller = { ...options.caller };
    this.session = options.session;
    this.awaited = options.requestCount;
    this.stream = options.json ? undefined : new EventStream(exchange);
    const mayGetErrorStatus = options.scopeChallenge || (options.era === 'modern' && options.method !== 'tools/call');
    const delay = mayGetErrorStatus ? STATUS_DELAY_MS : HEADER_DELAY_MS;
    this.headerTimer = this.stream && setTimeout(() => this.stream?.start(), delay);
    this.session?.hold();
    exchange.enter();
  }

  get hold(): Reservation {
    return this.exchange.hold;
  }

  get request(): HttpRequest {
    return this.options.request;
  }

  get channel(): Channel | undefined {
    return this.session?.channel;
  }

  get clientRequestId(): RequestId | undefined {
    return this.options.clientRequestId;
  }

  get showsForms(): boolean {
    return this.session?.showsForms ?? false;
  }

  get showsViews(): boolean {
    return this.session?.showsViews ?? false;
  }

  get whyUnreachable(): string | undefined {
    if (this.sideChannel?.isOpen) return undefined;
    return this.session?.outlivesStreams
      ? 'The server answers with JSON, and this client holds no GET stream that could carry a question.'
      : 'The server answers with JSON and keeps no sessions, so nothing can carry a question.';
  }

  get outage(): string | undefined {
    // A stored session's requests all come to this process.
    return this.session?.outlivesStreams ? undefined : this.options.cluster.obstacle;
  }

  get framesRaceResult(): boolean {
    return !this.stream && this.whyUnreachable === undefined;
  }

  /** Sends a frame or a question. False if nothing can carry it. */
  push(message: JSONRPCMessage): boolean {
    return this.sideChannel?.send(message) ?? false;
  }

  askForMoreScope(): void {
    this.challenge = this.options.scopeChallenge;
  }

  /** One of the requests gets no response, unless its client reads only JSON, which has no way to say nothing. */
  cancel(id: RequestId): void {
    this.settle(this.options.acceptsEvents ? undefined : { jsonrpc: '2.0', id, error: CANCELLED });
  }

  /** One of the requests is over. */
  settle(answer: JSONRPCResponse | undefined): void {
    const isLast = --this.awaited === 0;
    const json = answer && jsonOf(answer);
    // Until it is read, it is held as text and as bytes.
    if (json) this.hold.adjust(2 * json.length);
    if (json && (isLast || !this.stream?.send(json))) this.unsent.push(json);
    if (!isLast) return;
    clearTimeout(this.headerTimer);
    this.session?.release();
    if (!this.exchange.response.destroyed) this.end(this.unsent.splice(0), answer);
    this.hold.awaitClient(true);
    this.exchange.leave();
  }

  private end(answers: string[], last: JSONRPCResponse | undefined): void {
    const { response } = this.exchange;
    if (this.challenge && last && !response.headersSent) {
      const { status, message, headers } = this.challenge;
      const error = { code: TRANSPORT_ERROR, message };
      return sendJson(response, status, jsonOf({ jsonrpc: '2.0', id: last.id, error }), headers);
    }
    const isModernError = this.options.era === 'modern' && last && 'error' in last;
    const errorStatus = isModernError ? MODERN_ERROR_STATUS.get(last.error.code) : undefined;
    if (errorStatus && !response.headersSent) sendJson(response, errorStatus, answers.join());
    // A request must get JSON or a stream, so one that was cancelled gets an empty stream.
    else if (this.stream || answers.length === 0) (this.stream ?? new EventStream(this.exchange)).end(answers);
    else sendJson(response, 200, this.options.batch ? `[${answers.join()}]` : answers.join());
  }

  /** The call's own SSE response; a JSON response has room for nothing else, which leaves the session's GET stream. */
  private get sideChannel(): EventStream | undefined {
    return this.stream ?? this.session?.stream;
  }
}
