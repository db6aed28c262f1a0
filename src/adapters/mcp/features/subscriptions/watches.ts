import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { Clock } from '../../../../core/ports/clock.js';
import { type CallerWatches, type Subscriber, Watch } from './watch.js';

/** The codes are those of jmrplens/gitlab-mcp-server. */
const FOR_A_CALLER = { limit: 100, code: -42900 };
const FOR_THE_PROCESS = { limit: 2000, code: -50300 };

/** All the watches of this process, within their limits. */
export class Watches {
  private readonly byCaller = new Map<string, CallerWatches>();
  private count = 0;

  constructor(
    private readonly clock: Clock,
    private readonly closing: AbortSignal,
  ) {
    closing.addEventListener('abort', () => {
      for (const { watches } of this.byCaller.values()) for (const watch of watches) watch.stop();
    });
  }

  /** One for each URI, or none. Each counts until it is stopped. */
  add(uris: readonly string[], subscriber: Subscriber): Watch[] {
    const { id } = subscriber.caller;
    const own = this.byCaller.get(id) ?? { watches: new Set(), pausedUntil: 0 };
    this.checkRoom(uris.length, own.watches.size);
    return uris.map((uri) => {
      const watch = new Watch(uri, subscriber, own, this.clock);
      this.byCaller.set(id, own);
      own.watches.add(watch);
      this.count++;
      watch.signal.addEventListener('abort', () => {
        this.count--;
        own.watches.delete(watch);
        if (own.watches.size === 0) this.byCaller.delete(id);
      });
      return watch;
    });
  }

  /** Throws once the server is shutting down. */
  checkOpen(): void {
    if (!this.closing.aborted) return;
    throw new ProtocolError(ProtocolErrorCode.InternalError, 'The server is shutting down. Subscribe again.');
  }

  private checkRoom(wanted: number, held: number): void {
    this.checkOpen();
    if (held + wanted > FOR_A_CALLER.limit) {
      const facts = `each credential may watch ${FOR_A_CALLER.limit} resources, and this one watches ${held} and asks for ${wanted} more`;
      throw new ProtocolError(FOR_A_CALLER.code, `Too many subscriptions: ${facts}. End some first.`);
    }
    if (this.count + wanted > FOR_THE_PROCESS.limit) {
      const message = `The server has no room for more: it watches at most ${FOR_THE_PROCESS.limit} resources. Try again later.`;
      throw new ProtocolError(FOR_THE_PROCESS.code, message);
    }
  }
}
