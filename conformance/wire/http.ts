import { once } from 'node:events';
import http, { type ClientRequest, type IncomingMessage, type RequestOptions } from 'node:http';
import https from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { createParser } from 'eventsource-parser';
import { eraOf, type Id, type Message, parseMessages, type RpcError } from './messages.js';
import type { Listener, Via, Wire } from './wire.js';

const DELETE_TIMEOUT_MS = 1000;
const LEGACY_PROBE_MS = 10_000;
/** The wait before a stream is resumed, unless the server names another. */
const RETRY_MS = 1000;

/** A connection for each request: closing one stream then touches no other. */
export const requestTo = (url: URL, options: RequestOptions): ClientRequest =>
  (url.protocol === 'https:' ? https : http).request(url, { ...options, agent: options.agent ?? false });

export const isEventStream = (response: IncomingMessage): boolean =>
  response.headers['content-type']?.toLowerCase().startsWith('text/event-stream') ?? false;

function textOf(response: IncomingMessage): AsyncIterable<string> {
  const encoding = response.headers['content-encoding'] ?? 'identity';
  const decoder = encoding === 'identity' ? undefined : encoding === 'br' ? createBrotliDecompress() : createUnzip();
  const body: Readable = decoder ? pipeline(response, decoder, () => undefined) : response;
  return body.setEncoding('utf8');
}

const headerSafe = (value: string): string =>
  /^[!-~]+$/.test(value) ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;

function adviceOn({ statusCode, headers: { location } }: IncomingMessage): string {
  if (location) return ` (it redirects to ${location.split('?')[0]}; if that is the server, give that URL)`;
  return statusCode === 401 ? ' (pass credentials with --header, or under "headers" in the config file)' : '';
}

/** Where to take up an event stream again. */
interface Cursor {
  lastEventId?: string;
  retryMs: number;
}

/** Why a response held no answer, for the case that it did not. */
type Ending = [why: string, error?: RpcError];

/** Streamable HTTP, in both eras. */
export class HttpWire implements Wire {
  readonly kind = 'http';
  sessionId?: string;
  private revision?: string;
  private readonly open = new Map<ClientRequest, Id | undefined>();
  private closed = false;

  constructor(
    private readonly url: URL,
    private readonly headers: Record<string, string>,
    private readonly listener: Listener,
    private readonly agent?: http.Agent,
  ) {}

  async send(message: Message, revision?: string): Promise<void> {
    this.revision = revision;
    const stream = message.method ? message.id : undefined;
    const modern = revision !== undefined && eraOf(revision) === 2026;
    const headers: Record<string, string> = { 'content-type': 'application/json' };
    if (modern && message.method) {
      const name = message.params?.name ?? message.params?.uri ?? message.params?.taskId;
      headers['mcp-method'] = message.method;
      if (typeof name === 'string') headers['mcp-name'] = headerSafe(name);
    }
    try {
      const response = await this.start('POST', headers, JSON.stringify(message), stream);
      this.sessionId ??= response.headers['mcp-session-id'] as string | undefined;
      const cursor: Cursor = { retryMs: RETRY_MS };
      const reading = this.read(response, 'post', cursor, stream);
      if (stream === undefined) return;
      const ending = await reading;
      const resumable = (): boolean => !modern && !!cursor.lastEventId && !!this.listener.awaits?.(stream);
      const refused = await this.resume(cursor, resumable, stream);
      this.listener.ended(stream, ...(refused ?? ending));
    } catch (error) {
      const why = `the request to ${this.url.origin} failed: ${(error as Error).message}`;
      if (stream !== undefined) this.listener.ended(stream, why);
    }
  }

  async listen(revision: string): Promise<number> {
    this.revision = revision;
    const response = await this.start('GET', { accept: 'text/event-stream' });
    const cursor: Cursor = { retryMs: RETRY_MS };
    if (!isEventStream(response)) response.destroy();
    else {
      this.read(response, 'get', cursor)
        .then(() => this.resume(cursor, () => true))
        .catch(() => undefined); // A server that has gone shows in the next request.
    }
    return response.statusCode ?? 0;
  }

