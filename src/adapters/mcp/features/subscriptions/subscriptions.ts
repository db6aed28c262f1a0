import {
  type Notification,
  ProtocolError,
  ProtocolErrorCode,
  type Result,
  type ServerContext,
  SUBSCRIPTION_ID_META_KEY,
} from '@modelcontextprotocol/server';
import pLimit from 'p-limit';
import { ActionError, LimitReached, messageOf } from '../../../../core/common/errors.js';
import { quote } from '../../../../core/common/text.js';
import type { Clock } from '../../../../core/ports/clock.js';
import type { Channel, Peer } from '../../peer.js';
import { answering } from '../reads.js';
import { visibleTo } from '../resources/resources.feature.js';
import type { Resources } from '../resources/resources.js';
import type { Subscriber, Watch, WatchEnd } from './watch.js';
import { Watches } from './watches.js';

const UPDATED = 'notifications/resources/updated';

/** Programs written for jmrplens/gitlab-mcp-server look for it under this key. */
const WATCH_END = 'io.github.jmrplens/watch-end';

/** In an acknowledgement: the URIs that it leaves out, each with the reason. */
const DECLINED = 'nestjs-gitlab-mcp/declined';

/** Of one listen. Starting a hundred reads in one go would hold up other callers. */
const OPENED_AT_ONCE = 20;

const SHUTDOWN: WatchEnd = { reason: 'shutdown', detail: 'The server is shutting down. Subscribe again.' };

/** By URI. `opened` settles with the first read. */
type ChannelWatches = Map<string, { readonly watch: Watch; readonly opened: Promise<void> }>;

/** The requests of both eras, as watches. */
export class Subscriptions {
  private readonly watches: Watches;
  private readonly byChannel = new WeakMap<Channel, ChannelWatches>();

  constructor(
    private readonly resources: Resources,
    clock: Clock,
    private readonly closing: AbortSignal,
  ) {
    this.watches = new Watches(clock, closing);
  }

  /** Before 2026-07-28. The watch lasts as long as the channel, and asking again renews it. */
  async subscribe(uri: string, channel: Channel, peer: Peer, context: ServerContext): Promise<void> {
    const { signal } = context.mcpReq;
    signal.throwIfAborted();
    channel.closed.throwIfAborted();
    const held = this.watchesOn(channel);
    const subscriber: Subscriber = {
      caller: peer.caller,
      request: peer.request,
      isListening: () => channel.isOpen,
      tell: () => channel.notify({ method: UPDATED, params: { uri } }),
    };
    const existing = held.get(uri);
    existing?.watch.renew(subscriber);
    if (existing) return existing.opened;

    const [watch] = this.watches.add([uri], subscriber) as [Watch];
    const opened = this.open(watch, peer, context).then(() => void watch.follow());
    held.set(uri, { watch, opened });
    watch.signal.addEventListener('abort', () => held.delete(uri));
    const stop = (): void => watch.stop();
    signal.addEventListener('abort', stop);
    await opened.finally(() => signal.removeEventListener('abort', stop));
  }

  unsubscribe(uri: string, channel: Channel): void {
    this.byChannel.get(channel)?.get(uri)?.watch.stop();
  }

  /** From 2026-07-28. It is answered once nothing is left to watch. */
  async listen(uris: readonly string[], peer: Peer, context: ServerContext): Promise<Result> {
    const { id, signal, notify } = context.mcpReq;
    signal.throwIfAborted();
    const _meta = { [SUBSCRIPTION_ID_META_KEY]: peer.clientRequestId ?? id };
    const send: (notification: Notification) => Promise<void> = peer.notify ?? notify;
    const watches = this.watches.add([...new Set(uris)], {
      caller: peer.caller,
      request: peer.request,
      isListening: () => true,
      tell: (uri) => send({ method: UPDATED, params: { uri, _meta } }),
    });
    const stop = (): void => watches.forEach((watch) => watch.stop());
    signal.addEventListener('abort', stop);
    try {
      const declined = await this.openAll(watches, peer, context);
      signal.throwIfAborted();
      const accepted = watches.filter(({ uri }) => !declined.has(uri));
      await send({
        method: 'notifications/subscriptions/acknowledged',
        params: {
          notifications: accepted.length > 0 ? { resourceSubscriptions: accepted.map(({ uri }) => uri) } : {},
          _meta: { ..._meta, ...(declined.size > 0 && { [DECLINED]: Object.fromEntries(declined) }) },
        },
      });
      let last: WatchEnd | undefined;
      await Promise.all(accepted.map(async (watch) => (last = await watch.follow())));
      return { _meta: { ..._meta, [WATCH_END]: this.closing.aborted ? SHUTDOWN : last } };
    } finally {
      stop();
    }
  }

  /** Gives the URIs that cannot be watched, with the reasons. Throws if that is all of them, or if GitLab failed. */
  private async openAll(watches: Watch[], peer: Peer, context: ServerContext): Promise<Map<string, string>> {
    const failures = new Map<string, unknown>();
    const open = (watch: Watch): Promise<void> =>
      this.open(watch, peer, context).catch((error: unknown) => {
        if (!(error instanceof ProtocolError) || error.code === Number(ProtocolErrorCode.InternalError)) throw error;
        failures.set(watch.uri, error);
      });
    const limit = pLimit(OPENED_AT_ONCE);
    await Promise.all(watches.map((watch) => limit(open, watch)));
    if (failures.size > 0 && failures.size === watches.length) throw failures.get(watches[0]!.uri);
    return new Map([...failures].map(([uri, error]) => [uri, messageOf(error)]));
  }

  private async open(watch: Watch, peer: Peer, context: ServerContext): Promise<void> {
    try {
      await answering(context, peer, async (origin) => {
        const target = await this.resources.match(watch.uri, visibleTo(peer, context));
        if (!target.resource.subscribable) {
          const advice = 'gitlab://tools lists the forms that can.';
          throw new ActionError('input', `${quote(watch.uri)} can be read, but not subscribed to. ${advice}`);
        }
        await watch.open(target, origin).catch((error: unknown) => {
          // It may pass, so it is no reason to leave this URI out.
          throw error instanceof LimitReached ? new ActionError('failed', error.message) : error;
        });
      });
    } catch (error) {
      const wasStopped = watch.signal.aborted;
      watch.stop();
      this.watches.checkOpen();
      if (!wasStopped) throw error;
      throw new ProtocolError(ProtocolErrorCode.InvalidRequest, 'The subscription was ended before it had begun.');
    }
  }

  private watchesOn(channel: Channel): ChannelWatches {
    const known = this.byChannel.get(channel);
    if (known) return known;
    const held: ChannelWatches = new Map();
    this.byChannel.set(channel, held);
    channel.closed.addEventListener('abort', () => held.forEach(({ watch }) => watch.stop()));
    return held;
  }
}
