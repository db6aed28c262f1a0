/** Brings the steps of a call in line with what the server did. The client's steps, and all that still fit, stay. */
import { expectation, expectationsOf, includesText, matches } from '../replay/expected.js';
import { asLooseStep, asSeries, exactStep, strideOf } from '../session/frames.js';
import { MAX_SERIES_FRAMES, type Step } from '../session/schema.js';
import { type ExpectedFrame, isFrames, isStep, type StepWith } from '../session/steps.js';
import type { Event, Frame, Result } from '../wire/call.js';
import type { Json } from '../wire/messages.js';
import { gapBetween, projection } from './differences.js';

const SAYS_CHARACTERS = 120;

const gist = (text: string): string => (text.trim().split('\n')[0] ?? '').slice(0, SAYS_CHARACTERS);

/** Steps for these frames, in the manner of the ones that they replace. */
function stepsFor(frames: Event<Frame>[], old: Step[]): Step[] {
  const exact = frames.map(exactStep);
  if (old.some(isStep('frames'))) return asLooseStep(exact);
  const [series, stride] = [old.find(isStep('series'))?.series, exact[0] && strideOf(exact[0])];
  if (series && stride) {
    // One that a cancel cuts short does not show its size.
    const size = series.closing === undefined ? series.size : Number(frames.at(-1)?.progress);
    const resized = { ...series, step: stride.step, total: stride.total, size };
    const fitting = [resized, { ...resized, message: stride.message }].find((each) => {
      const expected = size / each.step <= MAX_SERIES_FRAMES ? expectationsOf([{ series: each }], frames) : [];
      return expected.length === frames.length && frames.every((frame, i) => expected[i]?.fits(frame));
    });
    if (fitting) return [{ series: fitting }];
  }
  const patterns = old
    .filter(isStep('progress'))
    .flatMap(({ message }) => (typeof message === 'object' ? message : []));
  const worded = (frame: ExpectedFrame): ExpectedFrame => ({
    ...frame,
    message: patterns.find((pattern) => matches(frame.message, pattern)) ?? frame.message,
  });
  return series ? asSeries(exact) : exact.map(worded);
}

/** `steps` hold no question, and `frames` are all that came while they ran. */
function withFrames(steps: Step[], frames: Event<Frame>[]): Step[] {
  const slots = steps.flatMap((step, i) => (isFrames(step) ? i : []));
  const own = slots.map((slot) => steps[slot] as Step);
  const { start, end, actual } = gapBetween(own.length, frames, (index, items) => {
    // A loose step ends where the next begins, so it is measured with that one.
    const pair = expectationsOf(own.slice(index, index + 2), items);
    const alone = expectationsOf(own.slice(index, index + 1), items);
    const next = own[index + 1];
    const length = isStep('frames')(own[index]) && isStep('progress')(next) ? pair.length - 1 : alone.length;
    return alone.slice(0, length).every(({ fits }, i) => items[i] && fits(items[i])) ? length : undefined;
  });
  const fresh = stepsFor(actual, own.slice(start, end));
  // A new frame goes after the client's steps, which would otherwise wait for it before they let it come.
  const closing = steps.findIndex((step) => step === 'cancel' || isStep('result')(step));
  const later = slots[end] ?? (closing < 0 ? steps.length : closing);
  const replaced = slots.slice(start, end);
  const kept = steps.map((step, i) => (replaced.includes(i) ? fresh.splice(0, 1) : [step]));
  return kept.toSpliced(later, 0, fresh).flat();
}

/** `lacks` guards against a leak, so it is never given up. */
function withResult(step: StepWith<'result'>, result: Event<Result>): Step {
  if (expectation(step)?.fits(result) ?? true) return step;
  return {
    ...step,
    result: result.outcome,
    says: includesText(result.text, step.says) ? step.says : gist(result.text),
    data: step.data && (projection(result.data, step.data) as Json | undefined),
  };
}

/** A new question has no answer in the session, so only the wording and fields of those that it has are updated. */
export function updatedSteps(steps: Step[], events: Event[], carriesFrames: boolean): Step[] {
  const stretches: Event[][] = [[]];
  for (const event of events) {
    stretches.at(-1)?.push(event);
    if (event.kind === 'question') stretches.push([]);
  }
  const updated: Step[] = [];
  const pending: Step[] = [];
  function flush(): Event | undefined {
    const stretch = stretches.shift() ?? [];
    const frames = stretch.filter((event) => event.kind === 'frame');
    updated.push(...(carriesFrames ? withFrames(pending.splice(0), frames) : pending.splice(0)));
    return stretch.at(-1);
  }
  const result = events.find((event) => event.kind === 'result');
  for (const step of steps) {
    if (!isStep('ask')(step)) {
      pending.push(isStep('result')(step) && result ? withResult(step, result) : step);
      continue;
    }
    const asked = flush();
    if (asked?.kind !== 'question') return steps;
    updated.push({
      ...step,
      ask: asked.fields,
      says: includesText(asked.message, step.says) ? step.says : gist(asked.message),
    });
  }
  flush();
  return stretches.length > 0 ? steps : updated;
}
