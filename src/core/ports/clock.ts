import type { CancelSignal } from '../common/cancellation.js';

export abstract class Clock {
  /** Milliseconds since the epoch. */
  abstract now(): number;
  /** Runs `callback` once after `ms`. The returned function calls it off. */
  abstract after(ms: number, callback: () => void): () => void;
}

/** An abort ends it early, and does not make it throw. */
export function pause(clock: Clock, ms: number, signal: CancelSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const wake = (): void => {
      stopTimer();
      signal.removeEventListener('abort', wake);
      resolve();
    };
    const stopTimer = clock.after(ms, wake);
    signal.addEventListener('abort', wake);
  });
}
