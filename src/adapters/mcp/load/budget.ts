import { getHeapStatistics } from 'node:v8';
import { Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import { Clock } from '../../../core/ports/clock.js';
import { Rejection, TRANSPORT_ERROR } from '../wire.js';

const MAX_DEFAULT_BYTES = 2 ** 30;

/** The weight up to which a request is ordinary: some 100 KB of text. */
const ORDINARY_BYTES = 512 * 1024;

/** How long a client may take to send its request or read its reply, once others need the room. */
const PATIENCE_MS = 10_000;

const NO_ROOM = {
  server: { status: 503, who: 'The server has', advice: 'Try again shortly.' },
  caller: { status: 429, who: 'This credential has', advice: 'Retry when one of its calls has ended.' },
};

/**
 * The memory that requests may take together, from their first byte until their reply has been read. Any text counts
 * as a token, so a share for each caller is not enough: large requests are also kept apart from ordinary ones.
 */
@Injectable()
export class Budget {
  private readonly large: Pool;
  private readonly ordinary: Pool;
  /** Takes the ordinary requests that find no room, and pushes its oldest out for them. So a quick call always runs. */
  private readonly overflow: Pool;

  constructor(
    @Inject(CONFIG) { maxInFlightBytes }: Config,
    private readonly clock: Clock,
  ) {
    const total = maxInFlightBytes ?? Math.min(MAX_DEFAULT_BYTES, getHeapStatistics().heap_size_limit / 2);
    this.large = new Pool(total / 2);
    this.ordinary = new Pool((total * 3) / 8);
    this.overflow = new Pool(total / 8);
  }

  /** An empty hold. */
  hold(): Reservation {
    return new Reservation(this);
  }

  /** The pool that has room for `hold` at this size. Throws a `Rejection` if none has. */
  poolFor(hold: Reservation, bytes: number): Pool {
    const pool = bytes > ORDINARY_BYTES ? this.large : (hold.pool ?? this.ordinary);
    if (!pool.isWithinShare(hold, bytes)) throw noRoom('caller');
    if (pool !== this.overflow && pool.makeRoom(hold, bytes, pool.awaitingClient, this.now() - PATIENCE_MS))
      return pool;
    const mayOverflow = pool !== this.large && hold.onEvict !== undefined;
    if (mayOverflow && this.overflow.makeRoom(hold, bytes, this.overflow.holds, Infinity)) return this.overflow;
    throw noRoom('server');
  }

  now(): number {
    return this.clock.now();
  }
}

/** One request's part of the budget. */
export class Reservation {
  bytes = 0;
  pool?: Pool;
  /** The caller's id, where there are several callers and this one is known. */
  owner?: string;
  /** When it began to wait for its client. */
  since = 0;
  /** Drops the request, to make room for another. Without it, the hold is never pushed out. */
  onEvict?: () => void;
  private isReleased = false;
  private isAwaitingClient = false;

  constructor(private readonly budget: Budget) {}

  /** Throws a `Rejection` if there is no room. */
  resize(bytes: number): void {
    if (this.isReleased) throw noRoom('server');
    this.move(this.budget.poolFor(this, bytes), bytes, this.owner);
  }

  /** For what cannot be refused, such as the result of work that is done. Below 0, it gives room back. */
  adjust(bytes: number): void {
    if (this.pool) this.move(this.pool, this.bytes + bytes, this.owner);
  }

  assignTo(owner: string): void {
    this.move(this.pool, this.bytes, owner);
  }

  /** Whether the rest is up to the client, who is still sending or has yet to read. */
  awaitClient(isAwaiting: boolean): void {
    this.isAwaitingClient = isAwaiting;
    this.since = this.budget.now();
    this.pool?.awaitingClient.delete(this);
    if (isAwaiting) this.pool?.awaitingClient.add(this);
  }

  release(): void {
    this.isReleased = true;
    this.move(undefined, 0, this.owner);
  }

  private move(pool: Pool | undefined, bytes: number, owner: string | undefined): void {
    this.pool?.count(this.owner, -this.bytes);
    if (pool !== this.pool) {
      this.pool?.holds.delete(this);
      this.pool?.awaitingClient.delete(this);
      pool?.holds.add(this);
      if (this.isAwaitingClient) pool?.awaitingClient.add(this);
    }
    this.pool = pool;
    this.bytes = bytes;
    this.owner = owner;
    pool?.count(owner, bytes);
  }
}

/** A request that is alone in its pool always fits, so the budget never undercuts the limit on one message. */
class Pool {
  /** Both are oldest first. */
  readonly holds = new Set<Reservation>();
  readonly awaitingClient = new Set<Reservation>();
  private used = 0;
  private readonly byOwner = new Map<string, number>();

  constructor(private readonly size: number) {}

  count(owner: string | undefined, bytes: number): void {
    this.used += bytes;
    if (owner === undefined) return;
    const theirs = (this.byOwner.get(owner) ?? 0) + bytes;
    if (theirs > 0) this.byOwner.set(owner, theirs);
    else this.byOwner.delete(owner);
  }

  /** One caller gets half. */
  isWithinShare(hold: Reservation, bytes: number): boolean {
    return hold.owner === undefined || this.fits(hold, bytes, this.byOwner.get(hold.owner) ?? 0, this.size / 2);
  }

  /** Pushes out as many of `candidates` as it takes, of those that have waited since `deadline` or longer. */
  makeRoom(hold: Reservation, bytes: number, candidates: Set<Reservation>, deadline: number): boolean {
    for (const other of candidates) {
      if (this.fits(hold, bytes) || other.since > deadline) break;
      if (other === hold) continue;
      other.release();
      other.onEvict?.();
    }
    return this.fits(hold, bytes);
  }

  private fits(hold: Reservation, bytes: number, used = this.used, limit = this.size): boolean {
    const others = used - (hold.pool === this ? hold.bytes : 0);
    return others === 0 || others + bytes <= limit;
  }
}

export function noRoom(party: keyof typeof NO_ROOM): Rejection {
  const { status, who, advice } = NO_ROOM[party];
  const message = `${who} too much data in flight (--max-in-flight-bytes). Nothing was done. ${advice}`;
  return new Rejection(status, TRANSPORT_ERROR, message, { headers: { 'Retry-After': '1' } });
}
