// A workflow reads what GitLab has and writes what is missing. That acts once only if no other run is between the two.
import type { Call, TurnRequest } from '../action/call.js';
import { ActionError, hasStatus } from '../common/errors.js';
import { formatDuration } from '../common/text.js';
import type { Clock } from '../ports/clock.js';
import { type Access, GitLab, type GitLabReply, type GitLabRequest, isRead, type Upload } from '../ports/gitlab.js';
import type { Locks } from './locks.js';

const POLL_MS = 200;
const POLLS_PER_FRAME = 10;
/** So small that any frame of the work itself is higher. */
const FRAME_STEP = 2 ** -20;
/** How long after a cancel GitLab may take to answer a write. It stores a large upload before it answers. */
const LATE_ANSWER_LIMIT_MS = 300_000;
/** A proxy that answers 504 has stopped waiting, but GitLab works on a request for up to a minute. */
const AFTER_GATEWAY_TIMEOUT_MS = 60_000;

/**
 * The locks of one call, and GitLab as its steps see it. GitLab carries out a write that it has received even if the
 * client hangs up. So after a cancel such a write is left open, and the locks are kept until it is answered.
 */
export class Turn extends GitLab {
  private readonly releases = new Map<string, () => void>();
  private openWrites = 0;
  private hasEnded = false;

  constructor(
    private readonly locks: Locks,
    private readonly gitlab: GitLab,
    private readonly clock: Clock,
  ) {
    super();
  }

  async take({ keys, what, after = 0 }: TurnRequest, call: Call): Promise<{ waited: boolean }> {
    const start = call.clock.now();
    let polls = 0;
    for (const key of keys) {
      while (!(await this.tryLock(key))) {
        const waitedMs = call.clock.now() - start;
        if (call.windingDown || waitedMs >= call.settings.waitTimeout) {
          throw new ActionError(
            'failed',
            `Another call is still at work on ${what} after ${formatDuration(waitedMs)}. Nothing was written. Call again: it does only what is missing.`,
          );
        }
        // Not at the first try: a call that has just answered may still be releasing its lock.
        if (polls % POLLS_PER_FRAME === 1)
          call.progress.report({
            progress: after + polls * FRAME_STEP,
            message: `Waiting for another call on ${what}`,
          });
        polls++;
        await call.pause(POLL_MS);
      }
    }
    return { waited: polls > 1 };
  }

  end(): void {
    this.hasEnded = true;
    this.releaseIfIdle();
  }

  open(request: GitLabRequest, access: Access): Promise<GitLabReply<AsyncIterable<Uint8Array>>> {
    return this.gitlab.open(request, access);
  }

  request(request: GitLabRequest, access: Access): Promise<GitLabReply<unknown>> {
    return isRead(request) ? this.gitlab.request(request, access) : this.write(request, access);
  }

  private write(request: GitLabRequest, access: Access): Promise<GitLabReply<unknown>> {
    const { signal, trace } = access;
    const connection = new AbortController();
    const upload = request.upload && new WatchedUpload(request.upload);
    const ownAccess = {
      signal: connection.signal,
      trace,
      // Each attempt reads it, so none starts after a cancel.
      get token(): string {
        signal.throwIfAborted();
        return access.token;
      },
    };
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      let stopTimer: (() => void) | undefined;
      const hangUp = (): void => connection.abort(signal.reason);
      const onCancel = (): void => {
        reject(signal.reason as Error);
        if (upload?.isInTransit) hangUp();
        else stopTimer = this.clock.after(LATE_ANSWER_LIMIT_MS, hangUp);
      };
      const answer = this.gitlab.request({ ...request, upload }, ownAccess);
      signal.addEventListener('abort', onCancel);
      this.openWrites++;
      answer
        .catch((error: unknown) => {
          if (hasStatus(error, 504)) this.keepFor(AFTER_GATEWAY_TIMEOUT_MS);
          throw error;
        })
        .finally(() => {
          signal.removeEventListener('abort', onCancel);
          stopTimer?.();
          this.openWrites--;
          this.releaseIfIdle();
        })
        .then(resolve, reject);
    });
  }

  private keepFor(ms: number): void {
    this.openWrites++;
    this.clock.after(ms, () => {
      this.openWrites--;
      this.releaseIfIdle();
    });
  }

  private async tryLock(key: string): Promise<boolean> {
    // An application's action may run two workflows as its steps.
    const release = this.releases.get(key) ?? (await this.locks.tryLock(key));
    if (release) this.releases.set(key, release);
    this.releaseIfIdle();
    return release !== undefined;
  }

  private releaseIfIdle(): void {
    if (!this.hasEnded || this.openWrites > 0) return;
    for (const release of this.releases.values()) release();
    this.releases.clear();
  }
}

class WatchedUpload implements Upload {
  readonly contentType: string;
  readonly length: number;
  private handedOver = -1;

  constructor(private readonly upload: Upload) {
    this.contentType = upload.contentType;
    this.length = upload.length;
  }

  /** GitLab does not have all of it, and so stores nothing if the connection closes now. */
  get isInTransit(): boolean {
    return this.handedOver < this.length;
  }

  async *open(): AsyncGenerator<Uint8Array> {
    this.handedOver = 0;
    for await (const chunk of this.upload.open()) {
      this.handedOver += chunk.length;
      yield chunk;
    }
  }
}
