import { setTimeout as sleep } from 'node:timers/promises';
import { type Answer, Call, type CallSpec, frameOf, questionOf, resultOf } from './call.js';
import { type Era, eraOf, type Id, type Json, type Message, objectOf, parseMessages, shapeFault } from './messages.js';
import type { Listener, OpenWire, Via, Wire } from './wire.js';

export interface ClientOptions {
  revision: string;
  /** Whether the server may leave this revision unspoken, or offer another in its place. */
  anyRevision: boolean;
  /** Whether the client says that it can answer questions. */
  elicitation: boolean;
  /** Whether it opens the standalone GET stream, where there is one. */
  getStream: boolean;
  /** The longest that it waits for any one thing. */
  timeoutMs: number;
  trace?: (entry: { revision: string; from: 'client' | 'server'; answers?: string; message: Message }) => void;
}

/** The server crashed, flooded, refused us, or let a wait run out. */
export class Breakdown extends Error {}
export class Timeout extends Breakdown {}
export class UnspokenRevision extends Breakdown {}

export type WireFault = { rule: 'json-rpc-only' | 'message-shape'; text: string };

const CLIENT_INFO = { name: 'mcp-progress-gate', version: '1' };
const MAX_MESSAGES = 100_000;
const MAX_BYTES = 64 * 2 ** 20;
const KEPT_FAULTS = 20;
/** A server, or a proxy, may hold back the headers of the GET stream until its first event. */
const GET_HEADERS_MS = 3000;

/** An MCP client that keeps what SDK clients hide: stray frames, late frames, and lines that are not JSON-RPC. */
export class Client implements Listener {
  readonly wire: Wire;
  revision: string;
  calls: Call[] = [];
  faults: WireFault[] = [];
  getStatus?: number;
  getAnswered?: Promise<void>;
  failure?: string;
  private lastId = 0;
  private load = { messages: 0, bytes: 0 };
  private readonly pending = new Map<Id, { method: string; done: (reply: Message | string, via?: Via) => void }>();
  private readonly waiters = new Set<() => void>();

  constructor(
    open: OpenWire,
    private readonly options: ClientOptions,
  ) {
    this.revision = options.revision;
    this.wire = open(this);
  }

  get era(): Era {
    return eraOf(this.revision);
  }

  /** In 2026-07-28 over HTTP, closing the stream is the cancel, so nothing that follows can be seen. */
  get cancelsByClosing(): boolean {
    return this.era === 2026 && this.wire.kind === 'http';
  }

  private get capabilities(): Json {
    return this.options.elicitation ? { elicitation: { form: {} } } : {};
  }

  async connect(): Promise<void> {
    if (this.era === 2026) {
      // A server of the older era may answer this with any error, or not at all.
      const reply = await this.request('server/discover').catch((error: Error) => ({ error, result: undefined }));
      if ([reply.result?.supportedVersions].flat().includes(this.revision)) return;
      throw new UnspokenRevision(
        `the server does not speak ${this.revision} (${reply.error?.message ?? 'not listed'})`,
      );
    }
    const hello = { protocolVersion: this.revision, capabilities: this.capabilities, clientInfo: CLIENT_INFO };
    const { result, error } = await this.request('initialize', hello);
    if (typeof result?.protocolVersion !== 'string') {
      throw new (error ? UnspokenRevision : Breakdown)(`initialize failed: ${error?.message ?? 'no protocolVersion'}`);
    }
    if (result.protocolVersion !== this.revision && !this.options.anyRevision) {
      throw new UnspokenRevision(`the server does not speak ${this.revision} (it offers ${result.protocolVersion})`);
    }
    this.revision = result.protocolVersion;
    await this.within('answer to notifications/initialized', this.send({ method: 'notifications/initialized' }));
    if (this.options.getStream && this.wire.listen) {
      const listening = this.wire.listen(this.revision).catch(() => 0);
      this.getAnswered = listening.then((status) => void (this.getStatus = status));
      await Promise.race([this.getAnswered, sleep(GET_HEADERS_MS, undefined, { ref: false })]);
    }
  }

  /** Starts afresh on the same connection. A fault from before the first call is kept for that call. */
  forget(): void {
    if (this.calls.length === 0) return;
    this.calls = [];
    this.faults = [];
    this.load = { messages: 0, bytes: 0 };
  }

  call(spec: CallSpec): Call {
    const call = new Call(spec);
    this.calls.push(call);
    this.round(call, {}, spec.id);
    return call;
  }

  async answer(call: Call, answer: Answer): Promise<void> {
    call.add({ kind: 'answer', ...answer });
    await this.within('receipt for an answer', call.open.shift()?.(answer));
  }

