import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/server';
import type { Caller } from '../../../core/common/caller.js';
import { ActionError } from '../../../core/common/errors.js';
import type { Cluster } from '../../../core/ports/cluster.js';
import type { Log } from '../../../core/ports/log.js';
import { Rejection, TRANSPORT_ERROR } from '../wire.js';
import { seal, type SealedAnswer, unseal } from './sealed-answer.js';
import type { Session } from './sessions.js';
import type { Multiplexer } from './multiplexer.js';

type RelayedMessage = { callerId: string } & ({ answer: SealedAnswer } | { sessionId: string; cancel: RequestId });

/** Before 2026-07-28, a cancel or an answer is a POST of its own. This finds its call, here or on another replica. */
export class CallRouter {
  constructor(
    private readonly multiplexer: () => Multiplexer | undefined,
    private readonly cluster: Cluster,
    log: Log,
  ) {
    cluster.onBroadcast((relayed) => {
      try {
        this.receive(JSON.parse(relayed) as RelayedMessage);
      } catch {
        log.write('warn', 'a message from another replica could not be read');
      }
    });
  }

  /** Any other message is left alone. */
  async route(message: JSONRPCMessage, { id: callerId, token }: Caller, session: Session | undefined): Promise<void> {
    if (!('method' in message)) {
      if (this.multiplexer()?.answer(callerId, message, token)) return;
      return this.relay({ callerId, answer: seal(message) }, 'The answer was not delivered: send it again shortly.');
    }
    const cancel = message.method === 'notifications/cancelled' ? message.params?.requestId : undefined;
    if (!session || (typeof cancel !== 'string' && typeof cancel !== 'number')) return;
    if (this.multiplexer()?.cancel(callerId, session.id, cancel)) return;
    const advice = "The cancel was not delivered: close the call's stream to stop it.";
    return this.relay({ callerId, sessionId: session.id, cancel }, advice);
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
    const questionId = multiplexer?.questionAt(relayed.answer.address);
    if (questionId !== undefined) multiplexer?.answer(relayed.callerId, unseal(relayed.answer, questionId));
  }
}
