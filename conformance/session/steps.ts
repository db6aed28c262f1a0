/** The kinds of step in a session's call, and the frames that each stands for. */
import type { Step, Text } from './schema.js';

export type StepWith<K extends string> = Extract<Step, Record<K, unknown>>;
export type ExpectedFrame = StepWith<'progress'>;
export type LooseFrames = StepWith<'frames'>['frames'];

/** A step is told by its key, as in `steps.some(isStep('ask'))`. */
export const isStep =
  <K extends 'progress' | 'series' | 'frames' | 'ask' | 'result' | 'aborted'>(key: K) =>
  (step: Step | undefined): step is StepWith<K> =>
    typeof step === 'object' && key in step;

export const isFrames = (step: Step): boolean =>
  isStep('progress')(step) || isStep('series')(step) || isStep('frames')(step);

export const expectsOutcome = (steps: Step[], outcome: string): boolean =>
  steps.filter(isStep('result')).some(({ result }) => result === outcome);

/** The exact frames that a step stands for, of which the first `least` must come. */
export function framesOf(step: Step): { frames: ExpectedFrame[]; least: number } {
  if (isStep('progress')(step)) return { frames: [step], least: 1 };
  if (isStep('frames')(step)) return { frames: [], least: step.frames.at_least ?? 1 };
  if (!isStep('series')(step)) return { frames: [], least: 0 };
  const { step: stride, size, total, message, closing } = step.series;
  const frameAt = (progress: number, text: Text): ExpectedFrame => {
    const fill = (words: string): string => words.replaceAll('{n}', `${progress}`).replaceAll('{total}', `${total}`);
    return { progress, total, message: typeof text === 'string' ? fill(text) : { matches: fill(text.matches) } };
  };
  const frames = Array.from({ length: Math.ceil(size / stride) - 1 }, (_, i) => frameAt((i + 1) * stride, message));
  if (closing === undefined) return { frames, least: Math.min(1, frames.length) };
  return { frames: [...frames, frameAt(size, closing)], least: frames.length + 1 };
}
