// Both transports by hand: an SDK client would hide a stray frame, and cannot misbehave.
import { Agent, type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import type { JsonObject } from '../../src/core/common/json.js';
import type { Rig } from './server.js';

export interface Message {
  id?: number | string;
  method?: string;
  params?: JsonObject;
  result?: JsonObject;
  error?: { code: number; message: string };
}

export interface Sent {
  /** The response, or nothing if the exchange ended without one. */
  readonly response: Promise<Message | undefined>;
  /** Stops waiting. Over HTTP it closes the connection. */
  disconnect(): void;
}

export interface Listener {
  /** Gets the frames and questions that belong to the request. */
  onMessage?: (message: Message) => void;
  /** Over HTTP, gets the response before any of it is read. */
  onHead?: (response: IncomingMessage) => void;
}

export interface Wire {
  /** Text is sent as it is. */
  send(message: Message | string, headers?: Record<string, string>, listener?: Listener): Sent;
}

const textOf = (message: Message | string): string =>
  typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', ...message });

export class HttpWire implements Wire {
  private readonly agent = new Agent({ keepAlive: true });

  constructor(private readonly url: string) {}

  send(message: Message | string, headers = {}, listener?: Listener): Sent {
    return this.exchange('POST', headers, listener, textOf(message));
  }

  /** GET opens a session's own stream, and DELETE ends the session. */
  exchange(method: string, headers: Record<string, string>, { onMessage, onHead }: Listener = {}, body?: string): Sent {
    const outgoing = request(this.url, {
      method,
      agent: this.agent,
      headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream', ...headers },
    });
    const response = new Promise<Message | undefined>((resolve) => {
      let last: Message | undefined;
      outgoing.on('error', () => resolve(undefined));
      outgoing.on('response', (incoming) => {
        const lines = createInterface(incoming.on('close', () => resolve(last))).on('error', () => {});
        lines.on('line', (line) => {
          if (!/^(data: )?\{/.test(line)) return;
          const received = JSON.parse(line.slice(line.indexOf('{'))) as Message;
          if (received.method) onMessage?.(received);
          else last = received;
        });
        onHead?.(incoming);
      });
    });
    outgoing.end(body);
    return { response, disconnect: () => outgoing.destroy() };
  }

  closeConnections(): void {
    this.agent.destroy();
  }
}

/** A frame finds its request by the digits that its token starts with. Questions go to the latest request. */
class StdioWire implements Wire {
  private readonly open = new Map<unknown, Listener & { resolve: (response?: Message) => void }>();
  private latest: unknown;

  constructor(private readonly child: Rig['child']) {
    createInterface(child.stdout).on('line', (line) => this.receive(JSON.parse(line) as Message));
  }

  send(message: Message | string, _headers?: unknown, listener: Listener = {}): Sent {
    this.child.stdin.write(`${textOf(message)}\n`);
    if (typeof message === 'object' && (message.id === undefined || !message.method))
      return { response: Promise.resolve(undefined), disconnect() {} };
    const id = (this.latest = typeof message === 'object' ? message.id : 'text');
    const response = new Promise<Message | undefined>((resolve) => this.open.set(id, { ...listener, resolve }));
    return { response, disconnect: () => this.settle(id) };
  }

  private receive(message: Message): void {
    if (message.method === 'ping') this.send({ id: message.id, result: {} });
    else if (!message.method) this.settle(this.open.has(message.id) ? message.id : 'text', message);
    else this.open.get(message.id === undefined ? idOfFrame(message) : this.latest)?.onMessage?.(message);
  }

  private settle(id: unknown, response?: Message): void {
    this.open.get(id)?.resolve(response);
    this.open.delete(id);
  }
}

const idOfFrame = ({ params }: Message): number => parseInt(String(params?.progressToken));

export const wireTo = ({ url, child }: Rig): Wire => (url ? new HttpWire(url) : new StdioWire(child));
