/** Does the client's part of a session. Whether the server did its part is judged afterwards. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Hold } from '../../src/stand-in/index.js';
import type { Delivery, Surface } from '../session/modes.js';
import type { Session, SessionCall, Step } from '../session/schema.js';
import { framesOf, isStep } from '../session/steps.js';
import type { Call, CallSpec } from '../wire/call.js';
import type { Client } from '../wire/client.js';
import { Breakdown, Timeout } from '../wire/wire.js';

export interface Stage {
  client: Client;
  holds: Map<string, Hold & { holder: string }>;
  surface: Surface;
  delivery: Delivery;
  /** The steps may be out of date, so the client does not insist on the frames that they name. */
  updating: boolean;
}

export interface Played {
  calls: Call[];
  /** Steps that could not be taken. */
  notes: string[];
  /** The server is no longer fit for another session. */
  broken: boolean;
}

/** How long a call is watched after a cancel at least, where the session gives nothing else to wait for. */
const WATCH_MS = 1000;

const endsInCancel = (steps: Step[]): boolean => steps.findLast((step) => !isStep('result')(step)) === 'cancel';

/** Twice the longest pause so far: time for a server that missed the cancel to take its next step. */
const watchTime = ({ events }: Call): number =>
  events.reduce((most, { at }, i) => Math.max(most, 2 * (at - (events[i - 1]?.at ?? 0))), WATCH_MS);

function specOf(call: SessionCall, surface: Surface): CallSpec {
  const common = { token: call.token, id: call.id, task: call.steps.includes('task') };
  if ('tool' in call) return { name: call.tool, arguments: call.arguments, ...common };
  const { action, params, confirm, tools } = call;
  const [domain, verb] = action.split('.');
  const own = { name: tools?.individual ?? `gitlab_${domain}_${verb}`, arguments: { ...params, confirm } };
  const grouped = { name: tools?.meta ?? `gitlab_${domain}`, arguments: { action: verb, params: own.arguments } };
  const bySurface = {
    dynamic: { name: 'gitlab_execute_action', arguments: { action, params, confirm } },
    meta: domain === 'interactive' || tools?.meta === own.name ? own : grouped,
    individual: own,
  };
  return { ...bySurface[surface], ...common };
}

async function playSteps(
  { client, holds, delivery, updating }: Stage,
  call: Call,
  steps: Step[],
  notes: string[],
): Promise<void> {
  let framesDue = 0;
  const holder = (name: string): string => holds.get(name)?.holder ?? '';
  /** The call has ended, or it waits for an answer, so it will do nothing else. */
  const stuck = (): boolean => call.result !== undefined || call.openQuestions.length > 0;

  async function awaitFrames(what: string): Promise<void> {
    const arrived = (): boolean => call.frames.length >= framesDue || stuck();
    if (updating) await client.within(what, sleep(watchTime(call), undefined, { ref: false }), arrived);
    else await client.until(what, arrived);
  }

  async function cancel(): Promise<void> {
    // Closing a stream loses what is on its way. Waiting also shows that the frames are not held back to the end.
    await awaitFrames('frames before the cancel');
    if (!call.result) await client.cancel(call);
  }

  async function take(step: Step): Promise<void> {
    if (step === 'cancel') return cancel();
    if (step === 'task') {
      await client.until('task', () => call.taskId !== undefined || stuck());
      if (!call.taskId) notes.push('The call did not become a task.');
      return;
    }
    if (delivery !== 'dropped') framesDue += framesOf(step).least;
    if ('ask' in step) {
      await client.until('question', stuck);
      if (call.openQuestions.length === 0) return;
      if (step.cancel_call) await cancel();
      const { answer } = step;
      if (answer)
        await client.answer(
          call,
          typeof answer === 'string' ? { action: answer } : { action: 'accept', content: answer },
        );
    } else if ('held' in step) {
      const arrived = await client.within(
        `request "${step.held}" at ${holder(step.held)}`,
        holds.get(step.held)?.arrived,
        stuck,
      );
      if (!arrived) notes.push(`The request "${step.held}" never reached ${holder(step.held)}.`);
      await awaitFrames('frames while the call runs');
    } else if ('aborted' in step) {
      await client.within(
        `abort of "${step.aborted}" at ${holder(step.aborted)}`,
        holds.get(step.aborted)?.aborted,
        () => !!call.result && !call.cancelReply,
      );
    } else if ('release' in step) holds.get(step.release)?.release();
    else if ('watch_seconds' in step) await sleep(step.watch_seconds * 1000);
  }

  try {
    for (const step of steps) await take(step);
    if (endsInCancel(steps) && call.cancelledAt !== undefined) await sleep(watchTime(call));
  } catch (error) {
    if (!(error instanceof Timeout)) throw error;
    // Let the call run to its end, so that the report shows what the server does instead.
    notes.push(`There was ${error.message}.`);
    for (const hold of holds.values()) hold.release();
  }
  await client.until('result', () => call.over || call.openQuestions.length > 0);
  if (!call.over) await client.cancel(call);
}

export async function play(stage: Stage, session: Session): Promise<Played> {
  const { client, surface } = stage;
  const notes: string[] = [];
  client.reset();
  try {
    if (session.get_status && !client.getStatus) await client.within('answer to GET', client.getAnswered);
    const running: Promise<void>[] = [];
    for (const call of session.calls) {
      running.push(playSteps(stage, client.call(specOf(call, surface)), call.steps, notes));
      if (!session.concurrent) await running.at(-1);
    }
    await Promise.all(running);
    await client.settleCalls();
    return { calls: client.calls, notes, broken: false };
  } catch (error) {
    if (!(error instanceof Breakdown)) throw error;
    return { calls: client.calls, notes: [...notes, `The session broke off: ${error.message}`], broken: true };
  }
}
