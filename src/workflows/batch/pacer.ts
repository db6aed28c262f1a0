// Batches take turns on the event loop, so that many together hold up other calls no longer than one.
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Call } from '../../core/action/index.js';

const LONGEST_TURN_MS = 20;

/** One batch begins a turn in each round of the event loop. */
const turns = pLimit(1);

/** Gives a function to await before checking or running an item. Once the batch's turn is over, it waits for the next. */
export function pacer(call: Call): () => Promise<void> {
  let turn = Promise.resolve();
  let endsAt = -Infinity;
  return async () => {
    if (call.clock.now() > endsAt) {
      endsAt = Infinity;
      turn = turns(() => setImmediate()).then(() => void (endsAt = call.clock.now() + LONGEST_TURN_MS));
    }
    await turn;
    call.signal.throwIfAborted();
  };
}
