import { randomUUID } from 'node:crypto';
import type { Caller } from '../../../core/common/caller.js';
import type { Clock } from '../../../core/ports/clock.js';
import { Rejection, TRANSPORT_ERROR } from '../wire.js';
import type { EventStream } from './event-stream.js';

/** An MCP session of the revisions before 2026-07-28. */
export interface Session {
  readonly id: string;
  readonly showsForms: boolean;
  /** Whether a call goes on when its stream drops. */
  readonly outlivesStreams: boolean;
  /** The standalone GET stream. */
  stream?: EventStream;
  /** A held session is in use, and does not expire. */
  hold(): void;
  release(): void;
}

export interface Sessions {
  open(caller: Caller, showsForms: boolean): Session;
  find(caller: Caller, id: string | undefined): Session | undefined;
}

const FORMS_MARK = '.forms';

/** Stateless mode. The id says all that there is to know, so it is stored nowhere and any replica can read it. */
export class SelfDescribingSessions implements Sessions {
  open(_caller: Caller, showsForms: boolean): Session {
    return described(randomUUID() + (showsForms ? FORMS_MARK : ''));
  }

  find(_caller: Caller, id: string | undefined): Session | undefined {
    return id === undefined ? undefined : described(id);
  }
}

function described(id: string): Session {
  return { id, showsForms: id.endsWith(FORMS_MARK), outlivesStreams: false, hold() {}, release() {} };
}

/** One caller's share of the sessions, so that a client that keeps reconnecting cannot lock the others out. */
const CALLER_SHARE = 0.2;

/** With `--stateless=false`. Each session belongs to the caller that opened it. */
export class StoredSessions implements Sessions {
  private readonly byCaller = new Map<string, Map<string, StoredSession>>();
  private count = 0;

  constructor(
    private readonly limits: { readonly sessionTimeout: number; readonly maxSessions: number },
    private readonly clock: Clock,
  ) {}

  open(caller: Caller, showsForms: boolean): Session {
    const own = [...(this.byCaller.get(caller.id)?.values() ?? [])];
    if (own.length >= this.limits.maxSessions * CALLER_SHARE) own.find((session) => session.isIdle)?.end();
    if (this.count >= this.limits.maxSessions) {
      throw new Rejection(
        503,
        TRANSPORT_ERROR,
        `The server holds its limit of ${this.limits.maxSessions} MCP sessions (--max-sessions). Try again later.`,
      );
    }
    const session: StoredSession = new StoredSession(
      showsForms,
      (expire) => this.clock.after(this.limits.sessionTimeout, expire),
      () => this.forget(caller.id, session),
    );
    this.byCaller.set(
      caller.id,
      (this.byCaller.get(caller.id) ?? new Map<string, StoredSession>()).set(session.id, session),
    );
    this.count++;
    return session;
  }

  find(caller: Caller, id: string | undefined): StoredSession {
    if (id === undefined)
      throw new Rejection(400, TRANSPORT_ERROR, 'The Mcp-Session-Id header is required. Send initialize first.');
    const session = this.byCaller.get(caller.id)?.get(id);
    if (!session)
      throw new Rejection(404, TRANSPORT_ERROR, 'Session not found: it has expired or ended. Send initialize again.');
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
    if (own?.delete(session.id)) this.count--;
    if (own?.size === 0) this.byCaller.delete(callerId);
  }
}

class StoredSession implements Session {
  readonly id = randomUUID();
  readonly outlivesStreams = true;
  stream?: EventStream;
  private holds = 0;
  private ended = false;
  private stopExpiry: () => void;

  constructor(
    readonly showsForms: boolean,
    private readonly startExpiry: (expire: () => void) => () => void,
    private readonly onEnd: () => void,
  ) {
    this.stopExpiry = startExpiry(() => this.end());
  }

  get isIdle(): boolean {
    return this.holds === 0;
  }

  hold(): void {
    this.holds++;
    this.stopExpiry();
  }

  release(): void {
    if (--this.holds === 0 && !this.ended) this.stopExpiry = this.startExpiry(() => this.end());
  }

  end(): void {
    this.ended = true;
    this.stopExpiry();
    this.stream?.end();
    this.onEnd();
  }
}
