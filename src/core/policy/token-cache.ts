import { LRUCache } from 'lru-cache';
import { type Caller, tokenCaller } from '../common/caller.js';
import { SingleFlight } from '../common/single-flight.js';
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
  private readonly lookUps = new SingleFlight<Value>();

  /** The signal that `load` gets aborts after `limitMs`. To have a failure remembered, return it as an entry. */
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
    return this.known(caller) ?? this.lookUps.run(keyOf(caller), () => this.lookUp(caller));
  }

  private async lookUp(caller: Caller): Promise<Value> {
    const key = keyOf(caller);
    const attempt = new AbortController();
    const stopTimer = this.clock.after(this.limitMs, () =>
      attempt.abort(new Error(`GitLab gave no answer in ${this.limitMs / 1000} s.`)),
    );
    const access = { token: caller.token, signal: attempt.signal };
    const { value, ttlMs } = await this.load(access, caller).finally(stopTimer);
    this.entries.set(key, { value, until: this.clock.now() + ttlMs });
    return value;
  }
}

/** What holds for one token of a source holds for its successors. */
function keyOf({ id, token, source }: Caller): string {
  return source ? id : tokenCaller(token).id;
}
