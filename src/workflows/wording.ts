import { shorten } from '../core/action/index.js';

/** People's text, so that it cannot pass for further rows of a result. */
export function oneLine(text: string | null | undefined, length: number): string {
  return shorten((text ?? '').replace(/\s+/g, ' ').trim(), length);
}

/** The day, in UTC, as `YYYY-MM-DD`. */
export function dayOf(time: string | number | null | undefined): string | undefined {
  return new Date(time ?? NaN).toJSON()?.slice(0, 10);
}

/** As in "1 job" and "2 jobs". */
export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
