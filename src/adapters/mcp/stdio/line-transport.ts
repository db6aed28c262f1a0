import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { setImmediate as nextImmediate } from 'node:timers/promises';
import {
  type JSONRPCMessage,
  type JSONRPCResponse,
  PARSE_ERROR,
  parseJSONRPCMessage,
  type RequestId,
  type Transport,
} from '@modelcontextprotocol/server';
import { isObject } from '../../../core/common/json.js';
import { MODERN_REVISION } from '../eras.js';
import type { Budget, Reservation } from '../load/budget.js';
import { CALL_WEIGHT, RESULT_WEIGHT, weightOf } from '../load/weight.js';
import { eraOfPlainCall } from '../plain-call.js';
import { checkBatch, claimedRevision, negotiatedBy } from '../revisions.js';
import {
  cancelledBy,
  checkShape,
  invalid,
  jsonOf,
  MAX_BACKLOG_BYTES,
  parseMessage,
  Rejection,
  requestIdOf,
  tooLarge,
} from '../wire.js';
import { idAtEitherEnd, type Line, LineSplitter } from './lines.js';

const NOT_JSON_RPC = 'The message is not valid JSON-RPC for MCP.';

/** The responses to a batch leave together, as an array. */
interface Batch {
  readonly responses: string[];
  readonly hold: Reservation;
  awaited: number;
}

interface OpenRequest {
  readonly hold: Reservation;
  readonly batch?: Batch;
}

/**
 * One JSON-RPC message a line. The SDK's stdio transport drops a malformed line in silence and closes on an oversized
 * one; this one answers both with an error, and goes on.
 */
