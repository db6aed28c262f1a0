import type { ServerResponse } from 'node:http';
import type { JSONRPCMessage } from '@modelcontextprotocol/server';
import { MAX_BACKLOG_BYTES } from '../wire.js';
import type { Exchange } from './exchange.js';
import { whenClosed } from './when-closed.js';

const HEADERS = {
  'Content-Type': 'text/event-stream',
  // These two keep compression middleware and nginx from holding frames back.
  'Cache-Control': 'no-cache, no-transform',
  'X-Accel-Buffering': 'no',
};

/** Under the 60 s after which proxies commonly drop a silent connection. */
const KEEP_ALIVE_MS = 15_000;

/** A client with more than this to read is behind, and what waits for it counts against the budget. */
const BEHIND_BYTES = 16 * 1024;

/** A Node response as a stream of server-sent events. */
export class EventStream {
  private readonly response: ServerResponse;
  private keepAlive?: NodeJS.Timeout;
  /** The part of the hold that is for the backlog. */
  private backlog = 0;

  constructor(private readonly exchange: Exchange) {
    this.response = exchange.response;
  }

  get isOpen(): boolean {
    return !this.response.writableEnded && !this.response.destroyed;
  }

  /** Sends the headers, for a stream that will live a while. */
  start(): void {
    if (this.response.headersSent || !this.isOpen) return;
    this.response.writeHead(200, HEADERS).flushHeaders();
    this.keepAlive = setInterval(
      () => this.hasRoom() && this.response.write(': keep-alive\n\n'),
      KEEP_ALIVE_MS,
    ).unref();
    whenClosed(this.response, () => clearInterval(this.keepAlive));
  }

  /** Takes a message, or its JSON. False if the client has gone, or is too far behind. */
  send(message: JSONRPCMessage | string): boolean {
    this.start();
    if (!this.hasRoom()) return false;
    this.response.write(event(typeof message === 'string' ? message : JSON.stringify(message)));
    return true;
  }

  /** The last messages, as JSON, are sent whatever the backlog. A quick call goes out in a single write. */
  end(messages: readonly string[] = []): void {
    if (!this.isOpen) return;
    if (!this.response.headersSent) this.response.writeHead(200, HEADERS);
    this.response.end(messages.map(event).join(''));
    this.exchange.hold.awaitClient(true);
  }

  private hasRoom(): boolean {
    const { writableLength } = this.response;
    if (!this.isOpen || writableLength > MAX_BACKLOG_BYTES) return false;
    const { hold } = this.exchange;
    const backlog = writableLength > BEHIND_BYTES ? writableLength : 0;
    try {
      if (backlog > this.backlog) hold.resize(hold.bytes + backlog - this.backlog);
      else if (backlog < this.backlog) hold.adjust(backlog - this.backlog);
      this.backlog = backlog;
      return true;
    } catch {
      return false;
    }
  }
}

function event(json: string): string {
  return `event: message\ndata: ${json}\n\n`;
}