  async isLegacySse(): Promise<boolean> {
    let first: string | undefined;
    const parser = createParser({ onEvent: ({ event = 'message' }) => (first ??= event) });
    try {
      const signal = AbortSignal.timeout(LEGACY_PROBE_MS);
      const response = await this.start('GET', { accept: 'text/event-stream' }, '', undefined, signal);
      for await (const text of textOf(response)) {
        parser.feed(text);
        if (first) break;
      }
    } catch {
      // A server that fails this request is not one of those.
    }
    return first === 'endpoint';
  }

  drop(stream: Id): void {
    for (const [request, id] of this.open) if (id === stream) request.destroy();
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const request of this.open.keys()) request.destroy();
    if (!this.sessionId) return;
    const response = await this.start('DELETE', {}, '', undefined, AbortSignal.timeout(DELETE_TIMEOUT_MS)).catch(
      () => null,
    );
    response?.destroy();
  }

  private async start(
    method: string,
    own: Record<string, string>,
    body = '',
    stream?: Id,
    signal?: AbortSignal,
  ): Promise<IncomingMessage> {
    const headers = {
      accept: 'application/json, text/event-stream',
      // What fetch sends. A proxy that compresses may hold frames back from just the clients that allow it.
      'accept-encoding': this.url.protocol === 'https:' ? 'br, gzip, deflate' : 'gzip, deflate',
      'user-agent': 'mcp-progress-gate',
      ...(this.revision && { 'mcp-protocol-version': this.revision }),
      ...(this.sessionId && { 'mcp-session-id': this.sessionId }),
      ...own,
      ...this.headers,
    };
    const request = requestTo(this.url, { method, headers, signal, agent: this.agent }).end(body);
    this.open.set(request, stream);
    request.on('error', () => undefined).once('close', () => this.open.delete(request));
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    return response;
  }

  /** Takes up a stream that has ended, for as long as it is `wanted`. Gives the server's refusal, if there is one. */
  private async resume(cursor: Cursor, wanted: () => boolean, stream?: Id): Promise<Ending | undefined> {
    while (wanted()) {
      await sleep(cursor.retryMs, undefined, { ref: false });
      if (this.closed || this.listener.failure) break;
      const from = cursor.lastEventId && { 'last-event-id': cursor.lastEventId };
      const response = await this.start('GET', { accept: 'text/event-stream', ...from }, '', stream);
      if (!isEventStream(response)) {
        response.destroy();
        return [`the response stream ended before the result, and resuming it got HTTP ${response.statusCode}`];
      }
      await this.read(response, stream === undefined ? 'get' : 'post', cursor, stream);
    }
    return undefined;
  }

  /** Passes on what the response holds. */
  private async read(response: IncomingMessage, via: Via, cursor: Cursor, stream?: Id): Promise<Ending> {
    const { statusCode: status = 0, headers } = response;
    const isStream = isEventStream(response);
    if (stream !== undefined)
      this.listener.opened?.(stream, { status, isStream, encoding: headers['content-encoding'] });
    const parser = createParser({
      onRetry: (ms) => (cursor.retryMs = ms),
      onEvent: ({ id, data, event = 'message' }) => {
        cursor.lastEventId = id ?? cursor.lastEventId;
        // Some servers of 2024-11-05 open their stream for a POST too, and would never answer on it.
        if (event === 'endpoint') response.destroy();
        // An event without data only primes a client for resuming.
        if (data && event === 'message') this.listener.receive(data, via, stream);
      },
    });
    let body = '';
    try {
      for await (const text of textOf(response)) {
        this.listener.received(text.length);
        if (this.listener.failure) break;
        if (isStream) parser.feed(text);
        else body += text;
      }
    } catch {
      return ['the connection broke before the result'];
    }
    if (isStream) return ['the response stream ended before the result'];
    const message = status === 200 ? undefined : parseMessages(body)?.[0];
    if (stream !== undefined && (status === 200 || message?.id === stream)) this.listener.receive(body, via, stream);
    return [`the server answered HTTP ${status}${adviceOn(response)}: ${body.trim().slice(0, 200)}`, message?.error];
  }
}
