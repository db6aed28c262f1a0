/** What the replicas of one deployment share. A lone process keeps it in memory. */
export abstract class Cluster {
  /** True for the first claim of `key` within `ttlMs`, and for no other. */
  abstract claim(key: string, ttlMs: number): Promise<boolean>;
  /** A random key for signed state, the same on every replica. */
  abstract signingKey(): Promise<string>;
  /** Hands a message to the other replicas. */
  abstract broadcast(message: string): Promise<void>;
  abstract onBroadcast(listener: (message: string) => void): void;
}
