import { ActionError } from '../../core/common/errors.js';
import type { Clock } from '../../core/ports/clock.js';
import { Store } from '../../core/ports/store.js';

const FIRST_SWEEP_AT = 1024;

/** Past this a new key is refused. Long values, such as results, get half, so that locks and claims still fit. */
const MAX_BYTES = 128 * 2 ** 20;
const SHORT_VALUE = 256;
const ENTRY_BYTES = 200;

/** A full store looks for expired entries no more often than this. */
const FULL_SWEEP_MS = 10_000;

/** The store of a single process. Nothing is evicted before its time, since a lost lock or claim would act twice. */
export class MemoryStore extends Store {
  private readonly entries = new Map<string, { value: string; expiresAt: number }>();
  private sweepAt = FIRST_SWEEP_AT;
  private sweptAt = -Infinity;
  private bytes = 0;

  constructor(private readonly clock: Clock) {
    super();
  }

  get(key: string): Promise<string | undefined> {
    return Promise.resolve(this.read(key));
  }

  set(key: string, value: string, ttlMs: number): Promise<void> {
    return new Promise((resolve) => resolve(this.write(key, value, ttlMs)));
  }

  compareAndSwap(
    key: string,
    expected: string | undefined,
    value: string | undefined,
    ttlMs: number,
  ): Promise<string | undefined> {
    return new Promise((resolve) => {
      const held = this.read(key);
      if (held === expected) this.write(key, value, ttlMs);
      resolve(held);
    });
  }

  private read(key: string): string | undefined {
    const entry = this.entries.get(key);
    return entry && this.clock.now() < entry.expiresAt ? entry.value : undefined;
  }

  private write(key: string, value: string | undefined, ttlMs: number): void {
    if (value !== undefined && !this.entries.has(key)) this.requireRoom(key, value);
    this.remove(key);
    if (value === undefined) return;
    this.bytes += sizeOf(key, value);
    this.entries.set(key, { value, expiresAt: this.clock.now() + ttlMs });
    if (this.entries.size >= this.sweepAt) this.sweep();
  }

  private requireRoom(key: string, value: string): void {
    const isFull = (): boolean =>
      this.bytes + sizeOf(key, value) > (value.length > SHORT_VALUE ? MAX_BYTES / 2 : MAX_BYTES);
    if (isFull() && this.clock.now() >= this.sweptAt + FULL_SWEEP_MS) this.sweep();
    if (isFull()) throw new ActionError('failed', "The server's store is full. Nothing was changed. Try again later.");
  }

  private remove(key: string): void {
    const entry = this.entries.get(key);
    if (entry) this.bytes -= sizeOf(key, entry.value);
    this.entries.delete(key);
  }

  /** Only when the entries have doubled, so that a write costs the same at any size. */
  private sweep(): void {
    const now = (this.sweptAt = this.clock.now());
    for (const [key, { expiresAt }] of this.entries) if (expiresAt <= now) this.remove(key);
    this.sweepAt = Math.max(FIRST_SWEEP_AT, 2 * this.entries.size);
  }
}

function sizeOf(key: string, value: string): number {
  return ENTRY_BYTES + key.length + value.length;
}
