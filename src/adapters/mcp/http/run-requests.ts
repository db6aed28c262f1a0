import type { JSONRPCRequest } from '@modelcontextprotocol/server';
import { nextTurn } from '../load/turns.js';
import { Rejection, TRANSPORT_ERROR } from '../wire.js';
import type { Exchange } from './exchange.js';
import type { Multiplexer } from './multiplexer.js';
import type { PostReply } from './post-reply.js';
import { whenClosed } from './when-closed.js';

const PUSHED_OUT = new Rejection(
  503,
  TRANSPORT_ERROR,
  'The server is overloaded, and stopped this call to make room (--max-in-flight-bytes). A write may have taken effect: check before trying again.',
);

/** The members of a batch start in turns, each only if the results so far have left room. */
export async function runRequests(
  requests: JSONRPCRequest[],
  multiplexer: Multiplexer,
  reply: PostReply,
  exchange: Exchange,
): Promise<void> {
  const { hold, response } = exchange;
  const ids = requests.map(({ id }) => multiplexer.open(id, reply));
  exchange.stop = () => ids.forEach((id) => multiplexer.abort(id, PUSHED_OUT));
  // In 2026-07-28 that is the cancel. In stateless mode nobody could get the result.
  if (!reply.session?.outlivesStreams) whenClosed(response, () => ids.forEach((id) => multiplexer.abort(id)));
  for (const [index, id] of ids.entries()) {
    if (index > 0) await nextTurn();
    try {
      if (index > 0) hold.resize(hold.bytes);
    } catch (error) {
      multiplexer.abort(id, error as Rejection);
    }
    multiplexer.run(id, requests[index]!);
  }
}
