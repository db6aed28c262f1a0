import type { CallOrigin } from '../../../../core/call/request.js';
import { ActionError, GitLabError, hasStatus, LimitReached } from '../../../../core/common/errors.js';
import { type Clock, pause } from '../../../../core/ports/clock.js';
import type { Poller } from '../../../../core/ports/gitlab.js';
import type { Peer } from '../../peer.js';
import type { ResourceMatch } from '../resources/resources.js';
import { backOffMs, intervalMs, LIFETIME_MS, nextBeat, RATE_LIMIT_PAUSE_MS } from './pace.js';
import { type Snapshot, snapshotOf } from './snapshot.js';

export interface Subscriber extends Pick<Peer, 'caller' | 'request'> {
  /** While nothing could carry a notification, nothing is read. */
  isListening(): boolean;
  /** Says that the resource should be read again. It rejects if that could not be sent. */
  tell(uri: string): Promise<void>;
}

/** What one caller's watches have in common. */
export interface CallerWatches {
  readonly watches: Set<Watch>;
  /** GitLab's rate limit holds all of them back until then. */
  pausedUntil: number;
}

/** Why a watch ended by itself. The names are those of jmrplens/gitlab-mcp-server. */
export interface WatchEnd {
  readonly reason: 'resource_gone' | 'credential_revoked' | 'credential_insufficient' | 'lifetime_reached' | 'shutdown';
  readonly detail: string;
}

const EXPIRED: WatchEnd = { reason: 'lifetime_reached', detail: 'A subscription lasts 24 hours. Subscribe again.' };

/** One subscriber's watch on one URI. Every read is a call of its own through the runner. */
export class Watch {
  private readonly controller = new AbortController();
  private readonly poller: Poller;
  private target!: ResourceMatch;
  private known!: Snapshot;
  private changedAt: number;
  private endsAt = 0;

  constructor(
    readonly uri: string,
    private subscriber: Subscriber,
    private readonly siblings: CallerWatches,
    private readonly clock: Clock,
  ) {
    this.poller = { callerId: subscriber.caller.id, signal: this.signal };
    this.changedAt = clock.now();
    this.renew(subscriber);
  }

  /** Aborts once the watch is over. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** The first read, which is the access check. It throws as the runner does. */
  async open(target: ResourceMatch, origin: CallOrigin): Promise<void> {
    this.target = target;
    this.known = await this.read({ ...origin, polling: { poller: this.poller } });
  }

  /** Polls until the watch is over. Gives no reason if it was stopped. */
  async follow(): Promise<WatchEnd | undefined> {
    const end = await this.poll();
    this.stop();
    // The client's next read shows it what became of the resource. Before 2026-07-28 there is no other way to say so.
    if (end) await this.tell();
    return end;
  }

  /** The same caller may come with a newer token, and the guards must see its latest request. */
  renew(subscriber: Subscriber): void {
    this.subscriber = subscriber;
    this.endsAt = this.clock.now() + LIFETIME_MS;
  }

  stop(): void {
    this.controller.abort();
  }

  private async poll(): Promise<WatchEnd | undefined> {
    let failures = 0;
    let wasDenied = false;
    for (;;) {
      await pause(this.clock, failures > 0 ? backOffMs(failures) : this.msToNextBeat(), this.signal);
      if (this.signal.aborted) return undefined;
      if (this.clock.now() >= this.endsAt) return EXPIRED;
      if (this.clock.now() < this.siblings.pausedUntil || !this.subscriber.isListening()) continue;
      try {
        await this.check();
        [failures, wasDenied] = [0, false];
      } catch (error) {
        if (this.signal.aborted) return undefined;
        // One denial is not enough: a gateway answers 404 during a restart.
        const denial = denialIn(error);
        if (denial && wasDenied) return denial;
        [failures, wasDenied] = [failures + 1, denial !== undefined];
        if (hasStatus(error, 429)) this.pauseAll(error);
      }
    }
  }

  /** A change that could not be told is still one at the next poll. */
  private async check(): Promise<void> {
    const { caller, request } = this.subscriber;
    const seen = await this.read({ caller, request, polling: { poller: this.poller, retry: false } });
    if (seen.digest === this.known.digest || this.signal.aborted || !(await this.tell())) return;
    this.known = seen;
    this.changedAt = this.clock.now();
  }

  private async read(origin: Omit<CallOrigin, 'signal'>): Promise<Snapshot> {
    const { resource, variables } = this.target;
    return snapshotOf(await resource.read(variables, { ...origin, signal: this.signal }), resource);
  }

  private tell(): Promise<boolean> {
    return this.subscriber.tell(this.uri).then(
      () => true,
      () => false,
    );
  }

  private msToNextBeat(): number {
    const now = this.clock.now();
    return (
      nextBeat(now, intervalMs(this.known.isBusy, now - this.changedAt), `${this.poller.callerId} ${this.uri}`) - now
    );
  }

  /** The client's own back-off holds one token for a minute at most. Watches can wait longer, and leave the limit to calls. */
  private pauseAll({ fault }: GitLabError): void {
    const until = this.clock.now() + Math.max(RATE_LIMIT_PAUSE_MS, fault.retryAfterMs ?? 0);
    this.siblings.pausedUntil = Math.max(this.siblings.pausedUntil, until);
  }
}

/** Nothing for a failure that may pass. */
function denialIn(error: unknown): WatchEnd | undefined {
  if (!(error instanceof ActionError) || error instanceof LimitReached) return undefined;
  const { kind, message: detail } = error;
  const status = error instanceof GitLabError ? error.fault.status : undefined;
  if (status === 401) return { reason: 'credential_revoked', detail };
  if (status === 403 || kind === 'refused') return { reason: 'credential_insufficient', detail };
  return status === 404 || kind === 'input' ? { reason: 'resource_gone', detail } : undefined;
}
