import { setMaxListeners } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import { ActionError, type Call, shorten } from '../core/action/index.js';

const AT_ONCE = 16;
const AT_ONCE_FOR_CALLER = 48;
const MAX_NOTED = 4;

/** Each item of a batch is a call of its own, so without this their limits would multiply. */
const callerLimits = new WeakMap<Call['caller'], LimitFunction>();

/** Gives up on `read` at `deadline`. What it still has under way stops with the call. */
export async function readBy<Value>(deadline: number, call: Call, read: () => Promise<Value>): Promise<Value> {
  const untilAborted = (signal: AbortSignal): Promise<{ value: Value }> =>
    new Promise((resolve, reject) => {
      signal.addEventListener('abort', reject);
      read().then((value) => resolve({ value }), reject);
    });
  const left = deadline - call.clock.now();
  const outcome = left > 0 ? await call.within(left, untilAborted) : undefined;
  if (outcome) return outcome.value;
  throw new ActionError('failed', 'GitLab did not answer in time. Call again.');
}

/**
 * The reads that an answer can do without. They run side by side; one that fails, or is not done by the deadline,
 * leaves a note, not an error.
 */
export class SideReads {
  private readonly limit = pLimit(AT_ONCE);
  private readonly callerLimit: LimitFunction;
  private readonly missed: string[] = [];

  constructor(
    readonly call: Call,
    // Clients give up after a while, so the call answers by then with what it has read.
    private readonly deadline = call.clock.now() + call.settings.waitTimeout,
  ) {
    this.callerLimit = callerLimits.get(call.caller) ?? pLimit(AT_ONCE_FOR_CALLER);
    callerLimits.set(call.caller, this.callerLimit);
    setMaxListeners(4 * AT_ONCE, call.signal);
  }

  async attempt<Value>(what: string, read: () => Promise<Value>): Promise<Value | undefined> {
    try {
      return await this.limit(() => readBy(this.deadline, this.call, () => this.callerLimit(read)));
    } catch (error) {
      if (this.call.signal.aborted || !(error instanceof ActionError)) throw error;
      this.missed.push(`Could not read ${what}: ${shorten(error.message, 160)}`);
      return undefined;
    }
  }

  noteMissed(): void {
    for (const note of this.missed.sort().slice(0, MAX_NOTED)) this.call.note(note);
    if (this.missed.length > MAX_NOTED) this.call.note(`${this.missed.length - MAX_NOTED} more reads failed.`);
  }
}
