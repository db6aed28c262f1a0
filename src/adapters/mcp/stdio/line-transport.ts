import type { Readable, Writable } from 'node:stream';
import {
  type JSONRPCMessage,
  PARSE_ERROR,
  parseJSONRPCMessage,
  type RequestId,
  type Transport,
} from '@modelcontextprotocol/server';
import { checkShape, invalid, MAX_BACKLOG_BYTES, parseJson, Rejection, requestIdOf, tooLarge } from '../wire.js';

const NEWLINE = 0x0a;

/** How much of each end of an oversized line is kept, to find its id. */
const END_BYTES = 256;

/**
 * One JSON-RPC message a line. The SDK's stdio transport drops a malformed line in silence and closes on an oversized
 * one; this one answers both with an error, and goes on.
 */
export class LineTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];
  onerror?: Transport['onerror'];

  private pieces: Buffer[] = [];
  private length = 0;
  private readonly unanswered = new Set<RequestId | undefined>();
  private onAllAnswered?: () => void;

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
    private readonly maxLineBytes: number,
  ) {}

  start(): Promise<void> {
    this.input.on('data', this.onData).once('end', () => this.endLine());
    this.output.on('drain', this.onDrain);
    return Promise.resolve();
  }

  /** Resolves once the line has left the process. */
  send(message: JSONRPCMessage): Promise<void> {
    const isFrame = 'method' in message && message.method === 'notifications/progress';
    if (isFrame) this.gatherFrames();
    else this.output.uncork();
    if (this.output.writableLength > MAX_BACKLOG_BYTES) {
      if (isFrame) return Promise.reject(new Error('The client is not reading.'));
      // A result cannot be dropped, so new requests wait in the pipe until the client has caught up.
      this.input.pause();
    }
    if (!('method' in message)) this.settle(message.id);
    return new Promise((resolve, reject) => {
      this.output.write(`${JSON.stringify(message)}\n`, (error) => (error ? reject(error) : resolve()));
    });
  }

  /** Resolves once every request read so far is answered or cancelled. */
  allAnswered(): Promise<void> {
    return this.unanswered.size === 0 ? Promise.resolve() : new Promise((resolve) => (this.onAllAnswered = resolve));
  }

  close(): Promise<void> {
    this.input.off('data', this.onData).pause();
    this.output.off('drain', this.onDrain);
    this.onclose?.();
    return Promise.resolve();
  }

  private readonly onDrain = (): void => void this.input.resume();

  private readonly onData = (chunk: Buffer): void => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.collect(chunk.subarray(start, end));
      this.endLine();
      start = end + 1;
    }
    if (start < chunk.length) this.collect(chunk.subarray(start));
  };

  /** A download sends a frame for every 64 KiB. Those of one turn of the event loop leave in one write. */
  private gatherFrames(): void {
    if (this.output.writableCorked) return;
    this.output.cork();
    setImmediate(() => this.output.uncork());
  }

  private collect(piece: Buffer): void {
    this.pieces.push(piece);
    this.length += piece.length;
    if (this.length <= this.maxLineBytes) return;
    this.pieces = [endsOf(Buffer.concat(this.pieces))];
  }

  private endLine(): void {
    const line = Buffer.concat(this.pieces);
    const isOversized = this.length > this.maxLineBytes;
    [this.pieces, this.length] = [[], 0];
    if (isOversized) return this.refuse(tooLarge(this.maxLineBytes, '--stdio-max-line-bytes'), idAtEitherEnd(line));
    if (line.length < END_BYTES && line.toString().trim() === '') return;
    try {
      const body = parseJson(line);
      checkShape(body);
      // 2025-03-26 allows a batch.
      for (const message of [body].flat()) this.deliver(message);
    } catch (error) {
      const isMalformed = error instanceof Rejection && error.code === PARSE_ERROR;
      this.refuse(error, isMalformed ? undefined : idAtEitherEnd(line));
    }
  }

  private deliver(value: unknown): void {
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(value);
    } catch (error) {
      return this.refuse(error, requestIdOf(value));
    }
    if ('method' in message && 'id' in message) this.unanswered.add(message.id);
    else if ('method' in message && message.method === 'notifications/cancelled')
      this.settle(message.params?.requestId as RequestId);
    this.onmessage?.(message);
  }

  private settle(id: RequestId | undefined): void {
    this.unanswered.delete(id);
    if (this.unanswered.size === 0) this.onAllAnswered?.();
  }

  private refuse(error: unknown, id: RequestId | undefined): void {
    const rejection = error instanceof Rejection ? error : invalid('The message is not valid JSON-RPC for MCP.');
    this.send(rejection.toResponse(id)).catch((failure: Error) => this.onerror?.(failure));
  }
}

function endsOf(line: Buffer): Buffer {
  return Buffer.concat([line.subarray(0, END_BYTES), line.subarray(-END_BYTES)]);
}

/** Clients write the id before `params` or last of all. Without it, the caller would wait for its timeout. */
function idAtEitherEnd(line: Buffer): RequestId | undefined {
  const ends = endsOf(line).toString();
  const id = /"id"\s*:\s*(\d+|"[\w.:-]*")/;
  const found =
    new RegExp(`^\\s*\\{[^{]*?${id.source}`).exec(ends) ?? new RegExp(`${id.source}[^{}]*\\}\\s*$`).exec(ends);
  return found?.[1]?.startsWith('"') ? found[1].slice(1, -1) : found ? Number(found[1]) : undefined;
}
