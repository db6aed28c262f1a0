// When a watch reads next.
import { hash } from 'node:crypto';
import { DAY_MS, MINUTE_MS } from '../../../../core/common/time.js';

/** Each divides the next, so watches at different paces still meet. */
const FAST_MS = 5000;
const MEDIUM_MS = 15_000;
const SLOW_MS = MINUTE_MS;

/** After this long without a change, polls ease off. */
const QUIET_MS = 10 * MINUTE_MS;

const LONGEST_BACK_OFF_MS = 5 * MINUTE_MS;

/** The least that a caller's watches pause after a 429. */
export const RATE_LIMIT_PAUSE_MS = 30_000;

export const LIFETIME_MS = DAY_MS;

export function intervalMs(isBusy: boolean, unchangedMs: number): number {
  if (unchangedMs < QUIET_MS) return isBusy ? FAST_MS : MEDIUM_MS;
  return isBusy ? MEDIUM_MS : SLOW_MS;
}

/** Watches with one `key` read at the same moments, so that a reply they share is fresh. Other keys are spread out. */
export function nextBeat(now: number, interval: number, key: string): number {
  const phase = hash('sha256', key, 'buffer').readUInt32BE();
  return now + interval - ((now + phase) % interval);
}

export function backOffMs(failures: number): number {
  return Math.min(LONGEST_BACK_OFF_MS, MEDIUM_MS * 2 ** (failures - 1));
}
