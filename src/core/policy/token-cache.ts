import { LRUCache } from 'lru-cache';
import { tokenCaller } from '../common/caller.js';
import type { Clock } from '../ports/clock.js';
import type { Access } from '../ports/gitlab.js';

/** Past this, the token that was used longest ago is forgotten. */
const MAX_TOKENS = 50_000;

export interface CacheEntry<Value> {
  readonly value: Value;
  readonly ttlMs: number;
}

/** Remembers one thing that GitLab says about each token. It holds hashes, never the tokens. */
export class TokenCache<Value> {
  /** `maxSize`, because `max` would allocate the whole table at start. */
  private readonly entries = new LRUCache<string, { value: Value; until: number }>({
    maxSize: MAX_TOKENS,
    sizeCalculation: () => 1,
  });
  private readonly pending = new Map<string, Promise<Value>>();

  /** The signal that `learn` gets aborts after `limitMs`. To have a failure remembered, return it as a fact. */
  constructor(
    private readonly clock: Clock,
    private readonly limitMs: number,
    private readonly load: (access: Access) => Promise<CacheEntry<Value>>,
  ) {}

  /** Asks GitLab nothing. */
  known(token: string): Value | undefined {
    const entry = this.entries.size > 0 ? this.entries.get(keyOf(token)) : undefined;
    return entry && this.clock.now() < entry.until ? entry.value : undefined;
  }

  /** Calls that arrive together share one request. */
  get(token: string): Value | Promise<Value> {
    return this.known(token) ?? this.pending.get(keyOf(token)) ?? this.ask(token);
  }

  forget(token: string): void {
    this.entries.delete(keyOf(token));
  }

  private ask(token: string): Promise<Value> {
    const key = keyOf(token);
    const attempt = new AbortController();
    const stopTimer = this.clock.after(this.limitMs, () =>
      attempt.abort(new Error(`GitLab gave no answer in ${this.limitMs / 1000} s.`)),
    );
    const answer = this.load({ token, signal: attempt.signal })
      .then(({ value, ttlMs }) => {
        this.entries.set(key, { value, until: this.clock.now() + ttlMs });
        return value;
      })
      .finally(() => {
        stopTimer();
        this.pending.delete(key);
      });
    this.pending.set(key, answer);
    return answer;
  }
}

function keyOf(token: string): string {
  return tokenCaller(token).id;
}
