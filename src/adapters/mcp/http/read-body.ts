// Reads a POST's body within the limit on its size and the budget of bytes in flight.
import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { isJsonContentType } from '@modelcontextprotocol/server';
import { noRoom } from '../load/budget.js';
import { GatheredBytes } from '../load/gathered-bytes.js';
import { nextTurn } from '../load/turns.js';
import { BYTE_WEIGHT } from '../load/weight.js';
import { parseMessage, Rejection, tooLarge, TRANSPORT_ERROR } from '../wire.js';
import type { Exchange } from './exchange.js';
import { header } from './read-post.js';

/** A body up to this size is always read. It may be a cancel, which a caller with no room left needs most of all. */
const SMALL_BYTES = 8 * 1024;

/** A body can come a byte at a time, with an event for each. */
const PIECES_A_TURN = 1024;

const readEarly = new WeakMap<IncomingMessage, Promise<unknown>>();

/** Reads a request to its end before a framework's parser can. A fault in it waits for `readBody`, after the guards. */
export async function readAhead(exchange: Exchange, limit: number): Promise<unknown> {
  const { req: request } = exchange.response;
  const reading = readBody(exchange, undefined, limit);
  readEarly.set(request, reading);
  return reading.catch(() => discard(request));
}

export function discard(request: IncomingMessage): Promise<void> {
  return finished(request.resume()).catch(() => undefined);
}

/** `parsed` is the body where a host application's parser has already read it. */
export async function readBody(exchange: Exchange, parsed: unknown, limit: number): Promise<unknown> {
  const { req: request } = exchange.response;
  if (!isJsonContentType(header(request, 'content-type') ?? null))
    throw new Rejection(415, TRANSPORT_ERROR, 'Content-Type must be application/json.');
  checkSize(announcedBy(request), limit);
  return parsed ?? readEarly.get(request) ?? parseMessage(await readBytes(exchange, request, limit));
}

/** `source` is the request, or what the application's hooks have made of it. */
export async function readBytes(exchange: Exchange, source: Readable, limit: number): Promise<Buffer> {
  const { hold, response } = exchange;
  const admit = (length: number): void => {
    checkSize(length, limit);
    if (length > SMALL_BYTES && length * BYTE_WEIGHT > hold.bytes) hold.resize(length * BYTE_WEIGHT);
  };
  hold.awaitClient(true);
  try {
    admit(announcedBy(response.req));
    return source.readableEnded ? Buffer.alloc(0) : await gather(exchange, source, admit);
  } catch (error) {
    hold.release();
    throw error;
  }
}

/** After a refusal the rest is read and dropped: a client that is still sending would miss the refusal. */
function gather(exchange: Exchange, source: Readable, admit: (length: number) => void): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let gathered: GatheredBytes | undefined = new GatheredBytes();
    let pieces = 0;
    const fail = (error: Error): void => {
      gathered = undefined;
      reject(error);
    };
    exchange.stop = () => fail(noRoom('server'));
    source.on('data', (piece: Buffer) => {
      if (++pieces % PIECES_A_TURN === 0) setImmediate(source.pause().resume.bind(source));
      try {
        if (gathered) admit(gathered.length + piece.length);
        gathered?.add(piece);
      } catch (error) {
        fail(error as Error);
      }
    });
    const finish = (): void => {
      if (gathered) resolve(gathered.bytes);
      gathered = undefined;
    };
    source.once('error', fail).once('end', () => {
      exchange.hold.awaitClient(false);
      if (gathered && gathered.length > SMALL_BYTES) void nextTurn().then(finish);
      else finish();
    });
  });
}

function announcedBy(request: IncomingMessage): number {
  return Number(header(request, 'content-length') ?? 0);
}

function checkSize(length: number, limit: number): void {
  if (length > limit) throw tooLarge(limit, '--max-request-body-bytes');
}
