/** Writes frames that came as the steps that expect them. */
import { isDeepStrictEqual } from 'node:util';
import type { Frame } from '../wire/call.js';
import type { Step } from './schema.js';
import { type ExpectedFrame, framesOf } from './steps.js';

const SHORTEST_SERIES = 6;

export const exactStep = ({ progress, total, message }: Frame): ExpectedFrame =>
  ({ progress, total, message }) as ExpectedFrame;

/** The rule of a run of frames, as far as its first frame shows it. */
export function strideOf({
  progress,
  total,
  message,
}: ExpectedFrame): { step: number; total?: number; message: string } | undefined {
  if (typeof message !== 'string' || !Number.isInteger(progress) || progress <= 0) return undefined;
  return { step: progress, total, message: message.replace(new RegExp(`\\b${progress}\\b`), '{n}') };
}

/** Writes a run of frames as its rule, if it has one. */
export function asSeries(frames: ExpectedFrame[]): Step[] {
  const [stride, last] = [frames[0] && strideOf(frames[0]), frames.at(-1)];
  if (frames.length < SHORTEST_SERIES || !stride || typeof last?.message !== 'string') return frames;
  const { step, total, message } = stride;
  const series = { series: { step, size: last.progress, total, message, closing: last.message } };
  const regular = Number.isInteger(last.progress) && Math.ceil(last.progress / step) === frames.length;
  return regular && isDeepStrictEqual(framesOf(series).frames, frames) ? [series] : frames;
}

/** One step that keeps only what all these frames share. A single frame shows nothing of what stays the same. */
export function asLooseStep(frames: ExpectedFrame[]): Step[] {
  const shared = <K extends 'total' | 'message'>(key: K): ExpectedFrame[K] | undefined =>
    frames.length > 1 && new Set(frames.map((frame) => frame[key])).size === 1 ? frames[0]?.[key] : undefined;
  return frames.length > 0 ? [{ frames: { total: shared('total'), message: shared('message') } }] : [];
}
