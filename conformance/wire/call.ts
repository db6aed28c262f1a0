import { type Id, type Json, type Message, objectOf } from './messages.js';
import type { Via } from './wire.js';

export interface CallSpec {
  name: string;
  arguments: Json;
  token?: Id;
  /** The JSON-RPC id of the first round. */
  id?: Id;
}

export interface Answer {
  action: 'accept' | 'decline' | 'cancel';
  content?: Json;
}

/** As they came: a faulty server may put anything in a frame. */
export type Frame = { kind: 'frame'; token: unknown; progress: unknown; total: unknown; message: unknown };
export type Question = { kind: 'question'; message: string; fields: string[] };
export type Result = { kind: 'result'; outcome: 'ok' | 'error' | 'rpc-error'; text: string; data?: unknown };
export type Happening = Frame | Question | Result | ({ kind: 'answer' } & Answer) | { kind: 'cancel' };
/** `at` is in milliseconds from the start of the call. */
export type Event<H extends Happening = Happening> = H & { at: number; via?: Via };

export function frameOf(params: unknown): Frame {
  const { progressToken: token, progress, total, message } = objectOf(params);
  return { kind: 'frame', token, progress, total, message };
}

export function questionOf(params: unknown): Question {
  const { message, requestedSchema } = objectOf(params);
  const fields = Object.keys(objectOf(objectOf(requestedSchema).properties));
  return { kind: 'question', message: typeof message === 'string' ? message : '', fields };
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
  readonly open: ((answer: Answer) => Promise<void>)[] = [];
  /** Whether the server owes an answer to the latest round. */
  inFlight = false;
  result?: Event<Result>;
  cancelledAt?: number;
  private readonly start = performance.now();

  constructor(readonly spec: CallSpec) {}

  get now(): number {
    return performance.now() - this.start;
  }

  get over(): boolean {
    return this.result !== undefined || this.cancelledAt !== undefined;
  }

  add(happening: Happening, via?: Via): void {
    const event: Event = { ...happening, at: this.now, via };
    this.events.push(event);
    if (event.kind === 'frame') this.frames.push(event);
    if (event.kind === 'result') this.result ??= event;
    if (event.kind === 'cancel') this.cancelledAt = event.at;
  }
}
