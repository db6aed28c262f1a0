import type { ServerResponse } from 'node:http';
import type { JSONRPCMessage } from '@modelcontextprotocol/server';
import { MAX_BACKLOG_BYTES } from '../wire.js';

const HEADERS = {
  'Content-Type': 'text/event-stream',
  // These two keep compression middleware and nginx from holding frames back.
  'Cache-Control': 'no-cache, no-transform',
  'X-Accel-Buffering': 'no',
};

/** Under the 60 s after which proxies commonly drop a silent connection. */
const KEEP_ALIVE_MS = 15_000;

/** A Node response as a stream of server-sent events. */
export class EventStream {
  private keepAlive?: NodeJS.Timeout;

  constructor(private readonly response: ServerResponse) {}

  get isOpen(): boolean {
    return !this.response.writableEnded && !this.response.destroyed;
  }

  /** Sends the headers, for a stream that will live a while. */
  start(): void {
    if (this.response.headersSent || !this.isOpen) return;
    this.response.writeHead(200, HEADERS).flushHeaders();
    this.keepAlive = setInterval(() => this.write(': keep-alive\n\n'), KEEP_ALIVE_MS).unref();
    this.response.once('close', () => clearInterval(this.keepAlive));
  }

  /** False if the client has gone, or is too far behind. */
  send(message: JSONRPCMessage): boolean {
    this.start();
    return this.write(event(message));
  }

  /** The last messages are sent whatever the backlog. A quick call goes out in a single write. */
  end(messages: readonly JSONRPCMessage[] = []): void {
    if (!this.isOpen) return;
    if (!this.response.headersSent) this.response.writeHead(200, HEADERS);
    this.response.end(messages.map(event).join(''));
  }

  private write(text: string): boolean {
    if (!this.isOpen || this.response.writableLength > MAX_BACKLOG_BYTES) return false;
    this.response.write(text);
    return true;
  }
}

function event(message: JSONRPCMessage): string {
  return `event: message\ndata: ${JSON.stringify(message)}\n\n`;
}
