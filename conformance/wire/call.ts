import { type Id, type Json, type Message, objectOf } from './messages.js';
import type { Head, Via } from './wire.js';

export interface CallSpec {
  name: string;
  arguments: Json;
  token?: Id;
  /** The JSON-RPC id of the first round. */
  id?: Id;
  /** Lets the server run it as a task. A tool that runs in no other way is always let. */
  task?: boolean;
}

export interface Answer {
  action: 'accept' | 'decline' | 'cancel';
  content?: Json;
}

/** As they came: a faulty server may put anything in a frame. */
export type Frame = { kind: 'frame'; token: unknown; progress: unknown; total: unknown; message: unknown };
export type Question = { kind: 'question'; message: string; fields: string[]; required: string[] };
export type Result = { kind: 'result'; outcome: 'ok' | 'error' | 'rpc-error'; text: string; data?: unknown };
export type TaskStatus = { kind: 'task'; status: string };
/** A request of the server's to a service that the gate watches. */
export type UpstreamRequest = { kind: 'upstream'; request: string; state: 'sent' | 'answered' | 'aborted' };
export type EventData =
  | Frame
  | Question
  | Result
  | TaskStatus
  | UpstreamRequest
  | ({ kind: 'answer' } & Answer)
  | { kind: 'cancel' }
  | { kind: 'resume' };

export interface Arrival {
  via?: Via;
  /** It came in the response to another call. */
  astray?: boolean;
}

/** `at` is in milliseconds from the start of the call, and `round` counts the requests made for it so far. */
export type Event<H extends EventData = EventData> = H & Arrival & { at: number; round: number };

export function frameOf(params: unknown): Frame {
  const { progressToken: token, progress, total, message } = objectOf(params);
  return { kind: 'frame', token, progress, total, message };
}

export function questionOf(params: unknown): Question {
  const { message, requestedSchema } = objectOf(params);
  const { properties, required } = objectOf(requestedSchema);
  const fields = Object.keys(objectOf(properties));
  return {
    kind: 'question',
    message: typeof message === 'string' ? message : '',
    fields,
    required: fields.filter((field) => [required].flat().includes(field)),
  };
}

export function resultOf({ result, error }: Message): Result {
  if (error) return { kind: 'result', outcome: 'rpc-error', text: `${error.code} ${error.message}` };
  const { content, isError, structuredContent: data } = objectOf(result);
  const texts = [content].flat().map((block) => objectOf(block).text);
  const text = texts.filter((each) => typeof each === 'string').join('\n');
  return { kind: 'result', outcome: isError ? 'error' : 'ok', text, data };
}

/** One tool call as the client saw it. In 2026-07-28 that is all of its rounds. */
export class Call {
  readonly events: Event[] = [];
  readonly frames: Event<Frame>[] = [];
  /** The ids of its rounds. */
  readonly ids: Id[] = [];
  /** For each question that is still open, the way to answer it. */
  readonly openQuestions: ((answer: Answer) => Promise<void>)[] = [];
  /** Whether the server owes an answer to the latest round. */
  inFlight = false;
  result?: Event<Result>;
  cancelledAt?: number;
  /** When the server had certainly read the cancel. */
  cancelReadAt?: number;
  /** The gate itself was kept waiting while it timed the call or its cancel, so the delay says nothing of the server. */
  stalled = false;
  taskId?: string;
  /** Why the server would not cancel its task. */
  cancelRefused?: string;
  /** Over HTTP, how the latest round was answered. */
  head?: Head;
  private readonly start = performance.now();

  constructor(readonly spec: CallSpec) {}

  get now(): number {
    return performance.now() - this.start;
  }

  get over(): boolean {
    return this.result !== undefined || this.cancelledAt !== undefined;
  }

  all<K extends EventData['kind']>(kind: K): Extract<Event, { kind: K }>[] {
    return this.events.filter((event): event is Extract<Event, { kind: K }> => event.kind === kind);
  }

  /**
   * Until when a frame of a cancelled call counts as in flight. A stalled server may send one late step before it reads
   * the cancel. One that goes on with further steps is not stalled: it does not read while it works.
   */
  inFlightUntil(allowanceMs: number): number {
    const { cancelledAt = Infinity, cancelReadAt = cancelledAt } = this;
    const lateStep = this.stalled ? undefined : this.frames.find(({ at }) => at > cancelledAt + allowanceMs);
    // What was sent while the stream was closed comes only once it is resumed.
    const resumed = this.all('resume').find(({ at }) => at > cancelledAt);
    return Math.max(Math.min(cancelReadAt, lateStep?.at ?? cancelReadAt), resumed?.at ?? 0) + allowanceMs;
  }

  /** An error in reply to the cancel. The 2025 revisions only advise against one; 2026-07-28 forbids it. */
  get cancelReply(): Event<Result> | undefined {
    const { result, cancelledAt = Infinity } = this;
    return result && result.outcome !== 'ok' && result.at > cancelledAt ? result : undefined;
  }

  add(data: EventData, arrival?: Arrival): void {
    const event: Event = { ...data, ...arrival, at: this.now, round: this.ids.length };
    this.events.push(event);
    if (event.kind === 'frame') this.frames.push(event);
    if (event.kind === 'result') this.result ??= event;
    if (event.kind === 'cancel') this.cancelledAt = event.at;
  }
}
