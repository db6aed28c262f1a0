import { type Action, changesData } from '../action/action.js';
import type { Call, CheckedCall, TakenParams } from '../action/call.js';
import { withOurNames } from '../action/input/other-names.js';
import { resolveNames, withChanges } from '../action/input/resolve.js';
import { ActionError } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import type { Settings } from '../common/settings.js';
import { dangersIn } from '../policy/confirm.js';
import type { Policy } from '../policy/policy.js';
import { admit, withoutCursor } from './admission.js';
import type { CallResult } from './call-result.js';
import type { Executor } from './executor.js';
import type { HookChain } from './hook-chain.js';
import type { Invocation } from './hook.js';
import type { CallRequest } from './request.js';
import type { RunningCall } from './running-call.js';

/** Checks the items of a batch before any is made. */
export class BatchItems {
  constructor(
    private readonly policy: Policy,
    private readonly settings: Settings,
    private readonly hooks: HookChain,
    private readonly executor: Executor,
    private readonly run: (request: CallRequest) => Promise<CallResult>,
  ) {}

  /** An item of a batch is a call of its own, so nothing that is let through for a step is let through for it. */
  async check(batch: RunningCall, call: Call, action: Action, params: JsonObject): Promise<CheckedCall> {
    const { caller, request, trace, tool, confirmed, onlyReads, onScopeRefusal } = batch.request;
    if (action.delegates) throw new ActionError('input', 'A batch cannot hold a batch.');
    const item = { action, params, caller, request, trace, tool, onlyReads, batch: batch.request.action };
    const invocation = { action, input: withoutCursor(action, params), call };
    const readsAgain = batch.request.params.continue_at ? 'Only a batch of reads takes continue_at.' : undefined;
    await admit(invocation, { onlyReads: onlyReads ?? readsAgain, onScopeRefusal }, this.policy, this.settings);
    batch.delegatesWrites ||= changesData(action);
    const ids = this.executor.hasNames(invocation) ? await this.idsOf({ ...invocation, batch: item.batch }) : {};
    const dangers = dangersIn(withChanges(invocation.input, ids), action);
    const isDangerous = action.kind === 'destructive' || dangers.length > 0;
    return {
      action,
      input: invocation.input,
      dangers,
      isDangerous: isDangerous && !this.executor.isPreviewed(action),
      run: () =>
        this.run({
          ...item,
          params: withChanges({ ...params }, ids),
          signal: batch.signal,
          confirmed: confirmed === true || isDangerous,
        }),
    };
  }

  /** Looked up on the batch's own call, so that all items share each read. */
  private async idsOf(invocation: Invocation): Promise<JsonObject> {
    const { action, input, call } = invocation;
    try {
      return await resolveNames(input, action.params, { call, input });
    } catch (error) {
      // As in a single call, an application's guards come before the error.
      await this.hooks.around(invocation, () => Promise.reject(error as Error));
      throw error;
    }
  }
}

export function takenParamsOf({ params }: Action): TakenParams {
  return {
    has: (name) => Object.hasOwn(params, name),
    isPlace: (name) => Object.hasOwn(params, name) && Boolean(params[name]?.spec.place),
    rename: (given) => withOurNames(given, params),
  };
}
