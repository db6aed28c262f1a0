// The way to a distant GitLab: a delay for each request, a limited bandwidth, and the compression of its nginx.
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import type { LoggedRequest, Reply } from '../../src/stand-in/index.js';

export const LINK = { latencyMs: 80, megabits: 50 };

/** As the Linux package sets up nginx, for JSON and plain text. */
const GZIP = { level: 2, minBytes: 250 };

export interface Exchange {
  readonly request: string;
  readonly start: number;
  readonly end: number;
}

/** One direction. All connections share it, first come first served. */
class Line {
  private freeAt = 0;

  /** When the last byte is through. */
  carry(bytes: number, from: number): number {
    return (this.freeAt = Math.max(this.freeAt, from) + (bytes * 8) / (LINK.megabits * 1000));
  }
}

export class Link {
  readonly exchanges: Exchange[] = [];
  private readonly up = new Line();
  private readonly down = new Line();

  /** The stand-in's own work, if it is quick, is part of the delay. */
  async pass(request: LoggedRequest, answer: () => Promise<Reply>): Promise<Reply> {
    const start = performance.now();
    const arrived = this.up.carry(request.url.length + Number(request.headers['content-length'] ?? 0), start);
    const reply = encoded(await answer(), request);
    const size = Buffer.isBuffer(reply.bytes) ? reply.bytes.length : 0;
    await sleep(arrived + LINK.latencyMs - performance.now());
    const left = this.down.carry(size, performance.now()) - performance.now();
    if (left >= 1) await sleep(left);
    this.exchanges.push({ request: `${request.method} ${request.url}`, start, end: performance.now() });
    return reply;
  }
}

function encoded({ json, text, ...reply }: Reply, { headers: asked }: LoggedRequest): Reply {
  if (json === undefined && text === undefined) return reply;
  const plain = Buffer.from(text ?? JSON.stringify(json));
  const headers = { 'content-type': text === undefined ? 'application/json' : 'text/plain', ...reply.headers };
  if (plain.length < GZIP.minBytes || !/\bgzip\b/.test(asked['accept-encoding'] ?? ''))
    return { ...reply, headers, bytes: plain };
  return { ...reply, headers: { ...headers, 'content-encoding': 'gzip' }, bytes: gzipSync(plain, GZIP) };
}

/** The most requests of which each began after the one before had ended. */
export function roundTrips(byEnd: readonly Exchange[]): number {
  let [count, freeAt] = [0, -Infinity];
  for (const { start, end } of byEnd) if (start >= freeAt) [count, freeAt] = [count + 1, end];
  return count;
}
