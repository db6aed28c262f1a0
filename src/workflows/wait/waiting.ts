import {
  bounded,
  type Call,
  formatDuration,
  type InputOf,
  type JsonObject,
  poll,
  type Poll,
} from '../../core/action/index.js';

export const paceParams = {
  interval_seconds: bounded('Between polls; by default 2, easing to 10', 1, 60),
  timeout_seconds: bounded('Then it answers timed_out; by default 50, since many clients give up at 60', 1, 3600),
};

const FIRST_INTERVAL_MS = 2000;
const LAST_INTERVAL_MS = 10_000;
const EASING = 1.25;

export interface Wait<State> extends Pick<Poll<State>, 'read' | 'isSettled'> {
  readonly actionId: string;
  /** Such as `pipeline #41557`. */
  readonly name: string;
  /** Follows the name, as in "is still running". */
  standing(state: State): string;
}

export interface Waited<State> {
  /** The last state that was read. */
  readonly state?: State;
  readonly settled: boolean;
  /** The fields that every wait's result has. */
  readonly facts: JsonObject;
}

/** What all waits share: their pace, their frames, and what they say when the time is up. */
export async function waitFor<State>(
  wait: Wait<State>,
  pace: InputOf<typeof paceParams>,
  call: Call,
): Promise<Waited<State>> {
  const { waitingSince } = call;
  const once = waitingSince !== undefined;
  const { state, settled, attempts, elapsedMs, failure } = await poll(call, {
    ...wait,
    once,
    timeoutMs: pace.timeout_seconds ? pace.timeout_seconds * 1000 : call.settings.waitTimeout,
    delayBefore: (attempt) => (attempt === 1 ? 0 : intervalMs(attempt, pace.interval_seconds)),
    message: (attempt) => `Polling ${wait.name} (attempt ${attempt}, status check)...`,
  });
  if (!state && failure && !once) throw failure;
  if (failure) call.note(`The last poll failed: ${failure.message}`);

  if (!settled) {
    const standing = `${wait.name} ${state ? wait.standing(state) : 'could not be read, as GitLab did not answer'}.`;
    call.suggest(`${standing} Call ${wait.actionId} again to keep waiting.`);
    // A caller who named a timeout wants the answer then.
    if (pace.timeout_seconds === undefined) call.leaveUnfinished(standing);
  }
  // A task has no poll_count, since nothing is stored between its polls.
  const effort = once
    ? { waited_for: formatDuration(call.clock.now() - waitingSince) }
    : { poll_count: attempts, waited_for: formatDuration(elapsedMs) };
  return { state, settled, facts: { ...effort, timed_out: !settled } };
}

function intervalMs(attempt: number, seconds: number | undefined): number {
  return seconds ? seconds * 1000 : Math.min(LAST_INTERVAL_MS, Math.round(FIRST_INTERVAL_MS * EASING ** (attempt - 2)));
}
