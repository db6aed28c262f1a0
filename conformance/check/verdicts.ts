/** The parts that the rules' verdicts are made of. */
import { callTitle, comparison, describe, quote } from '../report/describe.js';
import type { Verdict } from '../report/types.js';
import type { Call, Event, Frame } from '../wire/call.js';

export const pass = (...notes: string[]): Verdict => ({ status: 'pass', notes });
export const fail = (...notes: string[]): Verdict => ({ status: 'fail', notes });
export const cannotApply = (why: string): Verdict => ({ status: 'n/a', notes: [why] });

/** This tool, with these arguments, cannot show whether the server keeps the rule. */
export const cannotShow = (advice: string): Verdict => ({
  status: 'unjudged',
  notes: [`${advice}, or waive the rule`],
  waivable: true,
});

/** A loaded machine can stretch a quick call to the least that a rule needs, but hardly to this. */
export const AMPLE_MS = 1000;

/** Says what was expected in place of an event, if the event is wrong. */
export type EventTest = (event: Event, call: Call) => string | false;
export type FrameTest = (frame: Event<Frame>, call: Call, previous?: Event<Frame>) => string | false;

function show(event: Event): string {
  if (event.kind !== 'frame') return describe(event);
  const stream = event.astray ? ", on another call's stream" : event.via === 'get' ? ', on the GET stream' : '';
  return `${describe(event)}, token ${quote(event.token)}${stream}`;
}

/** Fails on the first call with a wrong event, and lays that call beside what was expected. */
export function everyEvent(calls: Call[], test: EventTest, ...notes: string[]): Verdict {
  for (const call of calls) {
    const wanted = call.events.map((event) => test(event, call));
    if (!wanted.some(Boolean)) continue;
    const lines = call.events.map((event, i) => {
      const actual = show(event);
      return { expected: wanted[i] || actual, actual, same: !wanted[i], at: Math.round(event.at) };
    });
    return { ...fail(...notes), comparisons: [comparison(callTitle(call.spec), lines)] };
  }
  return pass();
}

export function everyFrame(calls: Call[], test: FrameTest, ...notes: string[]): Verdict {
  const previous = new Map(calls.flatMap(({ frames }) => frames.map((frame, i) => [frame as Event, frames[i - 1]])));
  return everyEvent(calls, (event, call) => event.kind === 'frame' && test(event, call, previous.get(event)), ...notes);
}

export const failed = (verdict: Verdict): Verdict | undefined => (verdict.status === 'fail' ? verdict : undefined);
