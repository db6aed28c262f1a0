import { randomUUID } from 'node:crypto';
import type { Notification } from '@modelcontextprotocol/server';
import type { Caller } from '../../../core/common/caller.js';
import type { Clock } from '../../../core/ports/clock.js';
import type { Channel } from '../peer.js';
import { Rejection, TRANSPORT_ERROR } from '../wire.js';
import type { EventStream } from './event-stream.js';

/** What `initialize` settled. */
export interface Handshake {
  readonly revision?: string;
  readonly showsForms: boolean;
  readonly showsViews: boolean;
}

/** An MCP session of the revisions before 2026-07-28. */
export interface Session extends Handshake {
  readonly id: string;
  /** Whether a call goes on when its stream drops. */
  readonly outlivesStreams: boolean;
  /** The standalone GET stream. */
  stream?: EventStream;
  /** That stream as a way to the client, where the session is stored. */
  readonly channel?: Channel;
  /** A held session is in use, and does not expire. */
  hold(): void;
  release(): void;
}

export interface Sessions {
  open(caller: Caller, handshake: Handshake): Session;
  find(caller: Caller, id: string | undefined): Session | undefined;
}

const VIEWS_MARK = '.views';
const FORMS_MARK = '.forms';

/** Stateless mode. The id says all that there is to know, so it is stored nowhere and any replica can read it. */
export class SelfDescribingSessions implements Sessions {
  open(_caller: Caller, { revision, showsForms, showsViews }: Handshake): Session {
    return described(`${randomUUID()}.${revision}${showsViews ? VIEWS_MARK : ''}${showsForms ? FORMS_MARK : ''}`);
  }

  find(_caller: Caller, id: string | undefined): Session | undefined {
    return id === undefined ? undefined : described(id);
  }
}

function described(id: string): Session {
  const revision = /\.(\d{4}-\d\d-\d\d)/.exec(id)?.[1];
  return {
    id,
    revision,
    showsForms: id.endsWith(FORMS_MARK),
    showsViews: id.includes(VIEWS_MARK),
    outlivesStreams: false,
    hold() {},
    release() {},
  };
}

/** One caller's share of the sessions, so that a client that keeps reconnecting cannot lock the others out. */
const CALLER_SHARE = 0.2;

/** With `--stateless=false`. Each session belongs to the caller that opened it. */
export class StoredSessions implements Sessions {
  private readonly byCaller = new Map<string, Map<string, StoredSession>>();
  /** Each is in the order of last use. Unused sessions have had no request since their `initialize`. */
  private readonly unused = new Set<StoredSession>();
  private readonly used = new Set<StoredSession>();

  constructor(
    private readonly limits: { readonly sessionTimeout: number; readonly maxSessions: number },
    private readonly clock: Clock,
  ) {}

  open(caller: Caller, { revision, showsForms, showsViews }: Handshake): Session {
    const own = this.byCaller.get(caller.id);
    if (own && own.size >= this.limits.maxSessions * CALLER_SHARE) firstIdle(own.values())?.end();
    // A caller can pose as many, so a share is not enough. A client whose session has ended starts another.
    if (this.isFull) (firstIdle(this.unused) ?? firstIdle(this.used))?.end();
    if (this.isFull) {
      throw new Rejection(
        503,
        TRANSPORT_ERROR,
        `The server holds its limit of ${this.limits.maxSessions} MCP sessions (--max-sessions). Try again later.`,
      );
    }
    const session: StoredSession = new StoredSession(
      revision,
      showsForms,
      showsViews,
      (expire) => this.clock.after(this.limits.sessionTimeout, expire),
      () => this.forget(caller.id, session),
    );
    this.byCaller.set(
      caller.id,
      (this.byCaller.get(caller.id) ?? new Map<string, StoredSession>()).set(session.id, session),
    );
    this.unused.add(session);
    return session;
  }

  find(caller: Caller, id: string | undefined): StoredSession {
    if (id === undefined)
      throw new Rejection(400, TRANSPORT_ERROR, 'The Mcp-Session-Id header is required. Send initialize first.');
    const session = this.byCaller.get(caller.id)?.get(id);
    if (!session)
      throw new Rejection(404, TRANSPORT_ERROR, 'Session not found: it has expired or ended. Send initialize again.');
    this.unlist(session);
    this.used.add(session);
    // Its idle time starts again.
    session.hold();
    session.release();
    return session;
  }

  endAll(): void {
    for (const sessions of this.byCaller.values()) for (const session of sessions.values()) session.end();
  }

  private forget(callerId: string, session: StoredSession): void {
    const own = this.byCaller.get(callerId);
    own?.delete(session.id);
    if (own?.size === 0) this.byCaller.delete(callerId);
    this.unlist(session);
  }

  private unlist(session: StoredSession): void {
    this.unused.delete(session);
    this.used.delete(session);
  }

  private get isFull(): boolean {
    return this.unused.size + this.used.size >= this.limits.maxSessions;
  }
}

function firstIdle(sessions: Iterable<StoredSession>): StoredSession | undefined {
  for (const session of sessions) if (session.isIdle) return session;
  return undefined;
}

class StoredSession implements Session, Channel {
  readonly id = randomUUID();
  readonly outlivesStreams = true;
  stream?: EventStream;
  private holds = 0;
  private readonly ending = new AbortController();
  private stopExpiry: () => void;

  constructor(
    readonly revision: string | undefined,
    readonly showsForms: boolean,
    readonly showsViews: boolean,
    private readonly startExpiry: (expire: () => void) => () => void,
    private readonly onEnd: () => void,
  ) {
    this.stopExpiry = startExpiry(() => this.end());
  }

  get isIdle(): boolean {
    return this.holds === 0;
  }

  get channel(): Channel {
    return this;
  }

  get closed(): AbortSignal {
    return this.ending.signal;
  }

  get isOpen(): boolean {
    return this.stream?.isOpen ?? false;
  }

  notify(notification: Notification): Promise<void> {
    const isSent = this.stream?.send({ jsonrpc: '2.0', ...notification });
    return isSent ? Promise.resolve() : Promise.reject(new Error("The session's stream is closed, or too far behind."));
  }

  hold(): void {
    this.holds++;
    this.stopExpiry();
  }

  release(): void {
    if (--this.holds === 0 && !this.closed.aborted) this.stopExpiry = this.startExpiry(() => this.end());
  }

  end(): void {
    this.ending.abort();
    this.stopExpiry();
    this.stream?.end();
    this.onEnd();
  }
}
