import { setTimeout as sleep } from 'node:timers/promises';
import { type Call, resultOf } from './call.js';
import type { Connection, Reply } from './connection.js';
import { type Json, objectOf, type RpcError } from './messages.js';

export const TASKS_EXTENSION = 'io.modelcontextprotocol/tasks';
const ENDED = ['completed', 'failed', 'cancelled'];
const POLL_MS = 500;

/** Whether a server of 2026-07-28 says that it can serve the request only as a task. */
export const needsTasks = (error?: RpcError): boolean =>
  error?.code === -32021 && TASKS_EXTENSION in objectOf(objectOf(objectOf(error.data).requiredCapabilities).extensions);

/** A call that the server runs as a task: a feature of 2025-11-25, and an extension of 2026-07-28. */
export class Task {
  private status?: string;

  constructor(
    private readonly connection: Connection,
    private readonly call: Call,
    private state: Json,
  ) {
    call.taskId = String(state.taskId);
    this.see(state, false);
  }

  private get ended(): boolean {
    return ENDED.includes(this.status ?? '');
  }

  /**
   * Notes a status. Messages on different connections may overtake each other, so only the answer to a request that
   * was sent `afterEnd` can show that an ended task has changed.
   */
  see({ status }: Json, afterEnd: boolean): void {
    if (typeof status !== 'string' || status === this.status || (this.ended && !afterEnd)) return;
    if (this.ended) this.connection.fault('task-stays-ended', `a task went from ${this.status} to ${status}`);
    this.call.add({ kind: 'task', status: (this.status = status) });
  }

  async send(method: 'tasks/get' | 'tasks/cancel' | 'tasks/update', params?: Json): Promise<Reply> {
    const afterEnd = this.ended;
    const reply = await this.connection.request(method, { taskId: this.call.taskId, ...params });
    this.see(reply.result ?? {}, afterEnd);
    return reply;
  }

  /** In 2026-07-28 the client polls for the result, and for questions, which it passes to `ask`. */
  async poll(ask: (requests: Json) => void): Promise<void> {
    const { call, connection } = this;
    const asked = new Set<string>();
    for (let first = true; !call.over && !connection.failure; first = false) {
      if (!first) await sleep(Number(this.state.pollIntervalMs) || POLL_MS, undefined, { ref: false });
      if (call.over || connection.failure) return;
      const reply = await this.send('tasks/get');
      if (call.over) return;
      this.state = reply.result ?? { status: 'failed', error: reply.error };
      const { status, result, error = { code: 0, message: `The task is ${String(status)}` } } = this.state;
      const fresh = Object.entries(objectOf(this.state.inputRequests)).filter(([key]) => !asked.has(key));
      for (const [key] of fresh) asked.add(key);
      if (status === 'completed') call.add(resultOf({ result: objectOf(result) }));
      else if (ENDED.includes(String(status))) call.add(resultOf({ error: error as RpcError }));
      else if (fresh.length > 0) ask(Object.fromEntries(fresh));
      connection.wake();
    }
  }

  /** Gives an ended task its chances to change: further looks, and a cancel that comes too late. */
  async recheck(): Promise<void> {
    for (const method of ['tasks/get', 'tasks/get', 'tasks/cancel', 'tasks/get'] as const) await this.send(method);
  }
}