export class LineTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];
  onerror?: Transport['onerror'];

  /** A list, since a client may use an id twice. */
  private readonly unanswered = new Map<RequestId | undefined, OpenRequest[]>();
  private onAllAnswered?: () => void;
  private reading = Promise.resolve();
  /** A request has been taken since the event loop last turned. */
  private isTurnSpent = false;
  private revision?: string;
  private isClosed = false;

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
    private readonly maxLineBytes: number,
    private readonly budget: Budget,
  ) {}

  start(): Promise<void> {
    const splitter = new LineSplitter(this.maxLineBytes);
    this.input.on('data', (chunk: Buffer) => {
      // With nothing behind it, the chunk has just arrived, and has this turn to itself.
      this.isTurnSpent = this.input.readableLength > 0;
      this.reading = this.read(splitter.split(chunk));
    });
    this.input.once('end', () => {
      const last = splitter.finish();
      if (last) this.reading = this.reading.then(() => this.read([last]));
    });
    this.input.on('error', (error) => this.onerror?.(error));
    return Promise.resolve();
  }

  /** Resolves once the line has left the process. */
  send(message: JSONRPCMessage): Promise<void> {
    if (!('method' in message)) return this.settle(message.id, message);
    if (message.method !== 'notifications/progress') return this.write(JSON.stringify(message));
    if (this.isBehind) return Promise.reject(new Error('The client is not reading.'));
    this.gatherFrames();
    return this.write(JSON.stringify(message), true);
  }

  /** Resolves once the input has ended, and each of its requests is answered or cancelled. */
  async allAnswered(): Promise<void> {
    if (this.input.readableEnded) await this.reading;
    if (this.unanswered.size > 0) await new Promise<void>((resolve) => (this.onAllAnswered = resolve));
  }

  close(): Promise<void> {
    this.isClosed = true;
    this.onclose?.();
    return Promise.resolve();
  }

  private get isBehind(): boolean {
    return this.output.writableLength > MAX_BACKLOG_BYTES;
  }

  private async read(lines: readonly Line[]): Promise<void> {
    try {
      for (const line of lines) {
        const body = this.parse(line);
        const batch = Array.isArray(body) ? { responses: [], hold: this.budget.hold(), awaited: 1 } : undefined;
        for (const value of batch ? (body as unknown[]) : [body]) {
          const message = value instanceof Rejection ? undefined : validMessage(value);
          const isAnswered = !message || ('method' in message && 'id' in message);
          if (isAnswered && (this.isTurnSpent || this.isBehind)) await this.awaitTurn();
          if (this.isClosed) return;
          this.isTurnSpent ||= isAnswered;
          if (message) this.deliver(message, batch);
          else this.refuseInvalid(value, line, batch);
        }
        if (batch) this.quietly(this.respond(undefined, batch));
      }
    } catch (error) {
      this.onerror?.(error as Error);
    }
    if (this.input.isPaused()) this.input.resume();
  }

  /** One request a turn. A result cannot be dropped, so new requests wait in the pipe until the client has caught up. */
  private async awaitTurn(): Promise<void> {
    this.input.pause();
    await nextImmediate();
    if (this.isBehind) await once(this.output, 'drain');
  }

  /** What the line holds, or the `Rejection` that it gets. */
  private parse({ bytes, isOversized }: Line): unknown {
    if (isOversized) return tooLarge(this.maxLineBytes, '--stdio-max-line-bytes');
    try {
      const body = parseMessage(bytes);
      checkShape(body);
      if (Array.isArray(body)) checkBatch(body, this.revision);
      return body;
    } catch (error) {
      return error instanceof Rejection ? error : invalid(NOT_JSON_RPC);
    }
  }

  private refuseInvalid(value: unknown, line: Line, batch?: Batch): void {
    if (value instanceof Rejection)
      return this.refuse(value, value.code === PARSE_ERROR ? undefined : idAtEitherEnd(line.bytes));
    // A notification is never answered, not even a malformed one.
    const isNotification = isObject(value) && typeof value.method === 'string' && !('id' in value);
    if (!isNotification) this.refuse(invalid(NOT_JSON_RPC), requestIdOf(value), batch);
  }

  private deliver(message: JSONRPCMessage, batch?: Batch): void {
    if ('method' in message && 'id' in message) {
      const hold = this.budget.hold();
      try {
        batch?.hold.resize(batch.hold.bytes + RESULT_WEIGHT);
        hold.resize(CALL_WEIGHT + weightOf(message));
      } catch (error) {
        return this.refuse(error as Rejection, message.id, batch);
      }
      if (batch) batch.awaited++;
      const sameId = this.unanswered.get(message.id);
      if (sameId) sameId.push({ hold, batch });
      else this.unanswered.set(message.id, [{ hold, batch }]);
      if (message.method === 'initialize') this.revision = negotiatedBy(message);
      else if (!this.revision && claimedRevision(message) === MODERN_REVISION) this.revision = MODERN_REVISION;
    }
    const cancelled = cancelledBy(message);
    if (cancelled !== undefined) this.quietly(this.settle(cancelled));
    this.onmessage?.(message);
  }

  /** A request is over: answered, or without a response if it was cancelled. */
  private settle(id: RequestId | undefined, response?: JSONRPCResponse): Promise<void> {
    const open = this.unanswered.get(id);
    const { hold, batch } = open?.pop() ?? {};
    if (open?.length === 0) this.unanswered.delete(id);
    hold?.release();
    const sent = response && !batch ? this.write(jsonOf(response)) : this.respond(response, batch);
    if (this.unanswered.size === 0) this.onAllAnswered?.();
    return sent;
  }

  private refuse(rejection: Rejection, id: RequestId | undefined, batch?: Batch): void {
    if (batch) batch.awaited++;
    this.quietly(this.respond(rejection.toResponse(id), batch));
  }

  private async respond(response: JSONRPCResponse | undefined, batch?: Batch): Promise<void> {
    if (!batch) return response && this.write(jsonOf(response));
    const json = response && jsonOf(response);
    if (json) batch.responses.push(json);
    batch.hold.adjust(json?.length ?? 0);
    if (--batch.awaited > 0) return;
    batch.hold.release();
    if (batch.responses.length > 0) return this.write(`[${batch.responses.join()}]`);
  }

  private write(json: string, isFrame = false): Promise<void> {
    if (!isFrame) this.output.uncork();
    return new Promise((resolve, reject) => {
      this.output.write(`${json}\n`, (error) => (error ? reject(error) : resolve()));
    });
  }

  /** A download sends a frame for every 64 KiB. Those of one turn of the event loop leave in one write. */
  private gatherFrames(): void {
    if (this.output.writableCorked) return;
    this.output.cork();
    setImmediate(() => this.output.uncork());
  }

  private quietly(sending: Promise<void>): void {
    sending.catch((failure: Error) => this.onerror?.(failure));
  }
}

function validMessage(value: unknown): JSONRPCMessage | undefined {
  if (eraOfPlainCall(value)) return value as JSONRPCMessage;
  try {
    return parseJSONRPCMessage(value);
  } catch {
    return undefined;
  }
}
