import type { Call, Event, Frame } from '../wire/call.js';
import type { Client } from '../wire/client.js';

/** The calls that the rules are judged on. After a breakdown, some are missing. */
export interface Evidence {
  /** The connections that the calls were made on. */
  clients: [Client, ...Client[]];
  /** How long after a cancel a frame still counts as already on its way. */
  inFlightMs: number;
  watchesUpstream: boolean;
  /** Each with another kind of token, and alone on its connection. */
  alone: Call[];
  tokenless?: Call;
  together: Call[];
  cancelled?: Call;
  /** Made last, if the cancelled call ended at once: it shows whether the tool now does so by itself. */
  control?: Call;
  /** Calls that the server was allowed to run as tasks. */
  tasks: Call[];
}

export const callsWithFrames = ({ alone }: Evidence): Call[] => alone.filter(({ frames }) => frames.length > 0);

/** The frames of the work itself: those after the last form was answered. */
export function workFrames(call: Call): Event<Frame>[] {
  const answeredAt = call.all('answer').at(-1)?.at ?? 0;
  return call.frames.filter(({ at }) => at >= answeredAt);
}

/** In 2026-07-28 a task has no frames, so a tool that always runs as one has none to judge. */
export const onlyTasks = ({ clients: [{ era }], alone }: Evidence): boolean =>
  era === 2026 && alone.length > 0 && alone.every(({ taskId, frames }) => taskId && frames.length === 0);

/**
 * A tool that caches its work, or refuses to do it twice, sends nothing later even for a string token, as it did at
 * first. Calls that got frames under that first token show a stale token instead.
 */
export const reportsOnce = ({ alone: [first, ...later], together }: Evidence): boolean =>
  together.length > 0 &&
  Boolean(first?.frames.length) &&
  [...later, ...together].every(({ frames, result }) => result && frames.length === 0) &&
  (first?.frames.at(-1)?.at ?? 0) < (first?.result?.at ?? 0);
