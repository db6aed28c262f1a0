import type { Clock } from '../../core/ports/clock.js';
import { Store } from '../../core/ports/store.js';

const FIRST_SWEEP_AT = 1024;

/** The store of a single process. Nothing is evicted before its time, since a lost lock or claim would act twice. */
export class MemoryStore extends Store {
  private readonly entries = new Map<string, { value: string; expiresAt: number }>();
  private sweepAt = FIRST_SWEEP_AT;

  constructor(private readonly clock: Clock) {
    super();
  }

  get(key: string): Promise<string | undefined> {
    return Promise.resolve(this.read(key));
  }

  set(key: string, value: string, ttlMs: number): Promise<void> {
    return Promise.resolve(this.write(key, value, ttlMs));
  }

  compareAndSwap(
    key: string,
    expected: string | undefined,
    value: string | undefined,
    ttlMs: number,
  ): Promise<string | undefined> {
    const held = this.read(key);
    if (held === expected) this.write(key, value, ttlMs);
    return Promise.resolve(held);
  }

  private read(key: string): string | undefined {
    const entry = this.entries.get(key);
    return entry && this.clock.now() < entry.expiresAt ? entry.value : undefined;
  }

  private write(key: string, value: string | undefined, ttlMs: number): void {
    if (value === undefined) return void this.entries.delete(key);
    this.entries.set(key, { value, expiresAt: this.clock.now() + ttlMs });
    if (this.entries.size >= this.sweepAt) this.sweep();
  }

  /** Only when the entries have doubled, so that a write costs the same at any size. */
  private sweep(): void {
    const now = this.clock.now();
    for (const [key, { expiresAt }] of this.entries) if (expiresAt <= now) this.entries.delete(key);
    this.sweepAt = Math.max(FIRST_SWEEP_AT, 2 * this.entries.size);
  }
}
