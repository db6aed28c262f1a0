import { setTimeout as sleep } from 'node:timers/promises';
import { type Answer, Call, type CallSpec, frameOf, questionOf, resultOf } from './call.js';
import { Connection, type ConnectionOptions, type Reply } from './connection.js';
import { handshake, listTools } from './handshake.js';
import { type Id, type Json, type Message, objectOf, taskIn } from './messages.js';
import { stallsDuring } from './stall.js';
import { needsTasks, Task, TASKS_EXTENSION } from './task.js';
import type { Head, OpenWire, Via } from './wire.js';

export interface ClientOptions extends ConnectionOptions {
  /** Whether the server may leave this revision unspoken, or offer another in its place. */
  anyRevision: boolean;
  /** Whether the client says that it can answer questions. */
  elicitation: boolean;
  /** Whether it opens the standalone GET stream, where there is one. */
  getStream: boolean;
  /** The URIs of its roots. Left out, it does not say that it has any. */
  roots?: string[];
}

/** A server, or a proxy, may hold back the headers of the GET stream until its first event. */
const GET_HEADERS_MS = 3000;

/** An MCP client that keeps every frame of every call, stray and late ones too. */
export class Client extends Connection {
  calls: Call[] = [];
  getStatus?: number;
  getAnswered?: Promise<void>;
  private offersTasks = false;
  /** In 2025-11-25 each tool says whether it runs as a task: `optional` or `required`. */
  private taskSupport = new Map<unknown, unknown>();
  private readonly tasks = new Map<Call, Task>();

  constructor(
    open: OpenWire,
    protected override readonly options: ClientOptions,
  ) {
    super(open, options);
  }

  /** In 2026-07-28 over HTTP, closing the stream is the cancel, so nothing that follows can be seen. */
  get cancelsByClosing(): boolean {
    return this.era === 2026 && this.wire.kind === 'http';
  }

  capabilities(method?: string, tasks = method?.startsWith('tasks/')): Json {
    const { elicitation, roots } = this.options;
    return {
      ...(elicitation && { elicitation: { form: {} } }),
      ...(roots && { roots: {} }),
      ...(tasks && { extensions: { [TASKS_EXTENSION]: {} } }),
    };
  }

  async connect(): Promise<void> {
    const { extensions, tasks } = await handshake(this, this.options.anyRevision);
    this.offersTasks = this.era === 2026 && TASKS_EXTENSION in objectOf(extensions);
    if (this.era === 2026) return;
    if (this.options.getStream && this.wire.listen) {
      const listening = this.wire.listen(this.revision).catch(() => 0);
      this.getAnswered = listening.then((status) => void (this.getStatus = status));
      await Promise.race([this.getAnswered, sleep(GET_HEADERS_MS, undefined, { ref: false })]);
    }
    if (objectOf(objectOf(objectOf(tasks).requests).tools).call) {
      const tools = await listTools(this);
      this.taskSupport = new Map(tools.map(({ name, execution }) => [name, objectOf(execution).taskSupport]));
    }
  }

  async close(): Promise<void> {
    await this.wire.close();
    this.fail('the client has left');
  }

  /** Whether a call of this tool may become a task if the client lets it. */
  mayBeTask(tool: string): boolean {
    return this.offersTasks || this.taskSupport.get(tool) === 'optional';
  }

  /** Starts afresh on the same connection. A fault from before the first call is kept for that call. */
  reset(): void {
    if (this.calls.length === 0) return;
    this.calls = [];
    this.faults = [];
    this.tasks.clear();
    this.load = { messages: 0, bytes: 0 };
  }

  call(spec: CallSpec): Call {
    const call = new Call(spec);
    const task = this.taskSupport.get(spec.name) === 'required' || (!!spec.task && this.mayBeTask(spec.name));
    this.calls.push(call);
    this.round(call, task, {}, spec.id);
    return call;
  }

  async answer(call: Call, answer: Answer): Promise<void> {
    call.add({ kind: 'answer', ...answer });
    await this.within('receipt for an answer', call.openQuestions.shift()?.(answer));
  }

  /** Cancels in the way of the transport and era, and returns once the server has certainly read that. */
  async cancel(call: Call): Promise<void> {
    call.add({ kind: 'cancel' });
    call.stalled = await stallsDuring(() => this.sendCancel(call).then(() => this.roundTrip()));
    call.cancelReadAt = call.now;
  }

  private async sendCancel(call: Call): Promise<void> {
    const [task, requestId] = [this.tasks.get(call), call.ids.at(-1) as Id];
    if (task) call.cancelRefused = (await task.send('tasks/cancel')).error?.message;
    else if (call.inFlight && this.cancelsByClosing) this.wire.drop?.(requestId);
    else if (call.inFlight) {
      const sent = this.send({ method: 'notifications/cancelled', params: { requestId } });
      await this.within('receipt for the cancel', sent);
    }
  }

  /** Once this returns, the server has read what we sent before, and we have read what it wrote to stdout before. */
  async roundTrip(): Promise<void> {
    await this.request(this.era === 2026 ? 'server/discover' : 'ping');
  }