  async cancel(call: Call): Promise<void> {
    call.add({ kind: 'cancel' });
    const requestId = call.ids.at(-1);
    if (!call.inFlight || requestId === undefined) return;
    if (this.cancelsByClosing) return this.wire.drop?.(requestId);
    await this.within(
      'receipt for the cancel',
      this.send({ method: 'notifications/cancelled', params: { requestId } }),
    );
  }

  /** Once this returns, the server has read what we sent before, and we have read what it wrote to stdout before. */
  async roundTrip(): Promise<void> {
    await this.request(this.era === 2026 ? 'server/discover' : 'ping');
  }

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

  ended(stream: Id, why: string): void {
    this.pending.get(stream)?.done(why);
    this.pending.delete(stream);
  }

  fail(why: string): void {
    this.failure ??= why;
    this.wake();
  }

  private handle(message: Message, via: Via, stream?: Id): void {
    const { id, method, params } = message;
    const waiting = method === undefined && id !== undefined ? this.pending.get(id) : undefined;
    this.options.trace?.({ revision: this.revision, from: 'server', answers: waiting?.method, message });
    const fault = shapeFault(message, this.era, waiting?.method === 'tools/call');
    if (fault) this.fault('message-shape', `${fault}, in ${JSON.stringify(message).slice(0, 200)}`);

    const carrier = this.calls.findLast(({ ids }) => stream !== undefined && ids.includes(stream));
    if (method === 'notifications/progress') {
      // A frame with a token that nobody gave is put down to the latest call.
      const frame = frameOf(params);
      const named = this.calls.findLast(({ spec }) => spec.token === frame.token);
      (carrier ?? named ?? this.calls.at(-1))?.add(frame, via);
    } else if (method === 'elicitation/create') {
      const call = carrier ?? this.calls.find(({ over, open }) => !over && open.length === 0) ?? this.calls.at(-1);
      call?.add(questionOf(params), via);
      call?.open.push((answer) => this.send({ id, result: { ...answer } }));
    } else if (method && id !== undefined) {
      void this.send(method === 'ping' ? { id, result: {} } : { id, error: { code: -32601, message: 'Not offered' } });
    } else if (waiting && id !== undefined) {
      this.pending.delete(id);
      waiting.done(message, via);
    } else if (!method && this.calls.some(({ ids }) => ids.includes(id as Id))) {
      this.fault('message-shape', `a second answer to one request, in ${JSON.stringify(message).slice(0, 200)}`);
    }
  }

  private round(call: Call, carried: Json, id: Id = ++this.lastId): void {
    const { name, token } = call.spec;
    const meta = token === undefined ? {} : { _meta: { progressToken: token } };
    call.ids.push(id);
    call.inFlight = true;
    this.start(id, 'tools/call', { name, arguments: call.spec.arguments, ...carried, ...meta }, (reply, via) => {
      call.inFlight = false;
      if (typeof reply === 'string') return call.over ? undefined : this.fail(reply);
      if (reply.result?.resultType === 'input_required') this.askThenResume(call, reply.result);
      else call.add(resultOf(reply), via);
    });
  }

  private askThenResume(call: Call, { inputRequests, requestState }: Json): void {
    const inputResponses: Json = {};
    const resume = (): Promise<void> => {
      if (call.open.length === 0 && !call.over) this.round(call, { inputResponses, requestState });
      return Promise.resolve();
    };
    for (const [key, request] of Object.entries(objectOf(inputRequests))) {
      call.add(questionOf(objectOf(request).params));
      call.open.push((answer) => ((inputResponses[key] = answer), resume()));
    }
    void resume();
  }

  private async request(method: string, params: Json = {}): Promise<Message> {
    const answered = new Promise<Message | string>((done) => this.start(++this.lastId, method, params, done));
    const reply = await this.within(`answer to ${method}`, answered);
    if (typeof reply !== 'object') throw new Breakdown(reply);
    return reply;
  }

  private start(id: Id, method: string, params: Json, done: (reply: Message | string, via?: Via) => void): void {
    const _meta = {
      ...objectOf(params._meta),
      'io.modelcontextprotocol/protocolVersion': this.revision,
      'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
      'io.modelcontextprotocol/clientCapabilities': this.capabilities,
    };
    this.pending.set(id, { method, done });
    void this.send({ id, method, params: this.era === 2026 ? { ...params, _meta } : params });
  }

  private send(body: Message): Promise<void> {
    const message = { jsonrpc: '2.0', ...body };
    this.options.trace?.({ revision: this.revision, from: 'client', message });
    return this.wire.send(message, body.method === 'initialize' ? undefined : this.revision);
  }

  private fault(rule: WireFault['rule'], text: string): void {
    if (this.faults.filter((each) => each.rule === rule).length < KEPT_FAULTS) this.faults.push({ rule, text });
  }

  private wake(): void {
    for (const look of this.waiters) look();
  }
}
