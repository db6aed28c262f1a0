import { once } from 'node:events';
import http, { type ClientRequest, type IncomingMessage, type RequestOptions } from 'node:http';
import https from 'node:https';
import { createParser } from 'eventsource-parser';
import { eraOf, type Id, type Message, parseMessages } from './messages.js';
import type { Listener, Via, Wire } from './wire.js';

const GOODBYE_MS = 1000;

/** A connection for each request: closing one stream then touches no other. */
export const requestTo = (url: URL, options: RequestOptions): ClientRequest =>
  (url.protocol === 'https:' ? https : http).request(url, { ...options, agent: options.agent ?? false });

export const isEventStream = (response: IncomingMessage): boolean =>
  response.headers['content-type']?.toLowerCase().startsWith('text/event-stream') ?? false;

/** Takes the text of an event stream piece by piece. An event without data only primes a client for resuming. */
export function eventReader(onData: (data: string) => void): (text: string) => void {
  const parser = createParser({
    onEvent: ({ data, event = 'message' }) => data && event === 'message' && onData(data),
  });
  return (text) => parser.feed(text);
}

const headerSafe = (value: string): string =>
  /^[!-~]+$/.test(value) ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;

function adviceOn({ statusCode, headers: { location } }: IncomingMessage): string {
  if (location) return ` (it redirects to ${location.split('?')[0]}; if that is the server, pass it as --url)`;
  return statusCode === 401 ? ' (pass credentials with --header)' : '';
}

/** Streamable HTTP, in both eras. */
export class HttpWire implements Wire {
  readonly kind = 'http';
  sessionId?: string;
  private revision?: string;
  private readonly open = new Map<ClientRequest, Id | undefined>();

  constructor(
    private readonly url: URL,
    private readonly headers: Record<string, string>,
    private readonly listener: Listener,
    private readonly agent?: http.Agent,
  ) {}

  async send(message: Message, revision?: string): Promise<void> {
    this.revision = revision;
    const stream = message.method ? message.id : undefined;
    const headers: Record<string, string> = { 'content-type': 'application/json' };
    if (revision && eraOf(revision) === 2026 && message.method) {
      headers['mcp-method'] = message.method;
      if (typeof message.params?.name === 'string') headers['mcp-name'] = headerSafe(message.params.name);
    }
    try {
      const response = await this.start('POST', headers, JSON.stringify(message), stream);
      this.sessionId ??= response.headers['mcp-session-id'] as string | undefined;
      const reading = this.read(response, 'post', stream);
      if (stream !== undefined) this.listener.ended(stream, await reading);
    } catch (error) {
      const why = `the request to ${this.url.origin} failed: ${(error as Error).message}`;
      if (stream !== undefined) this.listener.ended(stream, why);
    }
  }

  async listen(revision: string): Promise<number> {
    this.revision = revision;
    const response = await this.start('GET', { accept: 'text/event-stream' });
    if (isEventStream(response)) void this.read(response, 'get');
    else response.destroy();
    return response.statusCode ?? 0;
  }

  drop(stream: Id): void {
    for (const [request, id] of this.open) if (id === stream) request.destroy();
  }

  async close(): Promise<void> {
    for (const request of this.open.keys()) request.destroy();
    if (!this.sessionId) return;
    const goodbye = await this.start('DELETE', {}, '', undefined, AbortSignal.timeout(GOODBYE_MS)).catch(() => null);
    goodbye?.destroy();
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

  /** Passes on what the response holds, and says why no answer came, for the case that none did. */
  private async read(response: IncomingMessage, via: Via, stream?: Id): Promise<string> {
    const feed = isEventStream(response) && eventReader((data) => this.listener.receive(data, via, stream));
    let body = '';
    try {
      for await (const text of response.setEncoding('utf8') as AsyncIterable<string>) {
        this.listener.received(text.length);
        if (feed) feed(text);
        else body += text;
      }
    } catch {
      return 'the connection broke before the result';
    }
    if (feed) return 'the response stream ended before the result';
    if (stream !== undefined && (response.statusCode === 200 || parseMessages(body)?.[0]?.id === stream)) {
      this.listener.receive(body, via, stream);
    }
    return `the server answered HTTP ${response.statusCode}${adviceOn(response)}: ${body.slice(0, 200)}`;
  }
}
