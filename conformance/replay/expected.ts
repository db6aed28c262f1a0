/** What a session expects of a call, laid beside what happened. */
import { describe, quote } from '../report/describe.js';
import type { Comparison, RuleId } from '../report/types.js';
import type { Delivery } from '../session/modes.js';
import type { Step, Text } from '../session/schema.js';
import { framesOf, isFrames, isStep, type LooseFrames } from '../session/steps.js';
import type { Call, Event } from '../wire/call.js';
import { type Era, isObject } from '../wire/messages.js';

export interface Expectation<T> {
  text: string;
  fits: (actual: T) => boolean;
}

/** Objects may have more fields than expected; lists and everything else must be equal. */
export function contains(actual: unknown, expected: unknown): boolean {
  if (Array.isArray(expected)) {
    return (
      Array.isArray(actual) && actual.length === expected.length && expected.every((e, i) => contains(actual[i], e))
    );
  }
  if (!isObject(expected)) return actual === expected;
  return isObject(actual) && Object.entries(expected).every(([key, value]) => contains(actual[key], value));
}

export const matches = (actual: unknown, text: Text | undefined): boolean =>
  typeof text === 'object' ? typeof actual === 'string' && new RegExp(text.matches).test(actual) : actual === text;

export const includesText = (actual: string, text: Text = ''): boolean =>
  typeof text === 'string' ? actual.includes(text) : matches(actual, text);

export function align<T>(expected: Expectation<T>[], actual: T[], show: (item: T) => string): Comparison['lines'] {
  return Array.from({ length: Math.max(expected.length, actual.length) }, (_, i) => {
    const [want, got] = [expected[i], actual[i]];
    const same = want !== undefined && got !== undefined && want.fits(got);
    return { expected: want?.text ?? '(nothing)', actual: got === undefined ? '(nothing)' : show(got), same };
  });
}

export function expectation(step: Step): Expectation<Event> | undefined {
  if (typeof step === 'string') return undefined;
  if ('progress' in step) {
    const { progress, total, message } = step;
    return {
      text: describe({ kind: 'frame', token: undefined, progress, total, message }),
      fits: (e) => e.kind === 'frame' && e.progress === progress && e.total === total && matches(e.message, message),
    };
  }
  if ('ask' in step) {
    return {
      text: `asks for ${step.ask.join(', ')}${step.says ? `: ${quote(step.says)}` : ''}`,
      fits: (e) => e.kind === 'question' && contains(e.fields, step.ask) && includesText(e.message, step.says),
    };
  }
  if (!('result' in step) || step.result === 'none') return undefined;
  const { result, ...details } = step;
  return {
    text: [`result ${result}`, ...Object.entries(details).map(([key, value]) => `${key} ${quote(value)}`)].join(', '),
    fits: (e) =>
      e.kind === 'result' &&
      e.outcome === result &&
      includesText(e.text, step.says) &&
      !(step.lacks && JSON.stringify([e.text, e.data]).includes(step.lacks)) &&
      (!step.data || contains(e.data, step.data)),
  };
}

function looseExpectation(loose: LooseFrames, previous: Event | undefined): Expectation<Event> {
  const { total, message } = loose;
  const floor = previous?.kind === 'frame' ? Number(previous.progress) : -Infinity;
  const details = [
    previous?.kind === 'frame' && `above ${floor}`,
    total === undefined ? 'within its total' : `within the total ${total}`,
    message !== undefined && quote(message),
  ];
  return {
    text: `a frame ${details.filter(Boolean).join(', ')}`,
    fits: (e) =>
      e.kind === 'frame' &&
      Number(e.progress) > floor &&
      !(Number(e.progress) > Number(e.total)) &&
      (total === undefined || e.total === total) &&
      (message === undefined || matches(e.message, message)),
  };
}

/** What the first frame or message of a step must be. */
function firstExpectationOf(step: Step | undefined): Expectation<Event> | undefined {
  if (isStep('frames')(step)) return looseExpectation(step.frames, undefined);
  return step && expectation(framesOf(step).frames[0] ?? step);
}

/**
 * The expectations for steps, given the events from which they start. A step without a fixed length takes as many
 * events as fit it; a loose one leaves the first that fits the step after it.
 */
export function expectationsOf(
  steps: Step[],
  events: Event[],
  inPlace: (event: Event, loose: boolean) => boolean = () => true,
): Expectation<Event>[] {
  const expected: Expectation<Event>[] = [];
  let lastFrame: Event | undefined;
  for (const [position, step] of steps.entries()) {
    const { frames, least } = framesOf(step);
    const loose = isStep('frames')(step) ? step.frames : undefined;
    const following =
      loose &&
      steps
        .slice(position + 1)
        .map(firstExpectationOf)
        .find(Boolean);
    if (least + frames.length === 0) expected.push(...[expectation(step) ?? []].flat());
    for (let i = 0; i < (loose ? (loose.at_most ?? Infinity) : frames.length); i++) {
      const { text, fits } = loose
        ? looseExpectation(loose, lastFrame)
        : (expectation(frames[i] as Step) as Expectation<Event>);
      const next = { text, fits: (e: Event) => fits(e) && inPlace(e, !!loose) };
      const event = events[expected.length];
      if (i >= least && !(event && next.fits(event) && !following?.fits(event))) break;
      if (event?.kind === 'frame') lastFrame = event;
      expected.push(next);
    }
  }
  return expected;
}

export interface Conditions {
  delivery: Delivery;
  era: Era;
  inFlightMs: number;
  /** Rules whose breach is overlooked. */
  excused: RuleId[];
}

/** The events of a call that its steps speak of. */
export function judgedEvents(steps: Step[], call: Call | undefined, { delivery, era, excused }: Conditions): Event[] {
  const unanswered = !steps.some(isStep('result'));
  const events = (call?.events ?? []).filter((event) => {
    if (unanswered && era === 2025 && event === call?.cancelReply) return false;
    if (excused.includes('none-after-cancel') && event.at > (call?.cancelledAt ?? Infinity))
      return event.kind === 'result' && !unanswered;
    return ['frame', 'question', 'result'].includes(event.kind);
  });
  // Frames on another connection than the result's have no order with it.
  const unordered = delivery === 'get' || excused.includes('own-stream') || (call?.taskId && delivery === 'post');
  return unordered ? events.toSorted((a, b) => Number(a.kind === 'result') - Number(b.kind === 'result')) : events;
}

export function compareCall(steps: Step[], call: Call | undefined, conditions: Conditions): Comparison['lines'] {
  const { delivery, excused, inFlightMs } = conditions;
  const events = judgedEvents(steps, call, conditions);
  const anyStream = excused.includes('own-stream') || call?.taskId;
  const misplaced = (event: Event): string => {
    if (event.kind !== 'frame') return '';
    const token = event.token === call?.spec.token ? '' : `, with token ${quote(event.token)}`;
    if (anyStream) return token;
    if (event.astray) return `${token}, on another call's stream`;
    return token + (event.via === delivery ? '' : `, on the ${event.via} stream`);
  };
  // A loose step would otherwise take all the frames of a server that ignores the cancel.
  const inFlightUntil = call?.inFlightUntil(inFlightMs) ?? Infinity;
  const inPlace = (event: Event, loose: boolean): boolean => !misplaced(event) && !(loose && event.at > inFlightUntil);
  const due = delivery === 'dropped' ? steps.filter((step) => !isFrames(step)) : steps;
  const lines = align(expectationsOf(due, events, inPlace), events, (event) => describe(event) + misplaced(event));
  return lines.map((line, i) => ({ ...line, at: events[i] && Math.round(events[i].at) }));
}
