import type { CallRecord } from './record.js';
import { messageOf } from '../common/errors.js';
import type { CallHook, Invocation } from './hook.js';
import type { JsonObject } from '../common/json.js';
import type { Log } from '../ports/log.js';

/** All the hooks as one. The first is the outermost. */
export class HookChain {
  private readonly builtInCount: number;

  constructor(
    private readonly hooks: CallHook[],
    private readonly log: Log,
  ) {
    this.builtInCount = hooks.length;
  }

  /** An application's, inside the built-in ones. */
  append(...hooks: CallHook[]): void {
    this.hooks.push(...hooks);
  }

  /** `settleInput` runs inside the limits, and before an application's guards see the input. */
  around(
    invocation: Invocation,
    work: () => Promise<JsonObject>,
    settleInput?: () => Promise<void>,
  ): Promise<JsonObject> {
    const enter = (index: number): Promise<JsonObject> => {
      const hook = this.hooks[index];
      if (!hook) return work();
      return hook.around ? hook.around(invocation, () => from(index + 1)) : from(index + 1);
    };
    const from = (index: number): Promise<JsonObject> =>
      settleInput && index === this.builtInCount ? settleInput().then(() => enter(index)) : enter(index);
    return from(0);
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
