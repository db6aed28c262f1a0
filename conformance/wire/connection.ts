import {
  type Era,
  eraOf,
  type Id,
  type Json,
  type Message,
  objectOf,
  parseMessages,
  type RpcError,
  shapeFault,
} from './messages.js';
import { Breakdown, type Head, type Listener, type OpenWire, Timeout, type Via, type Wire } from './wire.js';

export interface TraceEntry {
  revision: string;
  from: 'client' | 'server';
  answers?: string;
  message: Message;
}

export interface ConnectionOptions {
  revision: string;
  /** The longest that it waits for any one thing. */
  timeoutMs: number;
  /** The number after which its request ids start. */
  idsAfter?: number;
  trace?: (entry: TraceEntry) => void;
}

/** How a request ended. With `lost`, no answer came under its id, and that says why. */
export interface Reply {
  result?: Json;
  error?: RpcError;
  lost?: string;
  via?: Via;
  head?: Head;
}

interface Pending {
  method: string;
  head?: Head;
  opened?: (head: Head, resumed: boolean) => void;
  done: (reply: Reply) => void;
}

/** A breach that shows in any call, so that `check` and `replay` both report it. */
export type WireFault = { rule: 'json-rpc-only' | 'message-shape' | 'task-stays-ended'; text: string };

export const CLIENT_INFO = { name: 'mcp-progress-gate', version: '1' };
const MAX_MESSAGES = 100_000;
const MAX_BYTES = 64 * 2 ** 20;
const KEPT_FAULTS = 20;

const excerpt = (message: Message): string => JSON.stringify(message).slice(0, 200);

/** JSON-RPC over a wire. It keeps what SDK clients hide, and bounds every wait and the server's output. */
export abstract class Connection implements Listener {
  readonly wire: Wire;
  revision: string;
  faults: WireFault[] = [];
  failure?: string;
  protected lastId: number;
  protected load = { messages: 0, bytes: 0 };
  private readonly pending = new Map<Id, Pending>();
  private readonly waiters = new Set<() => void>();

  constructor(
    open: OpenWire,
    protected readonly options: ConnectionOptions,
  ) {
    this.revision = options.revision;
    this.lastId = options.idsAfter ?? 0;
    this.wire = open(this);
  }

  get era(): Era {
    return eraOf(this.revision);
  }

  /** What the client says that it can do, in a request with this method. */
  abstract capabilities(method?: string): Json;

  /** Takes a request or a notification from the server, or an answer that nothing waits for. */
  protected abstract take(message: Message, via: Via, stream?: Id): void;

  /** Waits for `ready`, which is asked again after every message. */
  until(what: string, ready: () => boolean): Promise<void> {
    const { timeoutMs } = this.options;
    return new Promise((resolve, reject) => {
      const finish = (error?: Error): void => {
        clearTimeout(timer);
        this.waiters.delete(look);
        if (error) reject(error);
        else resolve();
      };
      const look = (): void => {
        if (ready()) finish();
        else if (this.failure) finish(new Breakdown(this.failure));
      };
      const timer = setTimeout(() => finish(new Timeout(`no ${what} within ${timeoutMs / 1000} s`)), timeoutMs);
      this.waiters.add(look);
      look();
    });
  }

  /** Waits for a promise under the same limits, or until `pointless`. */
  async within<T>(what: string, promise: Promise<T> | undefined, pointless = () => false): Promise<T | undefined> {
    let settled: { value?: T } | undefined;
    Promise.resolve(promise).then(
      (value) => ((settled = { value }), this.wake()),
      (error: Error) => this.fail(`no ${what}: ${error.message}`),
    );
    await this.until(what, () => settled !== undefined || pointless());
    return settled?.value;
  }

  /** Sends a request and gives its end, even where the answer was lost. */
  async attempt(method: string, params: Json = {}): Promise<Reply> {
    const ended = new Promise<Reply>((done) => this.start(++this.lastId, params, { method, done }));
    return (await this.within(`answer to ${method}`, ended)) as Reply;
  }

  async request(method: string, params?: Json): Promise<Reply> {
    const reply = await this.attempt(method, params);
    if (reply.lost) throw new Breakdown(reply.lost);
    return reply;
  }

  send(body: Message): Promise<void> {
    const message = { jsonrpc: '2.0', ...body };
    this.options.trace?.({ revision: this.revision, from: 'client', message });
    return this.wire.send(message, body.method === 'initialize' ? undefined : this.revision);
  }

  fault(rule: WireFault['rule'], text: string): void {
    if (this.faults.filter((each) => each.rule === rule).length < KEPT_FAULTS) this.faults.push({ rule, text });
  }

  wake(): void {
    for (const look of this.waiters) look();
  }

  receive(text: string, via: Via, stream?: Id): void {
    if (this.failure) return;
    if (++this.load.messages > MAX_MESSAGES) return this.fail(`the server flooded: over ${MAX_MESSAGES} messages`);
    const messages = parseMessages(text);
    if (!messages) this.fault('json-rpc-only', `not JSON-RPC: ${text.slice(0, 200)}`);
    for (const message of messages ?? []) this.handle(message, via, stream);
    this.wake();
  }

  received(bytes: number): void {
    this.load.bytes += bytes;
    if (this.load.bytes > MAX_BYTES) this.fail(`the server flooded: over ${MAX_BYTES / 2 ** 20} MiB`);
  }

  opened(stream: Id, head: Head): void {
    const pending = this.pending.get(stream);
    pending?.opened?.(head, pending.head !== undefined);
    if (pending) pending.head = head;
  }

  awaits(stream: Id): boolean {
    return this.pending.has(stream);
  }

  ended(stream: Id, lost: string, error?: RpcError): void {
    this.settle(stream, { lost, error });
  }

  fail(why: string): void {
    this.failure ??= why;
    this.wake();
  }

  protected start(id: Id, params: Json, pending: Pending, capabilities = this.capabilities(pending.method)): void {
    const _meta = {
      ...objectOf(params._meta),
      'io.modelcontextprotocol/protocolVersion': this.revision,
      'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
      'io.modelcontextprotocol/clientCapabilities': capabilities,
    };
    this.pending.set(id, pending);
    void this.send({ id, method: pending.method, params: this.era === 2026 ? { ...params, _meta } : params });
  }

  protected secondAnswer(message: Message): void {
    this.fault('message-shape', `a second answer to one request, in ${excerpt(message)}`);
  }

  private settle(id: Id, reply: Reply): void {
    const pending = this.pending.get(id);
    this.pending.delete(id);
    pending?.done({ ...reply, head: pending.head });
  }

  private handle(message: Message, via: Via, stream?: Id): void {
    const { id, method, result, error } = message;
    const answers = method === undefined && id !== undefined ? this.pending.get(id)?.method : undefined;
    this.options.trace?.({ revision: this.revision, from: 'server', answers, message });
    const fault = shapeFault(message, this.era, answers);
    if (fault) this.fault('message-shape', `${fault}, in ${excerpt(message)}`);
    if (answers) this.settle(id as Id, { result, error, via });
    else this.take(message, via, stream);
  }
}
