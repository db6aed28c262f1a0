import type { ServerResponse } from 'node:http';
import { type JSONRPCMessage, type JSONRPCResponse, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { Caller } from '../../../core/common/caller.js';
import type { Cluster } from '../../../core/ports/cluster.js';
import type { HttpRequest, Peer } from '../peer.js';
import type { Era } from '../eras.js';
import { EventStream } from './event-stream.js';
import type { Session } from './sessions.js';

/** A call that is over by then is answered in one write; any other gets its headers now. */
const HEADER_DELAY_MS = 50;

/** 2026-07-28 gives these errors an HTTP status of their own. */
const MODERN_ERROR_STATUS = new Map<number, number>([
  [ProtocolErrorCode.MethodNotFound, 404],
  [ProtocolErrorCode.UnsupportedProtocolVersion, 400],
  [ProtocolErrorCode.MissingRequiredClientCapability, 400],
]);

export interface PostReplyOptions {
  readonly era: Era;
  readonly caller: Caller;
  readonly request: HttpRequest;
  readonly session?: Session;
  readonly json: boolean;
  readonly batch: boolean;
  readonly requestCount: number;
  readonly cluster: Cluster;
}

export function sendJson(
  response: ServerResponse,
  status: number,
  body: unknown,
  headers?: Record<string, string>,
): void {
  const text = JSON.stringify(body);
  response
    .writeHead(status, { ...headers, 'Content-Type': 'application/json', 'Content-Length': Buffer.byteLength(text) })
    .end(text);
}

/** The reply to one POST that carries requests. It decides where the messages of those calls travel. */
export class PostReply implements Peer {
  /** A copy, since its token is replaced if the client answers a question with a refreshed one. */
  readonly caller: Caller & { token: string };
  readonly session: Session | undefined;
  private readonly stream: EventStream | undefined;
  private readonly headerTimer: NodeJS.Timeout | undefined;
  private readonly unsent: JSONRPCResponse[] = [];
  private awaited: number;

  constructor(
    private readonly response: ServerResponse,
    private readonly options: PostReplyOptions,
  ) {
    this.caller = { ...options.caller };
    this.session = options.session;
    this.awaited = options.requestCount;
    this.stream = options.json ? undefined : new EventStream(response);
    this.headerTimer = this.stream && setTimeout(() => this.stream?.start(), HEADER_DELAY_MS);
    this.session?.hold();
  }

  get request(): HttpRequest {
    return this.options.request;
  }

  get showsForms(): boolean {
    return this.session?.showsForms ?? false;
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

  /** One of the requests is over: answered, or without a response if it was cancelled. */
  settle(answer?: JSONRPCResponse): void {
    const isLast = --this.awaited === 0;
    if (answer && (isLast || !this.stream?.send(answer))) this.unsent.push(answer);
    if (!isLast) return;
    clearTimeout(this.headerTimer);
    this.session?.release();
    if (this.response.destroyed) return;

    const status =
      this.options.era === 'modern' && answer && 'error' in answer
        ? MODERN_ERROR_STATUS.get(answer.error.code)
        : undefined;
    if (status && !this.response.headersSent) sendJson(this.response, status, answer);
    else if (this.stream) this.stream.end(this.unsent);
    else if (this.unsent.length === 0) this.response.writeHead(202).end();
    else sendJson(this.response, 200, this.options.batch ? this.unsent : this.unsent[0]);
  }

  /** The call's own SSE response; a JSON response has room for nothing else, which leaves the session's GET stream. */
  private get sideChannel(): EventStream | undefined {
    return this.stream ?? this.session?.stream;
  }
}
