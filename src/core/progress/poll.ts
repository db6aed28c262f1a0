import type { Call } from '../action/call.js';
import { GitLabError } from '../common/errors.js';
import type { GitLabApi } from '../gitlab/api.js';

export interface Poll<State> {
  readonly timeoutMs: number;
  /** Stop after one attempt. */
  readonly once?: boolean;
  /** From the start of the previous attempt, or of the poll, to the start of this one. Attempts count from 1. */
  delayBefore(attempt: number): number;
  /** The frame that goes out before each read. */
  message(attempt: number): string;
  read(gitlab: GitLabApi): Promise<State>;
  isSettled(state: State): boolean;
  /** Whether to go on after a failed read. By default, if the fault may pass. */
  tolerates?(error: GitLabError): boolean;
}

export interface Polled<State> {
  /** The last state that was read. */
  readonly state?: State;
  readonly settled: boolean;
  readonly attempts: number;
  readonly elapsedMs: number;
  /** Why the last read failed, if it did. */
  readonly failure?: GitLabError;
}

/** A stalled read is given up after this long, so that frames keep coming. */
const ATTEMPT_LIMIT_MS = 15_000;

/** A GitLab that never took a connection is more likely misconfigured than restarting. */
const CONNECTION_ATTEMPTS = 3;

/** Reads until the state settles, the time is up or the server winds down. Progress counts the attempts. */
export async function poll<State>(call: Call, plan: Poll<State>): Promise<Polled<State>> {
  const start = call.clock.now();
  const deadline = start + plan.timeoutMs;
  const poller = { callerId: call.caller.id, signal: call.signal };
  let state: State | undefined;
  let failure: GitLabError | undefined;
  let attempts = 0;
  let settled = false;
  let due = start + plan.delayBefore(1);

  while (!settled && !(plan.once && attempts > 0)) {
    await call.pause(Math.min(due, deadline) - call.clock.now());
    const now = call.clock.now();
    if (due >= deadline || now >= deadline || (call.windingDown && attempts > 0)) break;

    call.progress.report({ progress: ++attempts, message: plan.message(attempts) });
    try {
      const limit = Math.min(ATTEMPT_LIMIT_MS, deadline - now);
      const read = await call.within(limit, (signal) => plan.read(call.gitlab.singleAttempt(signal, poller)));
      if (read !== undefined) {
        settled = plan.isSettled(read);
        state = read;
        failure = undefined;
      }
    } catch (error) {
      if (!(error instanceof GitLabError)) throw error;
      const neverConnected = error.kind === 'unreachable' && state === undefined && attempts >= CONNECTION_ATTEMPTS;
      if (!(plan.tolerates?.(error) ?? (error.fault.transient && !neverConnected))) throw error;
      failure = error;
    }
    due = Math.max(now + plan.delayBefore(attempts + 1), call.clock.now() + (failure?.fault.retryAfterMs ?? 0));
  }
  return { state, settled, attempts, elapsedMs: call.clock.now() - start, failure };
}
