import type { CancelSignal } from './cancellation.js';

/** An abort ends only the waiting, for work that others share. */
export function unlessAborted<Value>(signal: CancelSignal, work: () => Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const fail: (reason: unknown) => void = reject;
    const onAbort = (): void => fail(signal.reason);
    signal.addEventListener('abort', onAbort);
    work()
      .finally(() => signal.removeEventListener('abort', onAbort))
      .then(resolve, reject);
  });
}
