import type { CallToolResult } from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { Store } from '../../../../core/ports/store.js';
import { addressOf, seal, unseal } from '../../sealed.js';

/** How a task ended, as `tasks/get` tells it. */
export type TaskEnding = { readonly lastUpdatedAt: string } & (
  { readonly status: 'cancelled' } | { readonly status: 'completed'; readonly result: CallToolResult }
);

/** Keeps each task's first ending for all replicas, sealed with the secret in the task's id. */
@Injectable()
export class TaskEndings {
  constructor(private readonly store: Store) {}

  async find(secret: string): Promise<TaskEnding | undefined> {
    const sealed = await this.store.get(keyOf(secret));
    return sealed === undefined ? undefined : unseal<TaskEnding>(sealed, secret);
  }

  /** Returns the ending that counts: an earlier one, if there was any. */
  async record(secret: string, ending: TaskEnding, ttlMs: number): Promise<TaskEnding> {
    const earlier = await this.store.compareAndSwap(keyOf(secret), undefined, seal(ending, secret), ttlMs);
    return earlier === undefined ? ending : unseal<TaskEnding>(earlier, secret);
  }
}

function keyOf(secret: string): string {
  return `task:${addressOf(secret)}`;
}
