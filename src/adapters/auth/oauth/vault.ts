import { createHmac, randomBytes } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import { Clock } from '../../../core/ports/clock.js';
import { Store } from '../../../core/ports/store.js';
import { addressOf, seal, unseal } from '../../mcp/sealed.js';
import { SignInOutage } from './outage.js';

/** Goes before each stored value. Whatever changes what is stored needs a new one, and must still read the old. */
const FORMAT = '1.';

/** Longer than any work under a lock. A crashed replica's lock runs out after this. */
const LEASE_MS = 40_000;
const POLL_MS = 50;

interface VaultEntry<Value> {
  readonly value: Value;
  readonly until: number;
}

/**
 * The store, for secrets. A record's name may be a token, so it is kept only as a keyed hash. Each value is encrypted
 * with a key made from its name, and so cannot be moved to another. All failures are `SignInOutage`s.
 */
@Injectable()
export class Vault {
  private readonly key: Buffer;

  constructor(
    @Inject(CONFIG) { oauthEncryptionKey, gitlabUrl, publicUrl }: Config,
    private readonly store: Store,
    private readonly clock: Clock,
  ) {
    // With the URLs, so that no other deployment takes these grants for its own, and sends their tokens elsewhere.
    this.key = createHmac('sha256', oauthEncryptionKey ?? randomBytes(32))
      .update(`${gitlabUrl} ${publicUrl}`)
      .digest();
  }

  /** A secret that every replica derives alike. */
  secretFor(name: string): string {
    return createHmac('sha256', this.key).update(name).digest('base64url');
  }

  async get<Value>(name: string): Promise<Value | undefined> {
    const secret = this.secretFor(name);
    return decode<Value>(await orOutage(this.store.get(keyOf(secret))), secret)?.value;
  }

  set(name: string, value: object, ttlMs: number): Promise<void> {
    const secret = this.secretFor(name);
    return orOutage(this.store.set(keyOf(secret), encode({ value, until: this.clock.now() + ttlMs }, secret), ttlMs));
  }

  /**
   * Changes a record in one atomic step, if there is one, and gives what it held. `undefined` deletes it.
   * Without `ttlMs` it expires when it would have.
   */
  async update<Value>(
    name: string,
    change: (value: Value) => Value | undefined,
    ttlMs?: number,
  ): Promise<Value | undefined> {
    const secret = this.secretFor(name);
    for (let stored = await orOutage(this.store.get(keyOf(secret))); ;) {
      const entry = decode<Value>(stored, secret);
      if (!entry) return undefined;
      const [value, now] = [change(entry.value), this.clock.now()];
      const until = ttlMs === undefined ? entry.until : now + ttlMs;
      const next = value === undefined ? undefined : encode({ value, until }, secret);
      const held = await orOutage(this.store.compareAndSwap(keyOf(secret), stored, next, until - now));
      if (held === stored) return entry.value;
      stored = held;
    }
  }

  /** Deletes a record. Only one of those who take it at once gets it. */
  take<Value>(name: string): Promise<Value | undefined> {
    return this.update<Value>(name, () => undefined);
  }

  /** Has a record expire `ttlMs` from now. False if there is none. */
  async prolong(name: string, ttlMs: number): Promise<boolean> {
    return (await this.update(name, (value) => value, ttlMs)) !== undefined;
  }

  /** Waits for a lock across the replicas, and gives the function that releases it. */
  async lock(name: string): Promise<() => Promise<void>> {
    const key = keyOf(this.secretFor(`lock:${name}`));
    const deadline = this.clock.now() + LEASE_MS + 1000;
    for (;;) {
      const lock = await orOutage(this.store.tryLock(key, LEASE_MS));
      if (lock) return () => lock.release().catch(() => undefined);
      if (this.clock.now() > deadline) throw new SignInOutage('Other requests are still at work on this sign-in.');
      await new Promise<void>((wake) => this.clock.after(POLL_MS, wake));
    }
  }
}

function keyOf(secret: string): string {
  return `oauth:${addressOf(secret)}`;
}

function encode<Value>(entry: VaultEntry<Value>, secret: string): string {
  return FORMAT + seal(entry, secret);
}

function decode<Value>(stored: string | undefined, secret: string): VaultEntry<Value> | undefined {
  if (stored === undefined) return undefined;
  // Not "no such record", which would sign its user out for good during an upgrade.
  if (!stored.startsWith(FORMAT)) throw new SignInOutage('This sign-in was stored by a newer version of the server.');
  try {
    return unseal(stored.slice(FORMAT.length), secret);
  } catch {
    // Nobody with the key wrote this.
    return undefined;
  }
}

function orOutage<Value>(work: Promise<Value>): Promise<Value> {
  return work.catch(() => {
    throw new SignInOutage("The server's store of sign-ins is down or full.");
  });
}
