import type { CallRecord } from './record.js';
import { messageOf } from '../common/errors.js';
import type { CallHook, Invocation } from './hook.js';
import type { JsonObject } from '../common/json.js';
import type { Log } from '../ports/log.js';

/** All the hooks as one. The first is the outermost. */
export class HookChain {
  constructor(
    private readonly hooks: CallHook[],
    private readonly log: Log,
  ) {}

  /** Inside those that are there. */
  append(...hooks: CallHook[]): void {
    this.hooks.push(...hooks);
  }

  around(invocation: Invocation, work: () => Promise<JsonObject>, index = 0): Promise<JsonObject> {
    const hook = this.hooks[index];
    if (!hook) return work();
    const proceed = (): Promise<JsonObject> => this.around(invocation, work, index + 1);
    return hook.around ? hook.around(invocation, proceed) : proceed();
  }

  ended(record: CallRecord, request: unknown): void {
    for (const hook of this.hooks) if (hook.ended) void this.tell(hook, record, request);
  }

  private async tell(hook: CallHook, record: CallRecord, request: unknown): Promise<void> {
    try {
      await hook.ended?.(record, request);
    } catch (error) {
      this.log.write('error', 'a hook failed to take a record', { ...record, error: messageOf(error) });
    }
  }
}
