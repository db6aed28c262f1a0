import type { JSONRPCMessage, JSONRPCResponse, RequestId } from '@modelcontextprotocol/server';
import type { Caller } from '../../../core/common/caller.js';
import { ActionError } from '../../../core/common/errors.js';
import type { Cluster } from '../../../core/ports/cluster.js';
import type { Log } from '../../../core/ports/log.js';
import { addressOf, seal, unseal } from '../sealed.js';
import { cancelledBy, Rejection, TRANSPORT_ERROR } from '../wire.js';
import type { RelayLimits } from './relay-limits.js';
import type { Session } from './sessions.js';
import type { Multiplexer } from './multiplexer.js';

type RelayedMessage = { callerId: string } & (
  { address: string; answer: string } | { sessionId: string; cancel: RequestId }
);

/** Before 2026-07-28, a cancel or an answer is a POST of its own. This finds its call, here or on another replica. */
export class CallRouter {
  constructor(
    private readonly multiplexer: () => Multiplexer | undefined,
    private readonly cluster: Cluster,
    private readonly limits: RelayLimits,
    log: Log,
  ) {
    cluster.onBroadcast((relayed) => {
      try {
        this.receive(JSON.parse(relayed) as RelayedMessage);
      } catch {
        log.write('warn', 'a message from another replica could not be read, or found no room');
      }
    });
  }

  /** Any other message is left alone. */
  async route(message: JSONRPCMessage, { id: callerId, token }: Caller, session: Session | undefined): Promise<void> {
    if (!('method' in message)) {
      if (this.multiplexer()?.answer(callerId, message, token)) return;
      const advice = 'The answer was not delivered: send it again shortly.';
      this.limits.admit(callerId, message, advice);
      // The id of every question is text.
      if (typeof message.id !== 'string') return;
      return this.relay({ callerId, address: addressOf(message.id), answer: seal(message, message.id) }, advice);
    }
    const cancel = cancelledBy(message);
    if (!session || cancel === undefined) return;
    if (this.multiplexer()?.cancel(callerId, session.id, cancel)) return;
    const advice = "The cancel was not delivered: close the call's stream to stop it.";
    const relayed = { callerId, sessionId: session.id, cancel };
    this.limits.admit(callerId, relayed, advice);
    return this.relay(relayed, advice);
  }

  private async relay(relayed: RelayedMessage, adviceOnFailure: string): Promise<void> {
    try {
      await this.cluster.broadcast(JSON.stringify(relayed));
    } catch (error) {
      if (!(error instanceof ActionError)) throw error;
      const message = `${this.cluster.obstacle ?? error.message} ${adviceOnFailure}`;
      throw new Rejection(503, TRANSPORT_ERROR, message, { headers: { 'Retry-After': '1' } });
    }
  }

  private receive(relayed: RelayedMessage): void {
    const multiplexer = this.multiplexer();
    if ('cancel' in relayed) return void multiplexer?.cancel(relayed.callerId, relayed.sessionId, relayed.cancel);
    const questionId = multiplexer?.questionAt(relayed.address);
    if (questionId !== undefined)
      multiplexer?.answer(relayed.callerId, unseal<JSONRPCResponse>(relayed.answer, questionId));
  }
}
