import { GitLabError } from '../../core/common/errors.js';
import type { Clock } from '../../core/ports/clock.js';
import { type Access, type GitLabRequest, isRead } from '../../core/ports/gitlab.js';

const MAX_ATTEMPTS = 4;
const FIRST_BACK_OFF_MS = 200;

/** No attempt starts later than this after the first: many clients give up at 60 s. */
const RETRY_WINDOW_MS = 45_000;

export async function withRetries<Reply>(
  request: GitLabRequest,
  access: Access,
  clock: Clock,
  attempt: () => Promise<Reply>,
): Promise<Reply> {
  const deadline = clock.now() + RETRY_WINDOW_MS;
  for (let attempts = 1; ; attempts++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof GitLabError) || attempts === MAX_ATTEMPTS || !mayRepeat(request, error)) throw error;
      const delay = error.fault.retryAfterMs ?? FIRST_BACK_OFF_MS * 2 ** (attempts - 1);
      if (clock.now() + delay > deadline) throw error;
      if (error.fault.status === 429) access.onRateLimit?.(delay);
      await pause(clock, delay, access.signal);
    }
  }
}

/** A write is repeated only where GitLab cannot have acted on it. */
function mayRepeat(request: GitLabRequest, { kind, fault }: GitLabError): boolean {
  if (request.retry === false || !fault.transient) return false;
  return isRead(request) || kind === 'unreachable' || fault.status === 429;
}

/** Ends early on a cancel, which the next attempt then reports. */
function pause(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  return new Promise((resolve) => {
    const wake = (): void => {
      stopTimer();
      signal.removeEventListener('abort', wake);
      resolve();
    };
    const stopTimer = clock.after(ms, wake);
    signal.addEventListener('abort', wake);
  });
}
