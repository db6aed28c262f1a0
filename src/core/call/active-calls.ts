import { ActionError } from '../common/errors.js';
import type { Clock } from '../ports/clock.js';
import { CLEAN_UP_MS, type RunningCall } from './running-call.js';

const SHUTTING_DOWN = 'The server is shutting down. A write may have taken effect: check before trying again.';

/** The calls that a shutdown must wait for. One that starts during the shutdown is treated like the others. */
export class ActiveCalls {
  private readonly calls = new Set<RunningCall>();
  private readonly awaitingIdle: (() => void)[] = [];
  private windingDown = false;
  private graceIsOver = false;

  constructor(private readonly clock: Clock) {}

  add(call: RunningCall): void {
    if (this.windingDown) call.windDown();
    if (this.graceIsOver) call.stop(new ActionError('failed', SHUTTING_DOWN));
    this.calls.add(call);
  }

  end(call: RunningCall): void {
    this.calls.delete(call);
    call.end();
    if (this.calls.size === 0) for (const resolve of this.awaitingIdle.splice(0)) resolve();
  }

  async drain(graceMs: number): Promise<void> {
    this.windingDown = true;
    for (const call of this.calls) call.windDown();
    await this.idle(graceMs);
    this.graceIsOver = true;
    for (const call of this.calls) call.stop(new ActionError('failed', SHUTTING_DOWN));
    await this.idle(2 * CLEAN_UP_MS);
  }

  private idle(limitMs: number): Promise<void> {
    if (this.calls.size === 0) return Promise.resolve();
    return new Promise((resolve) => {
      const stopTimer = this.clock.after(limitMs, resolve);
      this.awaitingIdle.push(stopTimer, resolve);
    });
  }
}
