/** What one caller may use. 0 turns a limit off. */
export interface Limits {
  readonly perSecond: number;
  /** Calls that may start at once after a quiet spell. */
  readonly burst: number;
  readonly running: number;
}

export type Admission =
  | { readonly over?: undefined; release(): void }
  | { readonly over: 'rate'; readonly retryAfterMs: number }
  | { readonly over: 'running' };

/** What the replicas of one deployment share. A lone process keeps it in memory. Failures are `ActionError`s. */
export abstract class Cluster {
  /** Claims made before this time are forgotten, as a lone process forgets those from before its start. */
  readonly remembersSince: number = 0;

  /** Why the replicas cannot hear each other just now, if they cannot. */
  get obstacle(): string | undefined {
    return undefined;
  }

  /** Changes when the shared store has lost its claims, so that a free key no longer proves a first claim. */
  generation(): Promise<string> {
    return Promise.resolve('');
  }

  /** Counts a call against its caller's limits. An admitted call is released once, when it ends. */
  abstract admit(callerId: string, limits: Limits): Admission | Promise<Admission>;
  /** True for the first claim of `key` within `ttlMs`, and for no other. */
  abstract claim(key: string, ttlMs: number): Promise<boolean>;
  /** A random key for signed state, the same on every replica. */
  abstract signingKey(): Promise<string>;
  /** Hands a message to the other replicas. */
  abstract broadcast(message: string): Promise<void>;
  abstract onBroadcast(listener: (message: string) => void): void;
}
