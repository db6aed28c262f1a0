import { setImmediate } from 'node:timers/promises';

let last: Promise<void> = Promise.resolve();

/** Lets one waiter go on in each turn of the event loop, so that others are served between pieces of heavy work. */
export function nextTurn(): Promise<void> {
  return (last = last.then(() => setImmediate()));
}
