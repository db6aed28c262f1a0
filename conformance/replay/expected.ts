/** What a session expects of a call, laid beside what happened. */
import { type Comparison, describe, quote } from '../report/report.js';
import type { Delivery } from '../session/modes.js';
import type { Step, Text } from '../session/schema.js';
import type { Call, Event } from '../wire/call.js';
import { isObject } from '../wire/messages.js';

type ExpectedFrame = Extract<Step, { progress: number }>;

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

const matches = (actual: unknown, text: Text | undefined): boolean =>
  typeof text === 'object' ? typeof actual === 'string' && new RegExp(text.matches).test(actual) : actual === text;

const says = (actual: string, text: Text = ''): boolean =>
  typeof text === 'string' ? actual.includes(text) : matches(actual, text);

/** The frames that a step stands for, of which the first `least` must come. */
export function framesOf(step: Step): { frames: ExpectedFrame[]; least: number } {
  if (typeof step === 'object' && 'progress' in step) return { frames: [step], least: 1 };
  if (typeof step === 'string' || !('series' in step)) return { frames: [], least: 0 };
  const { step: stride, size, total, message, closing } = step.series;
  const frameAt = (progress: number, text: Text): ExpectedFrame => {
    const fill = (words: string): string => words.replaceAll('{n}', `${progress}`).replaceAll('{total}', `${total}`);
    return { progress, total, message: typeof text === 'string' ? fill(text) : { matches: fill(text.matches) } };
  };
  const frames = Array.from({ length: Math.ceil(size / stride) - 1 }, (_, i) => frameAt((i + 1) * stride, message));
  if (closing === undefined) return { frames, least: Math.min(1, frames.length) };
  return { frames: [...frames, frameAt(size, closing)], least: frames.length + 1 };
}

export function align<T>(expected: Expectation<T>[], actual: T[], show: (item: T) => string): Comparison['lines'] {
  return Array.from({ length: Math.max(expected.length, actual.length) }, (_, i) => {
    const [want, got] = [expected[i], actual[i]];
    const same = want !== undefined && got !== undefined && want.fits(got);
    return { expected: want?.text ?? '(nothing)', actual: got === undefined ? '(nothing)' : show(got), same };
  });
}

function expectation(step: Step, inPlace: (event: Event) => boolean): Expectation<Event> | undefined {
  if (typeof step === 'string') return undefined;
  if ('progress' in step) {
    const { progress, total, message } = step;
    return {
      text: describe({ kind: 'frame', token: undefined, progress, total, message }),
      fits: (e) =>
        e.kind === 'frame' && inPlace(e) && e.progress === progress && e.total === total && matches(e.message, message),
    };
  }
  if ('ask' in step) {
    return {
      text: `asks for ${step.ask.join(', ')}${step.says ? `: ${quote(step.says)}` : ''}`,
      fits: (e) => e.kind === 'question' && contains(e.fields, step.ask) && says(e.message, step.says),
    };
  }
  if (!('result' in step)) return undefined;
  const { result, ...details } = step;
  return {
    text: [`result ${result}`, ...Object.entries(details).map(([key, value]) => `${key} ${quote(value)}`)].join(', '),
    fits: (e) =>
      e.kind === 'result' &&
      e.outcome === result &&
      says(e.text, step.says) &&
      !(step.lacks && JSON.stringify([e.text, e.data]).includes(step.lacks)) &&
      (!step.data || contains(e.data, step.data)),
  };
}

export function compareCall(steps: Step[], call: Call | undefined, delivery: Delivery): Comparison['lines'] {
  let events = call?.events.filter(({ kind }) => kind !== 'answer' && kind !== 'cancel') ?? [];
  // The GET stream and the result's POST are two connections, with no order between them.
  if (delivery === 'get') events = events.toSorted((a, b) => Number(a.kind === 'result') - Number(b.kind === 'result'));

  const misplaced = (event: Event): string => {
    if (event.kind !== 'frame') return '';
    const token = event.token === call?.spec.token ? '' : `, with token ${quote(event.token)}`;
    return token + (event.via === delivery ? '' : `, on the ${event.via} stream`);
  };
  const inPlace = (event: Event): boolean => !misplaced(event);
  const expected: Expectation<Event>[] = [];
  for (const step of steps) {
    const { frames, least } = framesOf(step);
    if (frames.length === 0) expected.push(...[expectation(step, inPlace) ?? []].flat());
    if (delivery === 'dropped') continue;
    for (const [index, frame] of frames.entries()) {
      const next = expectation(frame, inPlace) as Expectation<Event>;
      const event = events[expected.length];
      if (index >= least && !(event && next.fits(event))) break;
      expected.push(next);
    }
  }
  return align(expected, events, (event) => describe(event) + misplaced(event));
}
