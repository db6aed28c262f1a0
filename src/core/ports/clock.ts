export abstract class Clock {
  /** Milliseconds since the epoch. */
  abstract now(): number;
  /** Runs `callback` once after `ms`. The returned function calls it off. */
  abstract after(ms: number, callback: () => void): () => void;
}
