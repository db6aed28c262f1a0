import type { ServerResponse } from 'node:http';
import type { Budget, Reservation } from '../load/budget.js';
import { whenClosed } from './when-closed.js';

/** Time for a client that is pushed out to read why. */
const LAST_WORD_MS = 1000;

const exchanges = new WeakMap<ServerResponse, Exchange>();

/** One request and its response, with their part of the budget. That is held until both they and their calls are over. */
export class Exchange {
  /** Ends what is under way for the request, when it is pushed out. */
  stop?: () => void;
  private users = 1;

  /** The same one for a host's middleware and for the endpoint. */
  static of(response: ServerResponse, budget: Budget): Exchange {
    const exchange = exchanges.get(response) ?? new Exchange(response, budget.hold());
    exchanges.set(response, exchange);
    return exchange;
  }

  private constructor(
    readonly response: ServerResponse,
    readonly hold: Reservation,
  ) {
    hold.onEvict = this.evict.bind(this);
    whenClosed(response, () => this.leave());
  }

  /** For calls, which may outlive the response. Each `enter` needs its `leave`. */
  enter(): void {
    this.users++;
  }

  leave(): void {
    if (--this.users === 0) this.hold.release();
  }

  private evict(): void {
    const { response } = this;
    const disconnect = (): void => void response.req.socket.destroy();
    if (response.writableEnded || !this.stop) return disconnect();
    this.stop();
    // One that is still sending stays connected, or it would miss the refusal. What it sends is dropped.
    setTimeout(() => response.writableEnded && !response.writableFinished && disconnect(), LAST_WORD_MS).unref();
  }
}
