import { LimitReached } from '../common/errors.js';
import type { CallHook, Invocation } from '../call/hook.js';
import type { JsonObject } from '../common/json.js';
import type { Cluster, Limits } from '../ports/cluster.js';

/** Keeps one caller from crowding out the others. */
export class CallLimits implements CallHook {
  constructor(
    private readonly cluster: Cluster,
    private readonly limits: Limits,
  ) {}

  around({ call, parent, batch }: Invocation, proceed: () => Promise<JsonObject>): Promise<JsonObject> {
    // The steps of a call are part of it: refusing one would leave its work half done.
    const isExempt = (parent ?? batch) !== undefined || (this.limits.perSecond === 0 && this.limits.running === 0);
    return isExempt ? proceed() : this.counted(call.caller.id, proceed);
  }

  private async counted(callerId: string, proceed: () => Promise<JsonObject>): Promise<JsonObject> {
    const { perSecond, burst, running } = this.limits;
    const admission = await this.cluster.admit(callerId, this.limits);
    if (admission.over === 'rate') {
      throw new LimitReached(
        `Rate limit reached: this server allows each credential ${perSecond} calls a second, and ${burst} in a burst (--rate-limit-rps). Nothing was done. Retry in ${Math.ceil(admission.retryAfterMs / 1000)} s.`,
      );
    }
    if (admission.over === 'running') {
      throw new LimitReached(
        `Too many running calls: this server allows each credential ${running} at once (--max-running-calls). Nothing was done. Retry when one has ended, or cancel one.`,
      );
    }
    try {
      return await proceed();
    } finally {
      admission.release();
    }
  }
}