  async lookAtTask(call: Call): Promise<void> {
    await this.tasks.get(call)?.send('tasks/get');
  }

  /** The last thing to do after some calls: it reads what is still on its way, and looks at each task again. */
  async settleCalls(): Promise<void> {
    for (const task of this.tasks.values()) await task.recheck();
    await this.roundTrip();
  }

  protected take(message: Message, via: Via, stream?: Id): void {
    const { id, method, params } = message;
    const carrier = this.calls.findLast(({ ids }) => stream !== undefined && ids.includes(stream));
    if (method === 'notifications/progress') {
      // A client goes by the token. A frame whose token fits no running call is put down to the likeliest one.
      const frame = frameOf(params);
      const named = this.calls.findLast(({ spec }) => spec.token === frame.token);
      const call = named && !named.over ? named : (carrier ?? named ?? this.calls.at(-1));
      call?.add(frame, { via, astray: carrier && carrier !== call });
    } else if (method === 'elicitation/create') {
      const call =
        carrier ?? this.calls.find(({ over, openQuestions: open }) => !over && open.length === 0) ?? this.calls.at(-1);
      call?.add(questionOf(params), { via });
      call?.openQuestions.push((answer) => this.send({ id, result: { ...answer } }));
    } else if (method === 'notifications/tasks/status') {
      for (const [call, task] of this.tasks) if (call.taskId === params?.taskId) task.see(params ?? {}, false);
    } else if (method && id !== undefined) {
      const result = this.routineAnswer(method);
      void this.send(result ? { id, result } : { id, error: { code: -32601, message: 'Not offered' } });
    } else if (!method && this.calls.some(({ ids }) => ids.includes(id as Id))) this.secondAnswer(message);
  }

  /** What a client answers without asking its user. */
  private routineAnswer(method: unknown): Json | undefined {
    if (method === 'roots/list') return { roots: (this.options.roots ?? []).map((uri) => ({ uri })) };
    return method === 'ping' ? {} : undefined;
  }

  /** Sends a request whose response stream belongs to the call. */
  private startStream(
    call: Call,
    id: Id,
    method: string,
    params: Json,
    task: boolean,
    done: (reply: Reply) => void,
  ): void {
    call.ids.push(id);
    call.inFlight = true;
    const opened = (head: Head, resumed: boolean): void => {
      call.head = head;
      if (resumed) call.add({ kind: 'resume' });
    };
    const ended = (reply: Reply): void => {
      call.inFlight = false;
      if (!reply.lost) done(reply);
      else if (!call.over) this.fail(reply.lost);
    };
    this.start(id, params, { method, opened, done: ended }, this.capabilities(method, task));
  }

  private round(call: Call, task: boolean, carried: Json, id: Id = ++this.lastId): void {
    const { name, token } = call.spec;
    const params = {
      name,
      arguments: call.spec.arguments,
      ...carried,
      ...(task && this.era === 2025 && { task: {} }),
      ...(token !== undefined && { _meta: { progressToken: token } }),
    };
    this.startStream(call, id, 'tools/call', params, task, (reply) => {
      const { result, error, via } = reply;
      const created = taskIn(result, this.era);
      if (created) this.follow(call, created);
      else if (!task && needsTasks(error)) this.round(call, true, carried);
      else if (result?.resultType !== 'input_required') call.add(resultOf(reply), { via });
      else {
        const { inputRequests, requestState } = result;
        this.collectAnswers(call, inputRequests, (inputResponses) =>
          this.round(call, task, { inputResponses, requestState }),
        );
      }
    });
  }

  private follow(call: Call, created: Json): void {
    const task = new Task(this, call, created);
    const broke = (error: Error): void => this.fail(error.message);
    this.tasks.set(call, task);
    if (this.era === 2026) {
      const update = (inputResponses: Json): void => void task.send('tasks/update', { inputResponses }).catch(broke);
      task.poll((requests) => this.collectAnswers(call, requests, update)).catch(broke);
    } else {
      // This waits for the task's end, so it is answered after a cancel too.
      const done = (reply: Reply): void => (call.over ? undefined : call.add(resultOf(reply), { via: reply.via }));
      this.startStream(call, ++this.lastId, 'tasks/result', { taskId: call.taskId }, false, done);
    }
  }

  /** Collects the answers to the input requests of 2026-07-28, and goes on once it has them all. */
  private collectAnswers(call: Call, inputRequests: unknown, goOn: (inputResponses: Json) => void): void {
    const inputResponses: Json = {};
    const resume = (): Promise<void> => {
      if (call.openQuestions.length === 0 && !call.over) goOn(inputResponses);
      return Promise.resolve();
    };
    for (const [key, request] of Object.entries(objectOf(inputRequests))) {
      const { method, params } = objectOf(request);
      inputResponses[key] = this.routineAnswer(method);
      if (inputResponses[key]) continue;
      call.add(questionOf(params));
      call.openQuestions.push((answer) => ((inputResponses[key] = answer), resume()));
    }
    void resume();
  }
}
