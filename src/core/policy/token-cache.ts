import { LRUCache } from 'lru-cache';
import { type Caller, tokenCaller } from '../common/caller.js';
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
    private readonly load: (access: Access, caller: Caller) => Promise<CacheEntry<Value>>,
  ) {}

  /** Asks GitLab nothing. */
  known(caller: Caller): Value | undefined {
    const entry = this.entries.size > 0 ? this.entries.get(keyOf(caller)) : undefined;
    return entry && this.clock.now() < entry.until ? entry.value : undefined;
  }

  /** Calls that arrive together share one request. */
  get(caller: Caller): Value | Promise<Value> {
    return this.known(caller) ?? this.pending.get(keyOf(caller)) ?? this.ask(caller);
  }

  private ask(caller: Caller): Promise<Value> {
    const key = keyOf(caller);
    const attempt = new AbortController();
    const stopTimer = this.clock.after(this.limitMs, () =>
      attempt.abort(new Error(`GitLab gave no answer in ${this.limitMs / 1000} s.`)),
    );
    const answer = this.load({ token: caller.token, signal: attempt.signal }, caller)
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

/** What holds for one token of a source holds for its successors. */
function keyOf({ id, token, source }: Caller): string {
  return source ? id : tokenCaller(token).id;
}
