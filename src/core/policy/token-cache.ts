import { LRUCache } from 'lru-cache';
import { tokenCaller } from '../common/caller.js';
import type { Clock } from '../ports/clock.js';
import type { Access } from '../ports/gitlab.js';

/** Past this, the token that was used longest ago is forgotten. */
const MAX_TOKENS = 50_000;

export interface Learnt<Fact> {
  readonly fact: Fact;
  readonly keepMs: number;
}

/** Remembers one thing that GitLab says about each token. It holds hashes, never the tokens. */
export class TokenCache<Fact> {
  /** `maxSize`, because `max` would allocate the whole table at start. */
  private readonly facts = new LRUCache<string, { fact: Fact; until: number }>({
    maxSize: MAX_TOKENS,
    sizeCalculation: () => 1,
  });
  private readonly pending = new Map<string, Promise<Fact>>();

  /** The signal that `learn` gets aborts after `limitMs`. To have a failure remembered, return it as a fact. */
  constructor(
    private readonly clock: Clock,
    private readonly limitMs: number,
    private readonly learn: (access: Access) => Promise<Learnt<Fact>>,
  ) {}

  /** Asks GitLab nothing. */
  known(token: string): Fact | undefined {
    const entry = this.facts.size > 0 ? this.facts.get(keyOf(token)) : undefined;
    return entry && this.clock.now() < entry.until ? entry.fact : undefined;
  }

  /** Calls that arrive together share one request. */
  get(token: string): Fact | Promise<Fact> {
    return this.known(token) ?? this.pending.get(keyOf(token)) ?? this.ask(token);
  }

  forget(token: string): void {
    this.facts.delete(keyOf(token));
  }

  private ask(token: string): Promise<Fact> {
    const key = keyOf(token);
    const attempt = new AbortController();
    const stopTimer = this.clock.after(this.limitMs, () =>
      attempt.abort(new Error(`GitLab gave no answer in ${this.limitMs / 1000} s.`)),
    );
    const answer = this.learn({ token, signal: attempt.signal })
      .then(({ fact, keepMs }) => {
        this.facts.set(key, { fact, until: this.clock.now() + keepMs });
        return fact;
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
