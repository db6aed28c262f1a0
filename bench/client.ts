import { type Id, type Json, type Message, eraOf } from '../conformance/wire/messages.js';
import type { Listener, OpenWire, Wire } from '../conformance/wire/wire.js';

export const LEGACY = '2025-11-25';
export const MODERN = '2026-07-28';

const CLIENT_INFO = { name: 'bench', version: '1' };
const ENVELOPE = {
  'io.modelcontextprotocol/protocolVersion': MODERN,
  'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
  'io.modelcontextprotocol/clientCapabilities': {},
};

export interface ToolCall {
  readonly name: string;
  readonly arguments: Json;
}

export interface Result {
  readonly text: string;
  readonly data: Json | undefined;
}

/** An MCP client that keeps and validates nothing, so that it takes little from the cores that the servers need. */
export class Client implements Listener {
  frames = 0;
  instructions = '';
  readonly wire: Wire;
  private lastId = 0;
  private onAcknowledged?: (params: Json | undefined) => void;
  private readonly pending = new Map<Id, (reply: Message | string) => void>();

  constructor(
    open: OpenWire,
    private readonly revision: string,
  ) {
    this.wire = open(this);
  }

  async connect(): Promise<this> {
    if (eraOf(this.revision) === 2026) return this;
    const hello = { protocolVersion: this.revision, capabilities: {}, clientInfo: CLIENT_INFO };
    this.instructions = ((await this.request('initialize', hello)).instructions as string | undefined) ?? '';
    await this.send({ method: 'notifications/initialized' });
    return this;
  }

  async tools(): Promise<{ name: string }[]> {
    return (await this.request('tools/list', {})).tools as { name: string }[];
  }

  async call(call: ToolCall, { progress = false } = {}): Promise<Result> {
    const result = await this.request('tools/call', { ...call }, progress ? { progressToken: 'bench' } : undefined);
    const text = (result.content as { text: string }[]).map((part) => part.text).join('\n');
    if (result.isError) throw new Error(`${call.name} failed: ${text}`);
    return { text, data: result.structuredContent as Json | undefined };
  }

  /** In 2026-07-28. Gives the URIs that the server took. */
  async subscribeAndLeave(resourceSubscriptions: string[]): Promise<string[]> {
    const acknowledged = new Promise<Json | undefined>((resolve) => (this.onAcknowledged = resolve));
    const listening = this.request('subscriptions/listen', { notifications: { resourceSubscriptions } });
    const requestId = this.lastId;
    const params = await Promise.race([acknowledged, listening]);
    if (this.wire.drop) this.wire.drop(requestId);
    else await this.send({ method: 'notifications/cancelled', params: { requestId } });
    return (params?.notifications as { resourceSubscriptions?: string[] } | undefined)?.resourceSubscriptions ?? [];
  }

  receive(text: string): void {
    const message = JSON.parse(text) as Message;
    if (message.method === 'notifications/progress') this.frames++;
    else if (message.method === 'notifications/subscriptions/acknowledged') this.onAcknowledged?.(message.params);
    else if (message.method === 'ping') void this.send({ id: message.id, result: {} });
    else if (!message.method && message.id !== undefined) this.pending.get(message.id)?.(message);
  }

  received(): void {}

  ended(id: Id, why: string): void {
    this.pending.get(id)?.(why);
  }

  fail(why: string): void {
    for (const settle of this.pending.values()) settle(why);
  }

  private send(message: Omit<Message, 'jsonrpc'>): Promise<void> {
    return this.wire.send({ jsonrpc: '2.0', ...message }, this.revision);
  }

  async request(method: string, params: Json, meta?: Json): Promise<Json> {
    const id = ++this.lastId;
    const _meta = eraOf(this.revision) === 2026 ? { ...ENVELOPE, ...meta } : meta;
    const reply = await new Promise<Message | string>((settle) => {
      this.pending.set(id, settle);
      void this.send({ id, method, params: { ...params, _meta } });
    });
    this.pending.delete(id);
    if (typeof reply === 'string' || !reply.result) throw new Error(`${method} failed: ${JSON.stringify(reply)}`);
    return reply.result;
  }
}
